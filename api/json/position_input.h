/* Reads a game that a client describes. As in input.h. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "engine/game.h"

/* Plays `moves` and `eliminated` in `mode` and `format`, from `position` and `turn` or else from
 * the start. Free `game` either way. If the rules refuse a move, the problem has their code,
 * `*refused` is set, and the move is number `game->ply`. */
bool input_game(const json_t *body, struct game *game, bool *refused, struct problem *problem);

/* An optional seat, from 0 to `seats` - 1. */
bool input_seat(const json_t *object, const char *key, int seats, int *seat,
                struct problem *problem);
