/* A pawn's shortest ways, as the walls that would cut them. Only such a wall can lengthen its way.
 */
#pragma once

#include "engine/board.h"

struct path_cuts {
    int steps;
    int end;              /* a nearest goal square */
    struct walls cutting; /* whether or not they may be placed */
};

/* There must be a route. */
struct path_cuts path_cuts_find(const struct passages *passages, int square, __uint128_t goals);

static inline int path_cuts_first_square(__uint128_t squares)
{
    return (uint64_t)squares != 0 ? __builtin_ctzll((uint64_t)squares)
                                  : 64 + __builtin_ctzll((uint64_t)(squares >> 64));
}
