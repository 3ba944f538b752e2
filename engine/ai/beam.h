/* The search for every mode and format: alpha-beta over the few moves that look best at each turn,
 * supposing that all rivals play against the mover's side. */
#pragma once

#include "engine/ai/assessment.h"
#include "engine/ai/search_budget.h"
#include "engine/game.h"
#include "engine/position.h"

enum {
    BEAM_DEPTH_MAX = 24
};

struct beam_style {
    int depth;
    int wall_noise;   /* the most by which it misjudges a wall; a step is 100 */
    int hurry_chance; /* the percentage of turns on which it thinks only of running */
};

/* The first ply is searched whatever the budget allows. */
struct move beam_choose(const struct game *game, struct walls blocked, struct beam_style style,
                        uint64_t seed, struct search_budget *budget);

/* Scoring the two moves takes about half as much again. */
void beam_judge(const struct game *game, int64_t nodes, struct assessment *assessment);

/* Its evaluation, and its choice of moves to search. */

enum {
    EVAL_STEP = 100, /* the worth of being one step nearer */
    EVAL_WON = 1000000,
};

/* The mover's legal moves, less the walls and shifts that cut no shortest way of `targets`, which
 * has a bit per seat. Never none. */
int eval_moves(const struct position *position, unsigned targets, struct move out[MOVES_MAX]);
