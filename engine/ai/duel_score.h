/* A duel's score without search, for the mover: won or lost where walls can no longer turn the
 * race, and otherwise the network's opinion. */
#pragma once

#include "engine/ai/network.h"

enum {
    /* A win is VERDICT_WON, less VERDICT_PLY for each ply that it takes, plus the steps that the
     * loser has left. So a loser still runs, and a winner takes the shortest way. */
    VERDICT_WON = 30000,
    VERDICT_PLY = 32,
    VERDICT_DECIDED = 10000,
};

static inline bool verdict_is_decided(int score)
{
    return score > VERDICT_DECIDED || score < -VERDICT_DECIDED;
}

/* The same outcome, `plies` further off. */
static inline int verdict_delayed(int score, int plies)
{
    return verdict_is_decided(score) ? score + (score > 0 ? -plies : plies) * VERDICT_PLY : score;
}

int verdict_of(const struct network *network, const struct duel *duel);
