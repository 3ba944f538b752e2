#include "ops/loadgen/samples.h"

#include <stdlib.h>

void samples_add(struct samples *samples, int64_t duration_ns)
{
    buffer_append(&samples->values, &duration_ns, sizeof duration_ns);
}

static int compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* By nearest rank. */
static double percentile_ms(const int64_t *sorted, size_t count, size_t percent)
{
    size_t rank = (count * percent + 99) / 100;
    return (double)sorted[rank > 0 ? rank - 1 : 0] / 1e6;
}

struct spread samples_spread(struct samples *samples)
{
    int64_t *values = (void *)samples->values.data;
    size_t count = samples->values.bytes / sizeof *values;
    if (count == 0) {
        return (struct spread){0};
    }
    qsort(values, count, sizeof *values, compare);
    return (struct spread){
        .count = count,
        .min_ms = percentile_ms(values, count, 0),
        .p50_ms = percentile_ms(values, count, 50),
        .p90_ms = percentile_ms(values, count, 90),
        .p99_ms = percentile_ms(values, count, 99),
        .max_ms = percentile_ms(values, count, 100),
    };
}

void samples_free(struct samples *samples)
{
    buffer_release(&samples->values);
}
