/* Times are milliseconds on a monotonic clock that the caller supplies. A deadline has passed once
 * the clock reads more than it, so a truncated reading never makes one early. */
#pragma once

#include <stdint.h>

/* Far from both ends of the range, so that adding a duration cannot overflow. */
#define NEVER_MS (INT64_MAX / 4)
#define LONG_AGO_MS (-NEVER_MS)

static inline int64_t min_ms(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_ms(int64_t a, int64_t b)
{
    return a > b ? a : b;
}
