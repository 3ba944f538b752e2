/* How a seat stands in any mode and format, and which moves are worth a look. */
#pragma once

#include "engine/position.h"

enum {
    STANDING_STEP = 100, /* the worth of being one step nearer */
    STANDING_WON = 1000000,
};

/* For `seat` and its partner, against everyone else. Plus or minus STANDING_WON once over. */
int standing_of(const struct position *position, int seat);

/* The mover's legal moves, less the walls and shifts that cut no shortest way of `targets`, which
 * has a bit per seat. Never none. */
int standing_moves(const struct position *position, unsigned targets, struct move out[MOVES_MAX]);
