/* The moves of a duel that deserve a search. */
#pragma once

#include "engine/ai/duel.h"

enum {
    CANDIDATES_MAX = BOARD_WALLS + PAWN_MOVES_MAX
};

/* Each takes in those before it. Pawn moves are always there. */
enum candidates_reach {
    CANDIDATES_CUTTING, /* walls across a shortest way of the rival's */
    CANDIDATES_RELATED, /* walls that touch a wall, or take the place of one that would cut our way
                         */
    CANDIDATES_ALL,
};

/* Legal moves only, the pawn's first. Returns how many. */
int candidates_list(const struct duel *duel, enum candidates_reach reach,
                    uint8_t out[CANDIDATES_MAX]);
