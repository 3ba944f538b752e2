/* Cheap ways to choose a move. The game must not be over. */
#pragma once

#include "engine/game.h"
#include "tests/sim/world/rng.h"

/* The pawn move that leaves the shortest way to the goal. */
struct move moves_advance(const struct game *game);

/* A step sideways and back again, which draws by repetition if all players keep it up. */
struct move moves_shuffle(const struct game *game);

/* One of the walls on the board, or any place if there is none. */
int moves_placed_wall(const struct game *game, struct rng *rng);

/* A shift in the mode that has them, and otherwise a smash. It may well be illegal. */
struct move moves_special(const struct game *game, struct rng *rng);
