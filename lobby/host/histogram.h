/* Counts values in fixed buckets, which suit both milliseconds and the sizes of batches. */
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_BOUNDS = 17
};

/* Starts zeroed. */
struct histogram {
    uint64_t buckets[HISTOGRAM_BOUNDS + 1]; /* the last is for values above every bound */
    uint64_t count;
    uint64_t sum;
};

/* The largest value that goes in `bucket`. */
int64_t histogram_bound(int bucket);

/* A value below zero counts as zero. */
void histogram_add(struct histogram *histogram, int64_t value);
