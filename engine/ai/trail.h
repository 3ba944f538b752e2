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

static inline int trail_first_square(__uint128_t squares)
{
    return (uint64_t)squares != 0 ? __builtin_ctzll((uint64_t)squares)
                                  : 64 + __builtin_ctzll((uint64_t)(squares >> 64));
}
