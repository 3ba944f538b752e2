/* Proves wins in a classic duel, against every defence. It estimates nothing: an answer is exact,
 * unless the solver has given up. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "engine/position.h"

enum {
    PUZZLE_OPTIONS_MAX = BOARD_WALLS + PAWN_MOVES_MAX
};

/* A legal move, and by how many steps the mover leads after it. */
struct puzzle_option {
    struct move move;
    int8_t lead;
};

/* Every legal move, the greatest lead first. */
int puzzle_options(const struct position *position, struct puzzle_option out[PUZZLE_OPTIONS_MAX]);

struct puzzle_solver;

/* All the memory that it will need. Another thread may set `stop`, which may be NULL, to make it
 * give up. Release with free(). */
struct puzzle_solver *puzzle_solver_new(const atomic_bool *stop);

/* Forgets what it has proved, so that what it can do within a budget repeats. */
void puzzle_solver_clear(struct puzzle_solver *solver);

/* From here it may look at `positions` more. After that its answers mean nothing. */
void puzzle_solver_allow(struct puzzle_solver *solver, int64_t positions);
bool puzzle_solver_gave_up(const struct puzzle_solver *solver);

/* Whether `seat` can force its pawn home first, in at most `moves` more moves of its own. */
bool puzzle_solver_wins(struct puzzle_solver *solver, const struct position *position, int seat,
                        int moves);
