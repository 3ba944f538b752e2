/* Hints as clients see them, over REST and on the socket. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "engine/game.h"
#include "lobby/match/match.h"

struct hints {
    json_t *json;  /* a new reference */
    int surcharge; /* the work that it took beyond an ordinary request's, in requests */
};

/* Likewise, for playing through a line of moves. */
int hints_replay_surcharge(int plies);

/* `wishes` is an object that may have `seat` and `seen_by`. */
bool hints_for_game(const struct game *game, const json_t *wishes, struct hints *hints,
                    struct problem *problem);

/* From the view of `player_id`, who need not have a seat. `wishes` may also have `ply`. */
bool hints_for_match(const struct match *match, int64_t player_id, const json_t *wishes,
                     struct hints *hints, struct problem *problem);
