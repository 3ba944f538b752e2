/* Evaluates a duel: a count of steps and walls, corrected by a small neural network that self-play
 * has fitted. Its inputs are yes-or-no facts, as the mover sees them with its goal to the north. */
#pragma once

#include <stdint.h>

#include "engine/ai/duel.h"

enum {
    NETWORK_INPUTS = 985,
    NETWORK_ACTIVE_MAX = WALLS_MAX + 2 * BOARD_WALLS + 16,
    NETWORK_WIDTH = 64,
    NETWORK_PHASES = 4,  /* by the walls in hand; each has its own output weights */
    NETWORK_ONE = 128,   /* an input weight of 1 */
    NETWORK_LOGIT = 200, /* the score at which the odds of winning are e to 1 */
    NETWORK_SCORE_MAX = 5000,
};

struct network {
    int16_t input[NETWORK_INPUTS][NETWORK_WIDTH];
    int16_t output[NETWORK_PHASES][NETWORK_WIDTH]; /* in units of score */
};

struct network_facts {
    uint16_t active[NETWORK_ACTIVE_MAX];
    int count;
    int phase;
    int plain_score;
};

/* Written by tests/bench/computer/train.c. */
extern const struct network network_trained;

void network_read(const struct duel *duel, const struct duel_survey *survey,
                  struct network_facts *facts);

/* A duel's score without search, for the mover: won or lost where walls can no longer turn the
 * race, and otherwise the network's opinion. */

enum {
    /* A win is DUEL_SCORE_WON, less DUEL_SCORE_PLY for each ply that it takes, plus the steps that
     * the loser has left. So a loser still runs, and a winner takes the shortest way. */
    DUEL_SCORE_WON = 30000,
    DUEL_SCORE_PLY = 32,
    DUEL_SCORE_DECIDED = 10000,
};

static inline bool duel_score_is_decided(int score)
{
    return score > DUEL_SCORE_DECIDED || score < -DUEL_SCORE_DECIDED;
}

/* The same outcome, `plies` further off. */
static inline int duel_score_delayed(int score, int plies)
{
    return duel_score_is_decided(score) ? score + (score > 0 ? -plies : plies) * DUEL_SCORE_PLY
                                        : score;
}

int duel_score(const struct network *network, const struct duel *duel);
