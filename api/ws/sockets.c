#include "api/ws/sockets.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/hints.h"
#include "api/json/ids.h"
#include "api/net/clock.h"
#include "api/rest/client_address.h"
#include "api/ws/arena_feed.h"
#include "api/ws/lobby_feed.h"
#include "api/ws/message.h"
#include "api/ws/outbound.h"
#include "api/ws/sessions.h"
#include "api/ws/socket_auth.h"
#include "api/ws/spectators.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"

enum {
    LOOK_UP_MESSAGES = 10
};

struct sockets {
    struct transport transport; /* first, so that it can be cast back */
    struct sockets_options options;
    struct runtime *runtime;
    uv_timer_t tick;

    struct sessions sessions;
    struct socket_auth auth;
    struct outbound outbound;
    struct spectators *spectators;
    struct lobby_feed lobby_feed;
    struct arena_feed arena_feed;
};

static struct sockets *sockets_of(const struct session *session)
{
    return (void *)((char *)session->sessions - offsetof(struct sockets, sessions));
}

/* Messages from clients. */

/* From memory, or not at all. They count against the account's requests, as over REST. */
static bool send_hints(const struct session *session, const struct message *message, int64_t now_ms,
                       struct problem *problem)
{
    struct limiter *limiter = &sockets_of(session)->options.limits->accounts;
    const struct match *match =
        runtime_find(sockets_of(session)->runtime, message->request.match_id);
    if (match == NULL || roster_seat_of(&match->roster, session->player_id) == SEAT_NONE) {
        return problem_set(problem, PROBLEM_NOT_LIVE,
                           "You are not playing this match on this node. Ask over REST.");
    }
    if (!limiter_allow(limiter, (uint64_t)session->player_id, now_ms)) {
        return problem_refuse(problem, PROBLEM_RATE_LIMITED);
    }
    struct hints hints;
    if (!hints_for_match(match, session->player_id, message->json, "hints", &hints, problem)) {
        return false;
    }
    limiter_charge(limiter, (uint64_t)session->player_id, hints.surcharge, now_ms);
    session_send_text(session, hints.text);
    free(hints.text);
    return true;
}

static bool detach(const struct session *session, int64_t match_id, struct problem *problem)
{
    struct sockets *sockets = sockets_of(session);
    if (session->match_id == match_id) {
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "This socket holds your seat. Only a spectator can detach.");
    }
    spectators_detach(sockets->spectators, session, match_id);
    runtime_unwatch(sockets->runtime, match_id, session->id);
    session_send(session,
                 json_pack("{s:s, s:o}", "type", "detached", "id", id_json(ID_MATCH, match_id)));
    return true;
}

static void subscribe(struct session *session, const struct message *message)
{
    if (message->topic == TOPIC_ARENA) {
        arena_feed_subscribe(&sockets_of(session)->arena_feed, session, message->arena_id);
    } else {
        lobby_feed_subscribe(&sockets_of(session)->lobby_feed, session);
    }
}

static void unsubscribe(struct session *session, const struct message *message)
{
    if (message->topic == TOPIC_ARENA) {
        arena_feed_unsubscribe(&sockets_of(session)->arena_feed, session);
    } else {
        lobby_feed_unsubscribe(&sockets_of(session)->lobby_feed, session);
    }
    session_send(session, json_pack("{s:s, s:O}", "type", "unsubscribed", "topic",
                                    json_object_get(message->json, "topic")));
}

/* A request about a match that is not the sender's may have to read all of it from the database. */
static void charge_for_look_up(const struct session *session, const struct match_request *request,
                               int64_t now_ms)
{
    if (!request->has_seat && request->match_id != session->match_id) {
        limiter_charge(&sockets_of(session)->options.limits->messages, (uint64_t)session->player_id,
                       LOOK_UP_MESSAGES, now_ms);
    }
}

static bool dispatch(struct session *session, struct message *message, int64_t now_ms,
                     struct problem *problem)
{
    struct sockets *sockets = sockets_of(session);
    bool expired = now_ms > session->expires_ms;
    bool barred = expired && message->request.match_id != session->lasting_match_id;
    switch (message->kind) {
    case MESSAGE_REQUEST:
        if (barred) {
            return problem_refuse(problem, PROBLEM_TOKEN_EXPIRED);
        }
        message->request.player_id = session->player_id;
        message->request.socket_id = session->id;
        message->request.address = session->address;
        message->request.local = subscriber_is_local(session->address);
        message->request.has_seat = message->request.match_id == session->own_match_id;
        if (!spectators_intercept(sockets->spectators, session, &message->request)) {
            charge_for_look_up(session, &message->request, now_ms);
            runtime_request(sockets->runtime, &message->request);
        }
        return true;
    case MESSAGE_PONG:
        runtime_pong(sockets->runtime, session->match_id, session->id, message->n);
        return true;
    case MESSAGE_HINTS:
        return barred ? problem_refuse(problem, PROBLEM_TOKEN_EXPIRED)
                      : send_hints(session, message, now_ms, problem);
    case MESSAGE_DETACH:
        return detach(session, message->request.match_id, problem);
    case MESSAGE_SUBSCRIBE:
        if (expired) {
            return problem_refuse(problem, PROBLEM_TOKEN_EXPIRED);
        }
        subscribe(session, message);
        return true;
    case MESSAGE_UNSUBSCRIBE:
        unsubscribe(session, message);
        return true;
    case MESSAGE_AUTH:
    case MESSAGE_UNKNOWN:
        break;
    }
    return problem_refuse(problem, PROBLEM_ALREADY_AUTHENTICATED);
}

/* A player is held to their own rate and never their address's, which a flooder may share. */
static void on_player_message(struct session *session, const struct websocket_message *raw,
                              struct receipt_time received)
{
    struct message message;
    int64_t now_ms = api_now_ms();
    struct problem problem;
    /* An expired token may be refused, and a refusal quotes the JSON. */
    bool readable = (now_ms <= session->expires_ms && message_parse_fast(raw, &message)) ||
                    message_parse(raw, &message, &problem);
    message.request.received = received;
    if (!limiter_allow(&sockets_of(session)->options.limits->messages, (uint64_t)session->player_id,
                       now_ms)) {
        session_close_with_error(session, PROBLEM_RATE_LIMITED);
    } else if (!readable || !dispatch(session, &message, now_ms, &problem)) {
        session_refuse(session, problem, message.json);
    }
    json_decref(message.json);
}

static void on_anonymous_message(struct session *session, const struct websocket_message *raw)
{
    struct sockets *sockets = sockets_of(session);
    struct message message;
    struct problem problem;
    bool readable = message_parse(raw, &message, &problem);
    bool within_rate =
        limiter_allow(&sockets->options.limits->addresses, session->address, api_now_ms());
    if (readable && message.kind == MESSAGE_AUTH) {
        socket_auth_begin(&sockets->auth, session, message.token, within_rate);
    } else if (!within_rate) {
        session_close_with_error(session, PROBLEM_RATE_LIMITED);
    } else {
        if (message.kind != MESSAGE_AUTH && json_is_string(json_object_get(message.json, "type"))) {
            problem_set(&problem, PROBLEM_UNAUTHORIZED, "The first message must be auth.");
        }
        session_refuse(session, problem, message.json);
    }
    json_decref(message.json);
}

static void on_message(void *context, void *socket, const struct websocket_message *raw)
{
    (void)context;
    struct session *session = socket;
    const struct socket_auth *auth = &sockets_of(session)->auth;
    if (session->token_check != NULL) {
        socket_auth_keep_message(auth, session, raw);
    } else if (session->player_id != 0) {
        on_player_message(session, raw, socket_auth_receipt_time(auth, session));
    } else {
        on_anonymous_message(session, raw);
    }
}

static void on_heard(void *context, void *socket)
{
    (void)context;
    struct session *session = socket;
    session->heard_s = session->sessions->now_s;
    if (session->match_id != 0) {
        runtime_heard(sockets_of(session)->runtime, session->match_id, session->id);
    }
}

/* The address's rate closes only a socket that lingers without `auth`: any other may be a seated
 * player's, on its way back. */
static void on_frame(void *context, void *socket, bool opening)
{
    (void)context;
    struct session *session = socket;
    struct sockets *sockets = sockets_of(session);
    int64_t now_ms = api_now_ms();
    bool allowed = session->match_id != 0 ||
                   limiter_allow_part(&sockets->options.limits->addresses, session->address,
                                      RATE_LIGHT_PARTS, now_ms) ||
                   opening || session->token_check != NULL;
    if (session->player_id != 0) {
        allowed = limiter_allow_part(&sockets->options.limits->messages,
                                     (uint64_t)session->player_id, RATE_LIGHT_PARTS, now_ms);
    }
    if (!allowed) {
        session_close_with_error(session, PROBLEM_RATE_LIMITED);
    }
}

static bool is_urgent(const struct websocket_message *raw)
{
    struct message message;
    return message_parse_fast(raw, &message);
}

static void end_session(struct session *session, uint16_t code)
{
    struct sockets *sockets = sockets_of(session);
    int64_t match_id = session->match_id;
    uint64_t id = session->id;
    lobby_feed_unsubscribe(&sockets->lobby_feed, session);
    arena_feed_unsubscribe(&sockets->arena_feed, session);
    spectators_detach_all(sockets->spectators, session);
    session_free(session);
    if (match_id != 0) {
        runtime_closed(sockets->runtime, match_id, id, code);
    }
}

static void on_closed(void *context, void *socket, uint16_t code)
{
    (void)context;
    struct session *session = socket;
    (session->token_check != NULL ? socket_auth_keep_close : end_session)(session, code);
}

void sockets_set_handlers(struct net_server_options *server)
{
    server->websocket = (struct websocket_handlers){on_heard, on_message, on_closed};
    server->sharing.on_frame = on_frame;
    server->sharing.is_urgent = is_urgent;
}

/* Calls from the runtime: see transport.h. */

static void send_message(struct transport *transport, const uint64_t *socket_ids, size_t count,
                         const struct outgoing *outgoing)
{
    outbound_send(&((struct sockets *)transport)->outbound, socket_ids, count, outgoing);
}

static bool is_out_of(const struct match *match, int64_t player_id)
{
    return match != NULL &&
           (roster_seats_of(&match->roster, player_id) & match->game.position.still_in) == 0;
}

static void set_seated(struct transport *transport, uint64_t socket_id, int64_t match_id,
                       bool holds)
{
    struct sockets *sockets = (struct sockets *)transport;
    struct session *session = sessions_find(&sockets->sessions, socket_id);
    if (session == NULL) {
        return;
    }
    /* A socket shows presence in one match, which must not be one that its player is out of while
     * they play another. */
    bool takes =
        holds && (session->match_id == 0 ||
                  !is_out_of(runtime_find(sockets->runtime, match_id), session->player_id));
    if (takes || (!holds && session->match_id == match_id)) {
        session_set_match(session, holds ? match_id : 0);
    }
}

static void on_vacated(struct transport *transport, int64_t player_id, int64_t match_id)
{
    const struct sessions *sessions = &((struct sockets *)transport)->sessions;
    for (const struct session *session = sessions_of_player(sessions, player_id); session != NULL;
         session = LIST_NEXT(session, of_player)) {
        if (session->match_id != match_id && session->lasting_match_id == match_id) {
            session_send(session, json_pack("{s:s, s:o}", "type", "vacated", "id",
                                            id_json(ID_MATCH, match_id)));
        }
    }
}

static bool is_open(struct transport *transport, uint64_t socket_id)
{
    return sessions_find(&((struct sockets *)transport)->sessions, socket_id) != NULL;
}

static void spectate(struct transport *transport, const struct match_request *attach,
                     const struct roster *roster)
{
    struct sockets *sockets = (struct sockets *)transport;
    struct session *session = sessions_find(&sockets->sessions, attach->socket_id);
    if (session != NULL) {
        spectators_attach(sockets->spectators, session, roster, attach->after);
    }
}

/* Notifications from any node, through PostgreSQL: a word, a space and the rest. */

/* What follows `word`, or NULL if `payload` starts otherwise. */
static const char *after_word(const char *payload, const char *word)
{
    return text_starts_with(payload, word) ? payload + strlen(word) : NULL;
}

/* `rest` is player ids with commas between, a space, and the message. */
static void send_to_players(const struct sockets *sockets, const char *rest)
{
    const char *space = strchr(rest, ' ');
    for (char *end = NULL; space != NULL && rest < space; rest = end + 1) {
        sessions_send_to_player(&sockets->sessions, strtoll(rest, &end, 10), space + 1);
    }
}

static void arena_changed(struct sockets *sockets, int64_t arena_id)
{
    arena_feed_refresh(&sockets->arena_feed, arena_id);
    sockets->options.on_arena_changed(sockets->options.context);
}

void sockets_notified(struct sockets *sockets, const char *payload)
{
    if (payload == NULL) {
        socket_auth_signed_out(&sockets->auth, 0);
        arena_changed(sockets, ARENA_ANY);
        sessions_send_to_all(&sockets->sessions, "{\"type\":\"missed\"}");
        lobby_feed_refresh(&sockets->lobby_feed);
        return;
    }
    const char *players = after_word(payload, "tell ");
    const char *arena_id = after_word(payload, "arena ");
    const char *signed_out = after_word(payload, "signed_out ");
    if (players != NULL) {
        send_to_players(sockets, players);
    } else if (arena_id != NULL) {
        arena_changed(sockets, strtoll(arena_id, NULL, 10));
    } else if (signed_out != NULL) {
        socket_auth_signed_out(&sockets->auth, strtoll(signed_out, NULL, 10));
    } else {
        lobby_feed_refresh(&sockets->lobby_feed);
    }
}

/* The life cycle. */

struct sockets *sockets_new(uv_loop_t *loop, const struct sockets_options *options)
{
    struct sockets *sockets = memory_zeroed(1, sizeof *sockets);
    *sockets = (struct sockets){
        .transport = {send_message, set_seated, on_vacated, is_open, spectate},
        .options = *options,
        .sessions = {.server = options->server,
                     .refusals = options->refusals,
                     .auth_ms = options->auth_ms},
        .outbound = {&sockets->sessions, options->socket_url, &options->limits->messages},
    };
    uv_timer_init(loop, &sockets->tick);
    sockets->tick.data = sockets;
    return sockets;
}

struct transport *sockets_transport(struct sockets *sockets)
{
    return &sockets->transport;
}

static void on_tick(uv_timer_t *timer)
{
    struct sockets *sockets = timer->data;
    sessions_tick(&sockets->sessions);
    socket_auth_tick(&sockets->auth);
}

void sockets_start(struct sockets *sockets, struct runtime *runtime)
{
    const struct sockets_options *options = &sockets->options;
    uv_loop_t *loop = sockets->tick.loop;
    sockets->runtime = runtime;
    sockets->auth = (struct socket_auth){
        .sessions = &sockets->sessions,
        .runtime = runtime,
        .tokens = options->tokens,
        .reads = options->reads,
        .message_rate = &options->limits->messages,
        .on_message = on_player_message,
        .on_closed = end_session,
    };
    socket_auth_init(&sockets->auth, loop);
    struct spectators_options spectators = {runtime, &sockets->outbound, options->reads,
                                            options->capacity};
    sockets->spectators = spectators_new(loop, &spectators);
    sockets->lobby_feed = (struct lobby_feed){
        .reads = options->reads, .runtime = runtime, .socket_url = options->socket_url};
    lobby_feed_init(&sockets->lobby_feed, loop);
    arena_feed_init(&sockets->arena_feed, loop, options->reads);
    uv_timer_start(&sockets->tick, on_tick, SESSION_TICK_MS, SESSION_TICK_MS);
}

void sockets_accept(struct sockets *sockets, uint64_t connection, uint64_t address)
{
    session_accept(&sockets->sessions, connection, address);
}

bool sockets_has_player(const struct sockets *sockets, int64_t player_id)
{
    return sessions_of_player(&sockets->sessions, player_id) != NULL;
}

void sockets_before_step(struct sockets *sockets)
{
    socket_auth_report_backlog(&sockets->auth);
}

void sockets_close(struct sockets *sockets)
{
    uv_close((uv_handle_t *)&sockets->tick, NULL);
    socket_auth_close(&sockets->auth);
    sessions_close(&sockets->sessions);
    lobby_feed_close(&sockets->lobby_feed);
    arena_feed_close(&sockets->arena_feed);
    spectators_close(sockets->spectators);
}

void sockets_free(struct sockets *sockets)
{
    spectators_free(sockets->spectators);
    free(sockets);
}
