/* One socket's connection as the server measures it: pings, round trips, and the last byte heard.
 * A ping's number is random, so that a client cannot answer it before it arrives. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    HEARTBEAT_PING_EVERY_MS = 5000,
    HEARTBEAT_SAMPLES = 3,
    HEARTBEAT_SAMPLE_LIFE_MS = 15000,
    /* A burst on attach, one at the ready check, and the regular pings of a slow connection. */
    HEARTBEAT_PENDING_MAX = 8,
};

struct heartbeat {
    int64_t heard_ms;
    int64_t pinged_ms;
    int64_t unanswered_ms; /* the first ping since anything was heard, or NEVER_MS */
    struct {
        int64_t sent_ms;
        int32_t n;
        bool awaited;
    } pending[HEARTBEAT_PENDING_MAX];
    struct {
        int64_t answered_ms;
        int64_t rtt_ms;
    } samples[HEARTBEAT_SAMPLES];
    uint32_t pings;
    uint32_t pongs;
    int64_t rtt_sum_ms;
    int64_t rtt_max_ms;
};

/* Over the life of a socket. */
struct round_trips {
    uint32_t count;
    int32_t mean_ms;
    int32_t max_ms;
    int32_t last_ms[HEARTBEAT_SAMPLES]; /* oldest first, and at most `count` */
};

struct heartbeat heartbeat_new(int64_t now_ms);

void heartbeat_heard(struct heartbeat *heartbeat, int64_t now_ms);

void heartbeat_pinged(struct heartbeat *heartbeat, int32_t n, int64_t now_ms);

/* Returns the round trip, or -1 for a number that we are not waiting for. */
int64_t heartbeat_ponged(struct heartbeat *heartbeat, int64_t n, int64_t now_ms);

/* Whether the last three answers are recent, and their median round trip short enough. */
bool heartbeat_passes(const struct heartbeat *heartbeat, int64_t rtt_max_ms, int64_t now_ms);

/* The median of the last three round trips, or -1 if there are fewer or the last ping is
 * unanswered. */
int64_t heartbeat_settled_ms(const struct heartbeat *heartbeat);

/* The lowest of the last three round trips, or -1 if there has been none. */
int64_t heartbeat_lowest_ms(const struct heartbeat *heartbeat);

struct round_trips heartbeat_round_trips(const struct heartbeat *heartbeat);

/* Whether the last round trip was over the limit, and the two before it were not. */
bool heartbeat_turned_slow(const struct heartbeat *heartbeat, int64_t rtt_max_ms);

/* From this time, a little before it is due, the next ping may share a write with other news. */
int64_t heartbeat_early_ping_ms(const struct heartbeat *heartbeat, int64_t silence_ms);

/* Regular pings come often enough that an answering client is never silent for `silence_ms`. */
int64_t heartbeat_next_ping_ms(const struct heartbeat *heartbeat, int64_t silence_ms);
