/* Solves a duel in which no wall is left to place, jumps and blocking included, by working back
 * from every finish. */
#pragma once

#include <stdint.h>

#include "engine/ai/duel.h"
#include "engine/game.h"

enum {
    ENDGAME_STATES = DUEL_SEATS * BOARD_SQUARES * BOARD_SQUARES,
    ENDGAME_ENDLESS = -1,
};

struct endgame {
    int16_t plies[ENDGAME_STATES];
    uint8_t undecided[ENDGAME_STATES]; /* moves that are not yet known to lose */
    uint16_t queue[ENDGAME_STATES];
};

void endgame_solve(struct endgame *endgame, const struct passages *passages);

/* Plies to the end with best play: odd if the mover wins, even if it loses, or ENDGAME_ENDLESS. */
int endgame_plies(const struct endgame *endgame, const struct duel *duel);

/* The quickest win, or else a draw, or else the move that gets nearest to the goal. */
struct move endgame_choose(struct endgame *endgame, const struct game *game);
