/* Plays a match's record through the engine and the clock, and checks what it paid. Pure.
 *
 * It states the clock's rules afresh, and does not ask the referee whose work it checks. */
#pragma once

#include <stdbool.h>

#include "lobby/match/match.h"

enum {
    /* Stored times are the database's, and turns ran on a node's clock. They may disagree by this
     * much, and by one part in REPLAY_DRIFT_PARTS of the time in question. */
    REPLAY_TOLERANCE_MS = 250,
    REPLAY_DRIFT_PARTS = 1000,
    REPLAY_ERROR_SIZE = 200,
};

struct replay {
    struct match match;            /* as far as it went */
    char error[REPLAY_ERROR_SIZE]; /* why it went no further */
};

/* `settlement` is the record of the transaction that closed the pot, or NULL. A match that is still
 * being played can pass. Whatever the answer, release the match with match_free. */
bool replay_run(struct replay *replay, const char *transcript, const char *settlement);
