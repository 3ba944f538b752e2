/* How much one seat's moves in a duel look like an engine's. It allocates nothing, and is
 * repeatable.
 *
 * Each position after the opening, while the mover has walls and the game is undecided, is put in a
 * class by how hard it is and by what the move gave up. A class has a score: 100 times the natural
 * logarithm of how much likelier it is with help than without. So scores add up over games. */
#pragma once

#include "engine/ai/review.h"

enum {
    HELP_FIRST_PLY = 6,
    HELP_LAST_PLY = 48,
    HELP_POSITIONS_MAX = (HELP_LAST_PLY - HELP_FIRST_PLY) / 2,
};

enum help_depth {
    HELP_SCREEN,
    HELP_FULL,
};

struct help_position {
    int ply;
    struct move move;
    struct move best;
    uint32_t key; /* to know it in another game */
    int loss;     /* of the chance of winning */
    bool is_hard; /* a quick look does not find the best */
    bool is_mistake;
    int same_engine; /* for every move relayed from our own engine */
    int any_engine;  /* for some moves relayed, or from another engine. A screen has only this */
};

struct help_signs {
    int count;
    struct help_position positions[HELP_POSITIONS_MAX];
};

/* Ends early once `stop`, which may be NULL, is set. */
void help_signs_find(struct ai *ai, const struct played_duel *duel, int seat, enum help_depth depth,
                     const atomic_bool *stop, struct help_signs *signs);
