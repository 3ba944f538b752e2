/* Finds puzzles in the endings of seeded games. */
#pragma once

#include <stdint.h>

#include "engine/puzzles/puzzle.h"
#include "engine/puzzles/solver.h"

/* Plays the game of `seed`, and gives its first puzzle. Most games have none. The work is bounded,
 * allocates nothing, and depends on the seed alone. */
bool puzzle_make(struct puzzle_solver *solver, uint64_t seed, struct puzzle *puzzle);

/* How hard a puzzle is, by how far its solution strays from what first meets the eye. */

enum puzzle_idea {
    PUZZLE_IDEA_STEP,       /* the one step along a shortest path */
    PUZZLE_IDEA_JUMP,       /* a jump that gains ground */
    PUZZLE_IDEA_FORK,       /* one of several steps that look as good */
    PUZZLE_IDEA_WALL,       /* a wall that gains as many steps as any move */
    PUZZLE_IDEA_QUIET_WALL, /* one that gains fewer */
    PUZZLE_IDEA_TEMPO,      /* a pawn move that gives ground, or passes up a better one */
};

enum puzzle_idea puzzle_idea_of(const struct position *position, struct move legal);
const char *puzzle_idea_name(enum puzzle_idea idea);

/* Takes a proved puzzle. */
enum puzzle_idea puzzle_key_idea(const struct puzzle *puzzle);
