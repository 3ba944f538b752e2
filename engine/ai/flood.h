/* A duellist's floods, which are most of a search's work, in one vector register. The board is
 * turned so that the goal is to the north. Each of the other eight ranks is then a lane, and the
 * goal rank needs none, since a flood ends on entering it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/board.h"

typedef uint16_t course_squares __attribute__((vector_size(16)));

struct flood_trail {
    course_squares squares; /* of every shortest way, less the goal */
    course_squares exits;   /* those in the last lane from which it steps to the goal */
    int steps;
    struct walls cutting; /* on the real board, whether or not they may be placed */
};

/* For a pawn that has not arrived: its steps to the goal, or BOARD_NO_ROUTE. */
int flood_steps(struct walls walls, int seat, int square);

/* There must be a route. */
void flood_trace(struct walls walls, int seat, int square, struct flood_trail *trail);

/* Whether the trails of the two seats come within a step of each other. */
bool flood_trails_touch(struct walls walls, const struct flood_trail trails[2]);
