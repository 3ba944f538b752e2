/* Decides whether a position is a puzzle, and works out its answers. */
#pragma once

#include "engine/ai/puzzle.h"
#include "engine/ai/puzzle_solver.h"

/* Fills in `win_in` and the answers, for the position after the puzzle's line. False if that is no
 * puzzle, or if the proof takes more than the solver is allowed. */
bool puzzle_prove(struct puzzle_solver *solver, struct puzzle *puzzle);
