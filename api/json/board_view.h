/* Moves and positions as clients see them. Each result is a new reference. */
#pragma once

#include <jansson.h>

#include "engine/position.h"
#include "lobby/match/match.h"

json_t *view_move(struct move move);
json_t *view_moves(const struct move *moves, int count);
json_t *view_walls(struct walls walls);

/* Shows all that `position` holds. A game that is `over` has no legal moves. */
json_t *view_position(const struct position *position, bool over);

/* What `seat`, which may be SEAT_NONE, knows of the match. At its end the fog lifts. */
struct position view_sight(const struct match *match, int seat);

/* The line of play, with `?` for each wall that `seat` has not seen. */
json_t *view_line(const struct match *match, int seat);

/* Adds to a `moved` message the move and the walls newly `seen`, as they were for `seat` then. */
void view_add_move_in_fog(json_t *message, const struct match *match, const struct event *moved,
                          int seat);
