/* What one seat, or with SEAT_NONE a spectator, may know. Outside fog that is everything. Whatever
 * is shown to a player, or to the computer, goes through here. */
#pragma once

#include <stdbool.h>

#include "engine/game.h"

bool visibility_is_limited(const struct position *position);

/* The position less the walls that `seat` has not seen, and less what others have. */
struct position visibility_of(const struct position *position, int seat);

/* Whether `seat` may be told which move this was, now that it has led to `position`. */
bool visibility_shows(const struct position *position, int seat, struct move move);

/* As game_check, for the seat to move: what only the true board refuses is MOVE_WALL_BLOCKED. */
enum move_refusal visibility_check(const struct game *game, struct move move);
