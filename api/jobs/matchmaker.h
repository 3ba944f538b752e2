/* Runs this node's rounds of pairing, one at a time, and vouches for the tickets whose owners have
 * a socket here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "lobby/queue/round.h"

enum {
    MATCHMAKER_EVERY_MS = 1000,
    /* Soon, but late enough for tickets that come together to be paired by rating. */
    MATCHMAKER_SOON_MS = 50,
    /* A longer gap between two readings of the queue means that we were away ourselves. */
    MATCHMAKER_GAP_MS = 5000,
};

struct api;

struct matchmaker {
    uv_timer_t timer;
    struct round round;
    bool busy;
    bool wanted_soon;
    bool closed;
    int64_t read_ms;           /* when the queue was last read */
    int64_t in_touch_since_ms; /* and since when without a gap */
};

void matchmaker_init(struct api *api, uv_loop_t *loop);

/* A ticket has been taken. */
void matchmaker_hurry(struct api *api);

void matchmaker_close(struct api *api);
