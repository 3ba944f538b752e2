/* The open WebSockets, by id and by player: whose each is, which seat it holds, and how to send to
 * it. One without a seat is pinged and timed out here. The runtime does that for the others. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uthash.h>

#include "api/json/problem.h"
#include "api/net/server.h"
#include "api/rest/http_stats.h"

enum {
    SESSION_TICK_MS = 1000,
    /* Without a seat or the lobby feed, a socket is pinged only to find out if it is dead. */
    SESSION_IDLE_PING_MS = 30000,
    SESSION_IDLE_CLOSE_MS = 90000,
    SESSIONS_PER_PLAYER_MAX = 128,
};

/* Starts zeroed but for the first three. */
struct sessions {
    struct net_server *server;
    struct refusal_counts *refusals;
    int64_t auth_ms; /* for a socket to send its token */

    struct session *by_id;
    struct player_sessions *by_player;
    LIST_HEAD(, session) unseated;
    uint32_t now_s; /* ticks so far, so that a stall of ours counts as nobody's silence */
};

struct session {
    struct sessions *sessions;
    uint64_t id; /* its connection's */
    UT_hash_handle hh;
    uint64_t address;

    struct token_check *token_check; /* opaque; set while its token is being looked up */
    int64_t player_id;               /* 0 until authenticated */
    LIST_ENTRY(session) of_player;
    int64_t token_id;
    int64_t expires_ms;       /* when its token does */
    int64_t lasting_match_id; /* the match that it may attach to even after that */
    int64_t own_match_id;     /* where its player had a seat when it signed in */
    int64_t match_id;         /* where it holds a seat, or 0 */

    uint32_t heard_s; /* these two by now_s */
    uint32_t pinged_s;
    bool ping_often; /* as often as if it held a seat */
    LIST_ENTRY(session) unseated;
};

/* Every SESSION_TICK_MS. */
void sessions_tick(struct sessions *sessions);

/* Closes each socket, telling its client to reconnect. */
void sessions_close(struct sessions *sessions);

/* NULL once the socket has closed. */
struct session *sessions_find(const struct sessions *sessions, uint64_t id);

/* One of the player's sockets on this node, or NULL. `of_player` leads to the others. */
struct session *sessions_of_player(const struct sessions *sessions, int64_t player_id);

/* To each of one player's sockets on this node, and to every player's. */
void sessions_send_to_player(const struct sessions *sessions, int64_t player_id, const char *text);
void sessions_send_to_all(const struct sessions *sessions, const char *text);

/* Upgrades the request that waits on `connection`. The handlers get the session as `socket`. */
void session_accept(struct sessions *sessions, uint64_t connection, uint64_t address);

/* After its socket has closed. */
void session_free(struct session *session);

void session_set_player(struct session *session, int64_t player_id);
void session_set_match(struct session *session, int64_t match_id);

/* Takes `message`. */
void session_send(const struct session *session, json_t *message);

/* Returns the length of `text`. */
size_t session_send_text(const struct session *session, const char *text);

/* Sends a ping that measures nothing, unless the last one is less than `every_ms` old. */
void session_ping_if_due(struct session *session, int64_t every_ms);

/* Sends an `error`, with the id and the ply of `cause` if it has any. `cause` may be NULL. */
void session_refuse(const struct session *session, struct problem problem, const json_t *cause);

/* Sends an `error`, and closes with the code that goes with it. */
void session_close_with_error(const struct session *session, enum problem_kind kind);
