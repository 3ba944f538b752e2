/* The computer: chooses a move for the seat to move, in any mode and format. It reads no clock and
 * draws no randomness of its own, and after ai_new it allocates nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/ai/assessment.h"
#include "engine/game.h"

enum {
    AI_LEVEL_MIN = 1,
    AI_LEVEL_MAX = 5,
};

struct ai_task {
    const struct game *game; /* not over; in fog, as far as the computer may know it */
    int level;
    struct walls blocked; /* walls that it must not choose */
    uint64_t seed;

    /* The top level thinks until one of these stops it, or the outcome is certain. */
    int64_t nodes_max;                  /* 0 for no limit */
    bool (*out_of_time)(void *context); /* may be NULL; asked several times a millisecond */
    void *context;
};

/* The working memory of one thread. What it remembers of one task speeds up the next. */
struct ai;

struct ai *ai_new(void);
void ai_free(struct ai *ai);

struct move ai_choose(struct ai *ai, const struct ai_task *task);

/* After this, the same calls give the same answers. */
void ai_forget(struct ai *ai);

/* Searches a game that is not over as the top level does. */
struct assessment ai_judge(struct ai *ai, const struct game *game, struct move played,
                           int64_t nodes);

/* A sound move from a look one ply ahead, in some tens of microseconds. */
struct move ai_glance(const struct game *game, struct walls blocked);
