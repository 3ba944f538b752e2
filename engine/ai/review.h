/* Goes through a duel that was played, and says what each move gave up. It counts nodes and not
 * time, so one game always gets one review. It allocates nothing. */
#pragma once

#include <stdatomic.h>

#include "engine/ai/ai.h"

enum {
    CHANCE_CERTAIN = 1000,
    /* What a core does in a millisecond, roughly. */
    REVIEW_NODES_PER_MS = 2500,
    REVIEW_MS = 25,
    /* A longer game shares the nodes of this many moves. */
    REVIEW_FULL_PLIES = 120,
};

struct played_duel {
    enum mode mode;
    int count;
    struct move moves[GAME_PLIES_MAX];
};

/* Reads moves as notation_play does. `duel` then has those before any that is refused. */
enum move_refusal played_duel_read(struct played_duel *duel, enum mode mode, const char *text,
                                   size_t length);

/* A game with room for its whole history. It is never freed or copied. */
struct duel_replay {
    struct game game;
    uint32_t keys[GAME_PLIES_MAX];
};

struct game *duel_replay_begin(struct duel_replay *replay, enum mode mode);

/* Of winning, for the mover. */
int assessment_chance(const struct assessment *assessment, int score);

struct reviewed_move {
    struct move best;
    int seat;
    int chance; /* the mover's, before the move and with best play */
    int loss;   /* how much of that the move gave up */
};

/* Fills in one for each move, with `nodes` for each position. False if `stop`, which may be NULL,
 * was set meanwhile. */
bool review_duel(struct ai *ai, const struct played_duel *duel, int64_t nodes,
                 const atomic_bool *stop, struct reviewed_move *review);
