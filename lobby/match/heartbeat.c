#include "lobby/match/heartbeat.h"

#include <assert.h>

#include "engine/base/instant.h"

enum {
    /* Each is a part of the time between pings. */
    EARLY_PARTS = 10,
    GRID_PARTS = 250,
};

struct heartbeat heartbeat_new(int64_t now_ms)
{
    return (struct heartbeat){
        .heard_ms = now_ms, .pinged_ms = LONG_AGO_MS, .unanswered_ms = NEVER_MS};
}

void heartbeat_heard(struct heartbeat *heartbeat, int64_t now_ms)
{
    heartbeat->heard_ms = now_ms;
    heartbeat->unanswered_ms = NEVER_MS;
}

void heartbeat_pinged(struct heartbeat *heartbeat, int32_t n, int64_t now_ms)
{
    uint32_t slot = heartbeat->pings++ % HEARTBEAT_PENDING_MAX;
    heartbeat->pending[slot].sent_ms = now_ms;
    heartbeat->pending[slot].n = n;
    heartbeat->pending[slot].awaited = true;
    heartbeat->pinged_ms = now_ms;
    heartbeat->unanswered_ms = min_ms(heartbeat->unanswered_ms, now_ms);
}

int64_t heartbeat_ponged(struct heartbeat *heartbeat, int64_t n, int64_t now_ms)
{
    for (int i = 0; i < HEARTBEAT_PENDING_MAX; i++) {
        if (heartbeat->pending[i].awaited && heartbeat->pending[i].n == n) {
            heartbeat->pending[i].awaited = false;
            uint32_t slot = heartbeat->pongs++ % HEARTBEAT_SAMPLES;
            heartbeat->samples[slot].answered_ms = now_ms;
            heartbeat->samples[slot].rtt_ms = now_ms - heartbeat->pending[i].sent_ms;
            heartbeat->rtt_sum_ms += heartbeat->samples[slot].rtt_ms;
            heartbeat->rtt_max_ms = max_ms(heartbeat->rtt_max_ms, heartbeat->samples[slot].rtt_ms);
            return heartbeat->samples[slot].rtt_ms;
        }
    }
    return -1;
}

bool heartbeat_passes(const struct heartbeat *heartbeat, int64_t rtt_max_ms, int64_t now_ms)
{
    if (heartbeat->pongs < HEARTBEAT_SAMPLES) {
        return false;
    }
    int quick = 0;
    for (int i = 0; i < HEARTBEAT_SAMPLES; i++) {
        if (now_ms - heartbeat->samples[i].answered_ms > HEARTBEAT_SAMPLE_LIFE_MS) {
            return false;
        }
        quick += heartbeat->samples[i].rtt_ms <= rtt_max_ms;
    }
    /* The median is within the limit exactly when most samples are. */
    return quick > HEARTBEAT_SAMPLES / 2;
}

int64_t heartbeat_settled_ms(const struct heartbeat *heartbeat)
{
    static_assert(HEARTBEAT_SAMPLES == 3, "the median below is of three");
    if (heartbeat->pongs < HEARTBEAT_SAMPLES ||
        heartbeat->pending[(heartbeat->pings - 1) % HEARTBEAT_PENDING_MAX].awaited) {
        return -1;
    }
    int64_t a = heartbeat->samples[0].rtt_ms;
    int64_t b = heartbeat->samples[1].rtt_ms;
    return max_ms(min_ms(a, b), min_ms(max_ms(a, b), heartbeat->samples[2].rtt_ms));
}

int64_t heartbeat_lowest_ms(const struct heartbeat *heartbeat)
{
    int64_t lowest_ms = heartbeat->pongs > 0 ? NEVER_MS : -1;
    for (uint32_t i = 0; i < heartbeat->pongs && i < HEARTBEAT_SAMPLES; i++) {
        lowest_ms = min_ms(lowest_ms, heartbeat->samples[i].rtt_ms);
    }
    return lowest_ms;
}

struct round_trips heartbeat_round_trips(const struct heartbeat *heartbeat)
{
    struct round_trips trips = {
        .count = heartbeat->pongs,
        .mean_ms = heartbeat->pongs > 0 ? (int32_t)(heartbeat->rtt_sum_ms / heartbeat->pongs) : 0,
        .max_ms = (int32_t)heartbeat->rtt_max_ms,
    };
    uint32_t first =
        heartbeat->pongs > HEARTBEAT_SAMPLES ? heartbeat->pongs - HEARTBEAT_SAMPLES : 0;
    for (uint32_t i = first; i < heartbeat->pongs; i++) {
        trips.last_ms[i - first] = (int32_t)heartbeat->samples[i % HEARTBEAT_SAMPLES].rtt_ms;
    }
    return trips;
}

bool heartbeat_turned_slow(const struct heartbeat *heartbeat, int64_t rtt_max_ms)
{
    uint32_t last = (heartbeat->pongs + HEARTBEAT_SAMPLES - 1) % HEARTBEAT_SAMPLES;
    for (uint32_t i = 0; i < HEARTBEAT_SAMPLES; i++) {
        if ((heartbeat->samples[i].rtt_ms > rtt_max_ms) != (i == last)) {
            return false;
        }
    }
    return true;
}

static int64_t ping_every_ms(int64_t silence_ms)
{
    return max_ms(1, min_ms(HEARTBEAT_PING_EVERY_MS, silence_ms / 3));
}

int64_t heartbeat_early_ping_ms(const struct heartbeat *heartbeat, int64_t silence_ms)
{
    return heartbeat_next_ping_ms(heartbeat, silence_ms) - ping_every_ms(silence_ms) / EARLY_PARTS;
}

int64_t heartbeat_next_ping_ms(const struct heartbeat *heartbeat, int64_t silence_ms)
{
    int64_t every_ms = ping_every_ms(silence_ms);
    int64_t due_ms = heartbeat->pinged_ms + every_ms;
    /* On a grid, so that one wake-up sends many. */
    return due_ms - due_ms % max_ms(1, every_ms / GRID_PARTS);
}
