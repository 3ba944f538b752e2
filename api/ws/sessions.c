#include "api/ws/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "api/net/clock.h"
#include "api/rest/rate_limits.h"
#include "api/rest/reply.h"
#include "engine/base/memory.h"
#include "lobby/match/heartbeat.h"

enum {
    ECHOED_ID_MAX = 64,
    CLOSE_UNAUTHORIZED = 4401,
    CLOSE_SILENT = 4408,
};

struct player_sessions {
    int64_t player_id;
    UT_hash_handle hh;
    LIST_HEAD(, session) list;
};

static struct player_sessions *find_player(const struct sessions *sessions, int64_t player_id)
{
    struct player_sessions *player = NULL;
    HASH_FIND(hh, sessions->by_player, &player_id, sizeof player_id, player);
    return player;
}

struct session *sessions_of_player(const struct sessions *sessions, int64_t player_id)
{
    struct player_sessions *player = find_player(sessions, player_id);
    return player != NULL ? LIST_FIRST(&player->list) : NULL;
}

struct session *sessions_find(const struct sessions *sessions, uint64_t id)
{
    struct session *session = NULL;
    HASH_FIND(hh, sessions->by_id, &id, sizeof id, session);
    return session;
}

void session_accept(struct sessions *sessions, uint64_t connection, uint64_t address)
{
    struct session *session = memory_zeroed(1, sizeof *session);
    session->sessions = sessions;
    session->id = connection;
    session->address = address;
    session->heard_s = sessions->now_s;
    session->pinged_s = sessions->now_s;
    if (!websocket_accept(sessions->server, session->id, session)) {
        free(session);
        return;
    }
    HASH_ADD(hh, sessions->by_id, id, sizeof session->id, session);
    LIST_INSERT_HEAD(&sessions->unseated, session, unseated);
}

void session_free(struct session *session)
{
    struct sessions *sessions = session->sessions;
    HASH_DELETE(hh, sessions->by_id, session);
    struct player_sessions *player = find_player(sessions, session->player_id);
    if (player != NULL) {
        LIST_REMOVE(session, of_player);
        if (LIST_EMPTY(&player->list)) {
            HASH_DELETE(hh, sessions->by_player, player);
            free(player);
        }
    }
    if (session->match_id == 0) {
        LIST_REMOVE(session, unseated);
    }
    free(session);
}

static void session_close(const struct session *session, int code, const char *reason)
{
    websocket_close(session->sessions->server, session->id, (uint16_t)code, reason);
}

void session_set_player(struct session *session, int64_t player_id)
{
    struct sessions *sessions = session->sessions;
    struct player_sessions *player = find_player(sessions, player_id);
    if (player == NULL) {
        player = memory_zeroed(1, sizeof *player);
        player->player_id = player_id;
        HASH_ADD(hh, sessions->by_player, player_id, sizeof player_id, player);
    }
    session->player_id = player_id;
    LIST_INSERT_HEAD(&player->list, session, of_player);
    net_set_client(sessions->server, session->id, client_of_player(player_id));

    /* Bounded, because a message for a player goes to all of these in one turn of the loop. */
    int count = 0;
    for (struct session *each = session; each != NULL; each = LIST_NEXT(each, of_player)) {
        if (++count > SESSIONS_PER_PLAYER_MAX && each->match_id == 0) {
            session_close(each, WEBSOCKET_TRY_LATER, "too many sockets");
        }
    }
}

void session_set_match(struct session *session, int64_t match_id)
{
    struct sessions *sessions = session->sessions;
    if (session->match_id == 0) {
        LIST_REMOVE(session, unseated);
    }
    session->match_id = match_id;
    websocket_protect(sessions->server, session->id, match_id != 0);
    if (match_id != 0) {
        session->lasting_match_id = match_id;
    } else {
        session->pinged_s = sessions->now_s;
        LIST_INSERT_HEAD(&sessions->unseated, session, unseated);
    }
}

size_t session_send_text(const struct session *session, const char *text)
{
    size_t bytes = strlen(text);
    websocket_send(session->sessions->server, session->id, text, bytes);
    return bytes;
}

void session_send(const struct session *session, json_t *message)
{
    char *text = reply_text(message);
    session_send_text(session, text);
    free(text);
}

void sessions_send_to_player(const struct sessions *sessions, int64_t player_id, const char *text)
{
    int64_t now_ms = api_now_ms();
    for (const struct session *session = sessions_of_player(sessions, player_id); session != NULL;
         session = LIST_NEXT(session, of_player)) {
        /* An expired token is good for its match alone. */
        if (now_ms <= session->expires_ms) {
            session_send_text(session, text);
        }
    }
}

void sessions_send_to_all(const struct sessions *sessions, const char *text)
{
    for (const struct player_sessions *player = sessions->by_player; player != NULL;
         player = player->hh.next) {
        sessions_send_to_player(sessions, player->player_id, text);
    }
}

void session_refuse(const struct session *session, struct problem problem, const json_t *cause)
{
    refusals_add(session->sessions->refusals, problem.code, 1);
    json_t *id = json_object_get(cause, "id");
    json_t *ply = json_object_get(cause, "ply");
    bool echo_id = json_is_string(id) && json_string_length(id) <= ECHOED_ID_MAX;
    session_send(session, json_pack("{s:s, s:O*, s:s, s:s, s:O*}", "type", "error", "id",
                                    echo_id ? id : NULL, "code", problem.code, "detail",
                                    problem.detail, "ply", json_is_integer(ply) ? ply : NULL));
}

void session_close_with_error(const struct session *session, enum problem_kind kind)
{
    struct problem problem = problem_of(kind);
    int code = problem.status == 401   ? CLOSE_UNAUTHORIZED
               : problem.status == 429 ? WEBSOCKET_POLICY
                                       : WEBSOCKET_TRY_LATER;
    session_refuse(session, problem, NULL);
    session_close(session, code, problem.code);
}

static int64_t ms_since(const struct session *session, uint32_t then_s)
{
    return (int64_t)(session->sessions->now_s - then_s) * SESSION_TICK_MS;
}

void session_ping_if_due(struct session *session, int64_t every_ms)
{
    if (ms_since(session, session->pinged_s) >= every_ms) {
        session->pinged_s = session->sessions->now_s;
        session_send_text(session, "{\"type\":\"ping\",\"n\":0}");
    }
}

static void check_unseated(struct session *session)
{
    if (session->player_id == 0) {
        /* It has never been pinged, so that is when it opened: up to a tick later than it seems. */
        int64_t open_ms = ms_since(session, session->pinged_s) - SESSION_TICK_MS;
        if (session->token_check == NULL && open_ms >= session->sessions->auth_ms) {
            session_close(session, CLOSE_SILENT, "Send auth first, and at once.");
        }
    } else if (ms_since(session, session->heard_s) > SESSION_IDLE_CLOSE_MS) {
        session_close(session, CLOSE_SILENT, "Pings went unanswered.");
    } else {
        session_ping_if_due(session,
                            session->ping_often ? HEARTBEAT_PING_EVERY_MS : SESSION_IDLE_PING_MS);
    }
}

void sessions_tick(struct sessions *sessions)
{
    sessions->now_s++;
    struct session *session = NULL;
    LIST_FOREACH (session, &sessions->unseated, unseated) {
        check_unseated(session);
    }
}

void sessions_close(struct sessions *sessions)
{
    for (struct session *session = sessions->by_id; session != NULL; session = session->hh.next) {
        session_close(session, WEBSOCKET_RESTARTING, "Reconnect, and attach again.");
    }
}
