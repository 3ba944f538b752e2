/* Runs this node's rounds of pairing, one at a time, and keeps alive the tickets whose owners have
 * a socket here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/jobs/pacer.h"
#include "api/rest/seat_capacity.h"
#include "lobby/queue/round.h"
#include "lobby/seating/join_rules.h"

enum {
    /* A longer gap between two readings of the queue means that we were away ourselves. */
    MATCHMAKER_GAP_MS = 5000,
};

/* Fill in the first group, which is borrowed, and zero the rest. */
struct matchmaker {
    struct pg_pool *reads;
    struct pg_pool *writes;
    const struct runtime *runtime;
    const struct join_rules *rules;
    const struct seat_capacity *capacity;
    bool (*is_connected)(void *context, int64_t player_id); /* to this node */
    void *context;

    struct pacer pacer;
    struct round round;
    int64_t read_ms;           /* when the queue was last read */
    int64_t in_touch_since_ms; /* and since when without a gap */
};

void matchmaker_init(struct matchmaker *maker, uv_loop_t *loop);

/* A ticket has been taken. */
void matchmaker_hurry(struct matchmaker *maker);

void matchmaker_close(struct matchmaker *maker);
