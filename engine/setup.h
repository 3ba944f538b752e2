/* A game that starts from a position which someone has set up. */
#pragma once

#include "engine/game.h"

/* `given` is a position from position_init, in which the caller has changed any of: the walls, the
 * turn, who is still in, and each seat's square, stocks, flag and (in shifting) own walls. In fog,
 * every seat has seen these walls.
 *
 * Returns NULL, or a static sentence on why the rules allow no such position. */
const char *setup_game(struct game *game, const struct position *given);
