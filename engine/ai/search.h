/* The duel's search: iterative deepening of a principal-variation search. */
#pragma once

#include "engine/ai/assessment.h"
#include "engine/ai/duel_eval.h"
#include "engine/ai/search_budget.h"
#include "engine/game.h"

struct search;

struct search_result {
    struct move move;
    int score; /* for the mover, as in duel_eval.h */
    int depth;
};

/* The network must outlive it. */
struct search *search_new(const struct network *network);
void search_free(struct search *search);

/* For a game that duel_suits. The first ply is searched whatever the budget allows. */
struct search_result search_run(struct search *search, const struct game *game,
                                struct walls blocked, struct search_budget *budget);

/* Makes it as it was when new, so that what follows does not depend on what came before. */
void search_forget(struct search *search);

/* For a game that duel_suits. Scoring a move that is not the best takes up to half as much again.
 */
void search_judge(struct search *search, const struct game *game, int64_t nodes,
                  struct assessment *assessment);
