/* Our faults cost a player nothing. While a match is paused, no clock runs and no deadline passes;
 * when the pause ends, everyone gets time to come back. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/match.h"

enum {
    /* The least that a resumed turn, or a resumed absence, is given. */
    PAUSE_FLOOR_MS = 10000,
    /* Enough players acting together can stage a mass disconnect, so it buys a match only so much.
     */
    PAUSE_MASS_DISCONNECTS_MAX = 3,
    PAUSE_DISCONNECTS_MAX = 3,
};

/* Trouble began at `since_ms`. Returns whether that changed anything: a paused match stays paused
 * under the first cause, unless people could have brought that about. */
bool pause_begin(struct match *match, enum cause cause, int64_t since_ms, int64_t now_ms);

/* The trouble is over. Does nothing unless the match is paused. */
void pause_end(struct match *match, int64_t now_ms);

/* Pauses a match that was just restored. Its last owner was last seen at `since_ms`. */
void pause_adopt(struct match *match, bool handed_over, int64_t since_ms, int64_t now_ms);

/* The `paused` event for `cause`, which holds what the turn will resume with. */
struct event pause_event(const struct match *match, enum cause cause, int64_t now_ms);
