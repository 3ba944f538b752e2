/* Games worked out beforehand, so that a move costs the generator no thought. */
#pragma once

#include "engine/move.h"

enum {
    SCRIPT_PLIES = 960
};

/* Legal moves from the start. */
struct load_script {
    int plies;
    struct move moves[SCRIPT_PLIES];
};

/* SCRIPT_PLIES moves, after which the game is still on. Three in ten are walls, or fewer if the
 * walls would not last for `plies` moves. */
void script_write(struct load_script *script, unsigned seed, int plies);

/* About 40 moves, of which the last wins. Most of the walls get used. */
void script_write_whole(struct load_script *script, unsigned seed);
