/* Finds puzzles in the endings of seeded games. */
#pragma once

#include <stdint.h>

#include "engine/puzzles/puzzle.h"
#include "engine/puzzles/solver.h"

/* Plays the game of `seed`, and gives its first puzzle. Most games have none. The work is bounded,
 * allocates nothing, and depends on the seed alone. */
bool puzzle_make(struct puzzle_solver *solver, uint64_t seed, struct puzzle *puzzle);
