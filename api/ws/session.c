#include "api/ws/session.h"

#include <stdlib.h>
#include <string.h>

#include "api/rest/rate_limits.h"
#include "api/rest/reply.h"
#include "api/state.h"
#include "api/ws/dispatch.h"
#include "engine/base/memory.h"
#include "lobby/match/heartbeat.h"

enum {
    ECHOED_ID_MAX = 64,
};

/* A player who has sockets on this node. */
struct attendee {
    int64_t player_id;
    UT_hash_handle hh;
    LIST_HEAD(, session) sessions;
};

static struct attendee *find_attendee(const struct api *api, int64_t player_id)
{
    struct attendee *attendee = NULL;
    HASH_FIND(hh, api->sessions.by_player, &player_id, sizeof player_id, attendee);
    return attendee;
}

void session_set_player(struct session *session, int64_t player_id)
{
    struct attendee *attendee = find_attendee(session->api, player_id);
    if (attendee == NULL) {
        attendee = memory_zeroed(1, sizeof *attendee);
        attendee->player_id = player_id;
        HASH_ADD(hh, session->api->sessions.by_player, player_id, sizeof player_id, attendee);
    }
    session->player_id = player_id;
    LIST_INSERT_HEAD(&attendee->sessions, session, of_player);
    net_set_client(session->api->server, session->id, client_of_player(player_id));

    /* Whatever a player is told goes to each of these in one turn of the loop. */
    int count = 0;
    for (struct session *each = session; each != NULL; each = LIST_NEXT(each, of_player)) {
        if (++count > SESSIONS_PER_PLAYER_MAX && each->match_id == 0) {
            websocket_close(each->api->server, each->id, WEBSOCKET_TRY_LATER, "too many sockets");
        }
    }
}

static void forget_player(struct session *session)
{
    struct attendee *attendee = find_attendee(session->api, session->player_id);
    if (attendee == NULL) {
        return;
    }
    LIST_REMOVE(session, of_player);
    if (LIST_EMPTY(&attendee->sessions)) {
        HASH_DELETE(hh, session->api->sessions.by_player, attendee);
        free(attendee);
    }
}

struct session *session_of_player(const struct api *api, int64_t player_id)
{
    struct attendee *attendee = find_attendee(api, player_id);
    return attendee != NULL ? LIST_FIRST(&attendee->sessions) : NULL;
}

void sessions_tell(const struct api *api, int64_t player_id, const char *text)
{
    int64_t now_ms = api_now_ms();
    for (const struct session *session = session_of_player(api, player_id); session != NULL;
         session = LIST_NEXT(session, of_player)) {
        /* An expired token is good for its match alone. */
        if (now_ms <= session->expires_ms) {
            websocket_send(api->server, session->id, text, strlen(text));
        }
    }
}

void sessions_tell_all(const struct api *api, const char *text)
{
    for (const struct attendee *attendee = api->sessions.by_player; attendee != NULL;
         attendee = attendee->hh.next) {
        sessions_tell(api, attendee->player_id, text);
    }
}

struct session *session_find(const struct api *api, uint64_t id)
{
    struct session *session = NULL;
    HASH_FIND(hh, api->sessions.by_id, &id, sizeof id, session);
    return session;
}

void session_send(const struct session *session, json_t *message)
{
    char *text = reply_text(message);
    websocket_send(session->api->server, session->id, text, strlen(text));
    free(text);
}

void session_refuse(const struct session *session, struct problem problem, const json_t *cause)
{
    refusals_add(&session->api->traffic.socket_refusals, problem.code, 1);
    json_t *id = json_object_get(cause, "id");
    json_t *ply = json_object_get(cause, "ply");
    bool echo_id = json_is_string(id) && json_string_length(id) <= ECHOED_ID_MAX;
    session_send(session, json_pack("{s:s, s:O*, s:s, s:s, s:O*}", "type", "error", "id",
                                    echo_id ? id : NULL, "code", problem.code, "detail",
                                    problem.detail, "ply", json_is_integer(ply) ? ply : NULL));
}

static void session_close(const struct session *session, int code, const char *reason)
{
    websocket_close(session->api->server, session->id, (uint16_t)code, reason);
}

void session_turn_away(const struct session *session, enum problem_kind kind)
{
    struct problem problem = problem_of(kind);
    int code = problem.status == 401   ? CLOSE_UNAUTHORIZED
               : problem.status == 429 ? WEBSOCKET_POLICY
                                       : WEBSOCKET_TRY_LATER;
    session_refuse(session, problem, NULL);
    session_close(session, code, problem.code);
}

void session_set_match(struct session *session, int64_t match_id)
{
    struct sessions *sessions = &session->api->sessions;
    if (session->match_id == 0) {
        LIST_REMOVE(session, unseated);
    }
    session->match_id = match_id;
    websocket_protect(session->api->server, session->id, match_id != 0);
    if (match_id != 0) {
        session->lasting_match_id = match_id;
    } else {
        session->pinged_s = sessions->now_s;
        LIST_INSERT_HEAD(&sessions->unseated, session, unseated);
    }
}

static int64_t ms_since(const struct session *session, uint32_t then_s)
{
    return (int64_t)(session->api->sessions.now_s - then_s) * SESSION_TICK_MS;
}

static void tend(struct session *session)
{
    int64_t silent_ms = ms_since(session, session->heard_s);
    int64_t ping_ms =
        session->subscription != SUBSCRIPTION_NONE ? HEARTBEAT_PING_EVERY_MS : SESSION_IDLE_PING_MS;
    if (session->player_id == 0) {
        /* It has never been pinged, so that is when it opened: up to a tick later than it seems. */
        int64_t open_ms = ms_since(session, session->pinged_s) - SESSION_TICK_MS;
        if (session->token_check == NULL && open_ms >= session->api->options.auth_ms) {
            session_close(session, CLOSE_SILENT, "Send auth first, and at once.");
        }
    } else if (silent_ms > SESSION_IDLE_CLOSE_MS) {
        session_close(session, CLOSE_SILENT, "Pings went unanswered.");
    } else if (ms_since(session, session->pinged_s) >= ping_ms) {
        session->pinged_s = session->api->sessions.now_s;
        static const char PING[] = "{\"type\":\"ping\",\"n\":0}";
        websocket_send(session->api->server, session->id, PING, strlen(PING));
    }
}

void sessions_tick(struct api *api)
{
    api->sessions.now_s++;
    struct session *session = NULL;
    LIST_FOREACH (session, &api->sessions.unseated, unseated) {
        tend(session);
    }
}

void sessions_close(struct api *api)
{
    for (struct session *session = api->sessions.by_id; session != NULL;
         session = session->hh.next) {
        session_close(session, WEBSOCKET_RESTARTING, "Reconnect, and attach again.");
    }
}

void session_accept(struct api *api, const struct reply_target *target)
{
    struct session *session = memory_zeroed(1, sizeof *session);
    session->api = api;
    session->id = target->connection;
    session->address = target->peer.address;
    session->heard_s = api->sessions.now_s;
    session->pinged_s = api->sessions.now_s;
    if (!websocket_accept(api->server, session->id, session)) {
        free(session);
        return;
    }
    HASH_ADD(hh, api->sessions.by_id, id, sizeof session->id, session);
    LIST_INSERT_HEAD(&api->sessions.unseated, session, unseated);
}

static void on_heard(void *context, void *socket)
{
    struct api *api = context;
    struct session *session = socket;
    session->heard_s = api->sessions.now_s;
    if (session->match_id != 0) {
        runtime_heard(api->runtime, session->match_id, session->id);
    }
}

static void on_message(void *context, void *socket, const struct websocket_message *message)
{
    (void)context;
    dispatch_message(socket, message);
}

void session_end(struct session *session, uint16_t code)
{
    struct api *api = session->api;
    HASH_DELETE(hh, api->sessions.by_id, session);
    forget_player(session);
    lobby_feed_unsubscribe(session);
    arena_feed_unsubscribe(session);
    spectators_detach_all(session);
    if (session->match_id != 0) {
        runtime_closed(api->runtime, session->match_id, session->id, code);
    } else {
        LIST_REMOVE(session, unseated);
    }
    free(session);
}

static void on_closed(void *context, void *socket, uint16_t code)
{
    (void)context;
    struct session *session = socket;
    (session->token_check != NULL ? auth_note_close : session_end)(session, code);
}

struct websocket_handlers session_handlers(void)
{
    return (struct websocket_handlers){on_heard, on_message, on_closed};
}
