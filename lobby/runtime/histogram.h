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

/* Of the values added since `earlier` was copied from `histogram`: the bound of the bucket that
 * holds that percentile, which is the largest bound for a value above them all. -1 without values.
 */
int64_t histogram_percentile_since(const struct histogram *histogram,
                                   const struct histogram *earlier, int percent);

/* A value below zero counts as zero. */
void histogram_add(struct histogram *histogram, int64_t value);
