/* One WebSocket: who it is, which seat it holds, and its life outside a match. While it holds a
 * seat, the runtime pings it and judges its silence. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uthash.h>

#include "api/json/problem.h"
#include "api/net/server.h"
#include "api/rest/reply.h"
#include "api/ws/arena_feed.h"

enum {
    SESSION_TICK_MS = 1000,
    /* Without a seat or a subscription, a socket is pinged only to find out if it is dead. */
    SESSION_IDLE_PING_MS = 30000,
    SESSION_IDLE_CLOSE_MS = 90000,
    SESSIONS_PER_PLAYER_MAX = 128,
};

enum session_close_code {
    CLOSE_UNAUTHORIZED = 4401,
    CLOSE_SILENT = 4408,
};

struct api;
struct attendee;
struct token_check;

enum subscription {
    SUBSCRIPTION_NONE,
    SUBSCRIPTION_WAITING, /* for its first list */
    SUBSCRIPTION_LIVE,
};

struct session {
    struct api *api;
    uint64_t id;
    UT_hash_handle hh;
    uint64_t address;

    struct token_check *token_check; /* while its token is being looked up */
    int64_t player_id;               /* 0 until authenticated */
    LIST_ENTRY(session) of_player;
    int64_t token_id;
    int64_t expires_ms;       /* when its token does */
    int64_t lasting_match_id; /* the match that it may attach to even after that */
    int64_t own_match_id;     /* where its player had a seat when it signed in */
    int64_t match_id;         /* where it holds a seat, or 0 */

    /* In seconds that the node has run, so that a stall of ours is nobody's silence. */
    uint32_t heard_s;
    uint32_t pinged_s;
    LIST_ENTRY(session) unseated;

    enum subscription subscription;
    LIST_ENTRY(session) subscribers;
    struct arena_watch arena;
};

/* Starts zeroed. */
struct sessions {
    struct session *by_id;
    struct attendee *by_player;
    LIST_HEAD(, session) unseated;
    uint32_t now_s;
};

void sessions_tick(struct api *api);
void sessions_close(struct api *api);

struct websocket_handlers session_handlers(void);

/* Upgrades the request. */
void session_accept(struct api *api, const struct reply_target *target);

/* Its socket has closed. Frees it. */
void session_end(struct session *session, uint16_t code);

/* NULL once the socket has closed. */
struct session *session_find(const struct api *api, uint64_t id);

void session_set_player(struct session *session, int64_t player_id);

/* One of the player's sockets on this node, or NULL. `of_player` leads to the others. */
struct session *session_of_player(const struct api *api, int64_t player_id);

/* To each of one player's sockets on this node, and to every player's. */
void sessions_tell(const struct api *api, int64_t player_id, const char *text);
void sessions_tell_all(const struct api *api, const char *text);

void session_set_match(struct session *session, int64_t match_id);

/* Takes `message`. */
void session_send(const struct session *session, json_t *message);

/* Sends an `error`, with the id and the ply of `cause` if it has any. `cause` may be NULL. */
void session_refuse(const struct session *session, struct problem problem, const json_t *cause);

/* Sends an `error`, and closes with the code that goes with it. */
void session_turn_away(const struct session *session, enum problem_kind kind);
