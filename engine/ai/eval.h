/* How a seat stands in any mode and format, and which moves are worth a look. */
#pragma once

#include "engine/position.h"

enum {
    EVAL_STEP = 100, /* the worth of being one step nearer */
    EVAL_WON = 1000000,
};

/* For `seat` and its partner, against everyone else. Plus or minus EVAL_WON once over. */
int eval_of(const struct position *position, int seat);

/* The mover's legal moves, less the walls and shifts that cut no shortest way of `targets`, which
 * has a bit per seat. Never none. */
int eval_moves(const struct position *position, unsigned targets, struct move out[MOVES_MAX]);
