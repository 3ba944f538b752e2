/* A plain minimax over the plain reference's rules. It shares nothing with the solver. */
#pragma once

#include <stdbool.h>

#include "tests/unit/engine/reference.h"

enum {
    MINIMAX_MOVES_MAX = 140
};

struct minimax_move {
    char text[4];
    int lead; /* the mover's, in steps, after it */
};

/* Every legal move in `game->now`. */
int minimax_moves(struct reference *game, struct minimax_move *out);

/* Changes `game->now` alone, so that putting that back undoes it. */
void minimax_play(struct reference *game, const char *move);

/* Whether `seat` can force a win in at most `moves` of its own. With `shortcut`, it does not play
 * out a race that the mover wins with the other pawn behind it and no wall to fear. */
bool minimax_wins(struct reference *game, int seat, int moves, bool shortcut);
