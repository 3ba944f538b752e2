/* Cheap ways to choose a move. The game must not be over. */
#pragma once

#include "engine/game.h"

/* The pawn move that leaves the shortest way to the goal. */
struct move moves_advance(const struct game *game);

/* A step sideways and back again, which draws by repetition if both players keep it up. */
struct move moves_shuffle(const struct game *game);
