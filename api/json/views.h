/* Moves, positions, players and matches as clients see them. Each result is a new reference. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>
#include <libpq-fe.h>

#include "api/json/problem.h"
#include "engine/position.h"
#include "lobby/match/match.h"
#include "lobby/runtime/runtime.h"
#include "lobby/runtime/store.h"

json_t *view_move(struct move move);
json_t *view_moves(const struct move *moves, int count);

/* As position_text. */
json_t *view_position(const struct position *position, bool over);

/* Adds to a `moved` message the move and the walls newly `seen`, as they were for `seat` then. */
void view_add_move_in_fog(json_t *message, const struct match *match, const struct event *moved,
                          int seat);

#define SOCKET_PATH "/v1/ws"

enum {
    /* An arena's standings, as they come with an action's reply and over the socket. */
    ARENA_TOP_PLACES = 10
};

struct viewpoint {
    int64_t now_ms;
    const char *socket_url;
    int64_t player_id; /* who looks, or 0; decides on a private lobby's code, and on walls in fog */
    bool live;         /* the match is the owner's own, which knows who is connected */
};

json_t *view_player(const struct player *player);
json_t *view_seats(const struct roster *roster);

/* Whether the viewer must not learn yet that this player has a seat, and the id that they get. */
bool view_hides(const struct roster *roster, int64_t player_id, int64_t viewer_id);
#define HIDDEN_PLAYER_ID "p_0"
json_t *view_quote(const struct terms *terms);
json_t *view_result(const struct result *result);
json_t *view_invite_url(const char *socket_url, const char *code);

/* Adds the result, which may be NULL, and its settlement. */
void view_add_ending(json_t *object, const struct match *match, const struct result *result);
json_t *view_match(const struct match *match, struct viewpoint viewpoint);

/* Adds `turn` and `remaining_ms`, which are null unless the match is in play. */
void view_add_clock(json_t *object, const struct match *match, int64_t now_ms);

/* `remaining_ms` to come back, or null. */
json_t *view_absence(const struct match *match, int seat, int64_t now_ms);

/* False, with the problem, if the record is missing or unreadable. */
bool view_can_show(const struct match_record *record, struct problem *problem);

/* NULL if the record does not replay. `player_id` is who asks, or 0. */
json_t *view_record(const struct runtime *runtime, const char *socket_url,
                    const struct match_record *record, int64_t player_id);

/* The rows of a catalog reply, as an array. */
json_t *view_records(const struct runtime *runtime, const char *socket_url, const PGresult *rows,
                     int64_t player_id);

/* The page, for free(). It is at the root of the socket's site, whatever path leads to this node.
 */
char *view_page_url(const char *socket_url);
