/* What a search makes of a move that was played, beside its own choice. */
#pragma once

#include <stdbool.h>

#include "engine/move.h"

struct assessment {
    struct move played; /* the caller's to fill in, or a skip to ask about none */
    struct move best;
    int depth;       /* the last that it began */
    int found_depth; /* from which on it chose `best` */
    /* For the mover, at one depth and in the search's own units. */
    int best_score;
    int played_score;
    int logit; /* the score at which the odds of winning are e to 1 */
};

/* After each round of deepening. */
static inline void assessment_note(struct assessment *assessment, int depth, struct move choice)
{
    if (depth == 1 || !move_equal(choice, assessment->best)) {
        assessment->found_depth = depth;
    }
    assessment->best = choice;
    assessment->depth = depth;
}

static inline bool assessment_needs_played_score(const struct assessment *assessment)
{
    return assessment->played.kind != MOVE_KIND_SKIP &&
           !move_equal(assessment->played, assessment->best);
}
