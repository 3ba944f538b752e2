/* The reference's geometry, which is the same in every mode: steps, jumps and routes. */
#pragma once

#include "tests/unit/engine/reference.h"

/* In a `goal`, -1 matches any file or rank. */
bool reference_board_matches(struct reference_point goal, struct reference_point at);

/* False off the board. */
bool reference_board_has_wall(const struct reference_position *now, int x, int y, char letter);

bool reference_board_can_go(const struct reference_position *now, int seats, int seat,
                            struct reference_point to);

/* Ignores pawns. -1 if there is no route. */
int reference_board_distance(const struct reference_position *now, struct reference_point from,
                             struct reference_point goal);
