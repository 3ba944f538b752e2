/* Hints as clients see them, over REST and on the socket, and the games that they ask about. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "engine/game.h"
#include "lobby/match/match.h"

/* Plays `moves` and `eliminated` in `mode` and `format`, from `position` and `turn` or else from
 * the start. Free `game` either way. If the rules refuse a move, the problem has their code,
 * `*refused` is set, and the move is number `game->ply`. */
bool input_game(const json_t *body, struct game *game, bool *refused, struct problem *problem);

struct hints {
    char *text;    /* JSON, for free() */
    int surcharge; /* the work that it took beyond an ordinary request's, in requests */
};

/* The text of a JSON object, with the hints for the seat to move in `visible` added. */
struct hints hints_add(const char *object, const struct position *visible, bool over);

/* The surcharge for playing through so many moves. */
int hints_replay_surcharge(int plies);

/* `options` is an object that may have `seat` and `seen_by`. */
bool hints_for_game(const struct game *game, const json_t *options, struct hints *hints,
                    struct problem *problem);

/* From the view of `player_id`, who need not have a seat. `options` may also have `ply`. `type` is
 * that of a socket's message, or NULL. */
bool hints_for_match(const struct match *match, int64_t player_id, const json_t *options,
                     const char *type, struct hints *hints, struct problem *problem);
