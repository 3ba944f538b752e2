#include "lobby/runtime/histogram.h"

static const int64_t BOUNDS[HISTOGRAM_BOUNDS] = {
    1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 30000, 60000, 90000,
};

int64_t histogram_bound(int bucket)
{
    return BOUNDS[bucket];
}

void histogram_add(struct histogram *histogram, int64_t value)
{
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && value > BOUNDS[bucket]) {
        bucket++;
    }
    histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum += value > 0 ? (uint64_t)value : 0;
}

int64_t histogram_percentile_since(const struct histogram *histogram,
                                   const struct histogram *earlier, int percent)
{
    uint64_t count = histogram->count - earlier->count;
    if (count == 0) {
        return -1;
    }
    uint64_t reached = 0;
    for (int bucket = 0; bucket < HISTOGRAM_BOUNDS; bucket++) {
        reached += histogram->buckets[bucket] - earlier->buckets[bucket];
        if (reached * 100 >= count * (uint64_t)percent) {
            return BOUNDS[bucket];
        }
    }
    return BOUNDS[HISTOGRAM_BOUNDS - 1];
}
