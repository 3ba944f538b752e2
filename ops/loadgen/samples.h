/* Durations, all kept, so that their percentiles are exact. A zeroed set is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "api/net/buffer.h"

struct samples {
    struct buffer values;
};

struct spread {
    size_t count;
    double min_ms, p50_ms, p90_ms, p99_ms, max_ms; /* 0 if there are none */
};

void samples_add(struct samples *samples, int64_t duration_ns);
struct spread samples_spread(struct samples *samples);
void samples_free(struct samples *samples);
