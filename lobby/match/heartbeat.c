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

void heartbeat_heard(struct heartbeat *link, int64_t now_ms)
{
    link->heard_ms = now_ms;
    link->unanswered_ms = NEVER_MS;
}

void heartbeat_pinged(struct heartbeat *link, int32_t n, int64_t now_ms)
{
    uint32_t slot = link->pings++ % HEARTBEAT_PENDING_MAX;
    link->pending[slot].sent_ms = now_ms;
    link->pending[slot].n = n;
    link->pending[slot].awaited = true;
    link->pinged_ms = now_ms;
    link->unanswered_ms = min_ms(link->unanswered_ms, now_ms);
}

int64_t heartbeat_ponged(struct heartbeat *link, int64_t n, int64_t now_ms)
{
    for (int i = 0; i < HEARTBEAT_PENDING_MAX; i++) {
        if (link->pending[i].awaited && link->pending[i].n == n) {
            link->pending[i].awaited = false;
            uint32_t slot = link->pongs++ % HEARTBEAT_SAMPLES;
            link->samples[slot].answered_ms = now_ms;
            link->samples[slot].rtt_ms = now_ms - link->pending[i].sent_ms;
            link->rtt_sum_ms += link->samples[slot].rtt_ms;
            link->rtt_max_ms = max_ms(link->rtt_max_ms, link->samples[slot].rtt_ms);
            return link->samples[slot].rtt_ms;
        }
    }
    return -1;
}

bool heartbeat_passes(const struct heartbeat *link, int64_t rtt_max_ms, int64_t now_ms)
{
    if (link->pongs < HEARTBEAT_SAMPLES) {
        return false;
    }
    int quick = 0;
    for (int i = 0; i < HEARTBEAT_SAMPLES; i++) {
        if (now_ms - link->samples[i].answered_ms > HEARTBEAT_SAMPLE_LIFE_MS) {
            return false;
        }
        quick += link->samples[i].rtt_ms <= rtt_max_ms;
    }
    /* The median is within the limit exactly when most samples are. */
    return quick > HEARTBEAT_SAMPLES / 2;
}

int64_t heartbeat_settled_ms(const struct heartbeat *link)
{
    static_assert(HEARTBEAT_SAMPLES == 3, "the median below is of three");
    if (link->pongs < HEARTBEAT_SAMPLES ||
        link->pending[(link->pings - 1) % HEARTBEAT_PENDING_MAX].awaited) {
        return -1;
    }
    int64_t a = link->samples[0].rtt_ms;
    int64_t b = link->samples[1].rtt_ms;
    return max_ms(min_ms(a, b), min_ms(max_ms(a, b), link->samples[2].rtt_ms));
}

int64_t heartbeat_lowest_ms(const struct heartbeat *link)
{
    int64_t lowest_ms = link->pongs > 0 ? NEVER_MS : -1;
    for (uint32_t i = 0; i < link->pongs && i < HEARTBEAT_SAMPLES; i++) {
        lowest_ms = min_ms(lowest_ms, link->samples[i].rtt_ms);
    }
    return lowest_ms;
}

struct round_trips heartbeat_round_trips(const struct heartbeat *link)
{
    struct round_trips trips = {
        .count = link->pongs,
        .mean_ms = link->pongs > 0 ? (int32_t)(link->rtt_sum_ms / link->pongs) : 0,
        .max_ms = (int32_t)link->rtt_max_ms,
    };
    uint32_t first = link->pongs > HEARTBEAT_SAMPLES ? link->pongs - HEARTBEAT_SAMPLES : 0;
    for (uint32_t i = first; i < link->pongs; i++) {
        trips.last_ms[i - first] = (int32_t)link->samples[i % HEARTBEAT_SAMPLES].rtt_ms;
    }
    return trips;
}

bool heartbeat_turned_slow(const struct heartbeat *link, int64_t rtt_max_ms)
{
    uint32_t last = (link->pongs + HEARTBEAT_SAMPLES - 1) % HEARTBEAT_SAMPLES;
    for (uint32_t i = 0; i < HEARTBEAT_SAMPLES; i++) {
        if ((link->samples[i].rtt_ms > rtt_max_ms) != (i == last)) {
            return false;
        }
    }
    return true;
}

static int64_t ping_every_ms(int64_t silence_ms)
{
    return max_ms(1, min_ms(HEARTBEAT_PING_EVERY_MS, silence_ms / 3));
}

int64_t heartbeat_early_ping_ms(const struct heartbeat *link, int64_t silence_ms)
{
    return heartbeat_next_ping_ms(link, silence_ms) - ping_every_ms(silence_ms) / EARLY_PARTS;
}

int64_t heartbeat_next_ping_ms(const struct heartbeat *link, int64_t silence_ms)
{
    int64_t every_ms = ping_every_ms(silence_ms);
    int64_t due_ms = link->pinged_ms + every_ms;
    /* On a grid, so that one wake-up sends many. */
    return due_ms - due_ms % max_ms(1, every_ms / GRID_PARTS);
}
