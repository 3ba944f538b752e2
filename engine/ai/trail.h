/* A pawn's shortest ways, as the walls that would cut them. Only such a wall can lengthen its way.
 */
#pragma once

#include "engine/board.h"

struct trail {
    int steps;
    int end;              /* a nearest goal square */
    struct walls cutting; /* whether or not they may be placed */
};

/* There must be a route. */
struct trail trail_find(const struct passages *passages, int square, __uint128_t goals);

/* The centres whose south-west square is one of `squares`. */
static inline uint64_t trail_centres(__uint128_t squares)
{
    uint64_t centres = 0;
#pragma GCC unroll 8
    for (int rank = 0; rank < CENTRES_SIZE; rank++) {
        centres |= (uint64_t)(squares >> rank) & UINT64_C(0xff) << (rank * CENTRES_SIZE);
    }
    return centres;
}

static inline int trail_first_square(__uint128_t squares)
{
    return (uint64_t)squares != 0 ? __builtin_ctzll((uint64_t)squares)
                                  : 64 + __builtin_ctzll((uint64_t)(squares >> 64));
}
