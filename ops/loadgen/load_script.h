/* Games worked out beforehand, so that a move costs the generator no thought. */
#pragma once

#include "engine/move.h"

enum {
    SCRIPT_PLIES = 960
};

/* Legal moves from the start, after which the game is still on. */
struct load_script {
    struct move moves[SCRIPT_PLIES];
};

/* Three moves in ten are walls, or fewer if the walls would not last for `plies` moves. */
void script_write(struct load_script *script, unsigned seed, int plies);
