/* Decides whether a position is a puzzle, and works out its answers. */
#pragma once

#include "engine/puzzles/puzzle.h"
#include "engine/puzzles/solver.h"

/* Fills in `win_in` and the answers, for the position after the puzzle's line. False if that is no
 * puzzle, or if the proof takes more than the solver is allowed. */
bool puzzle_prove(struct puzzle_solver *solver, struct puzzle *puzzle);
