/* Solves a duel in which no wall is left to place, jumps and blocking included, by working back
 * from every finish. */
#pragma once

#include <stdint.h>

#include "engine/ai/duel.h"
#include "engine/game.h"

enum {
    RACE_STATES = DUEL_SEATS * BOARD_SQUARES * BOARD_SQUARES,
    RACE_ENDLESS = -1,
};

struct race {
    int16_t plies[RACE_STATES];
    uint8_t undecided[RACE_STATES]; /* moves that are not yet known to lose */
    uint16_t queue[RACE_STATES];
};

void race_solve(struct race *race, const struct passages *passages);

/* Plies to the end with best play: odd if the mover wins, even if it loses, or RACE_ENDLESS. */
int race_plies(const struct race *race, const struct duel *duel);

/* The quickest win, or else a draw, or else the move that gets nearest to the goal. */
struct move race_choose(struct race *race, const struct game *game);
