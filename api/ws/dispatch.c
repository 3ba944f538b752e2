#include "api/ws/dispatch.h"

#include "api/json/hints.h"
#include "api/state.h"
#include "api/ws/auth.h"
#include "api/ws/message.h"
#include "api/ws/message_fast.h"

enum {
    LOOK_UP_MESSAGES = 10
};

static bool fail(struct problem *problem, enum problem_kind kind)
{
    *problem = problem_of(kind);
    return false;
}

/* From memory, or not at all. They count against the account's requests, as over REST. */
static bool send_hints(const struct session *session, const struct message *message, int64_t now_ms,
                       struct problem *problem)
{
    struct limiter *limiter = &session->api->limits.accounts;
    const struct match *match = runtime_find(session->api->runtime, message->request.match_id);
    if (match == NULL || roster_seat_of(&match->roster, session->player_id) == SEAT_NONE) {
        return problem_set(problem, PROBLEM_NOT_LIVE,
                           "You are not playing this match on this node. Ask over REST.");
    }
    if (!limiter_allow(limiter, (uint64_t)session->player_id, now_ms)) {
        return fail(problem, PROBLEM_RATE_LIMITED);
    }
    struct hints hints;
    if (!hints_for_match(match, session->player_id, message->json, &hints, problem)) {
        return false;
    }
    limiter_charge(limiter, (uint64_t)session->player_id, hints.surcharge, now_ms);
    json_object_set_new(hints.json, "type", json_string("hints"));
    session_send(session, hints.json);
    return true;
}

static void subscribe(struct session *session, const struct message *message)
{
    if (message->topic == TOPIC_ARENA) {
        arena_feed_subscribe(session, message->arena_id);
    } else {
        lobby_feed_subscribe(session);
    }
}

static void unsubscribe(struct session *session, const struct message *message)
{
    (message->topic == TOPIC_ARENA ? arena_feed_unsubscribe : lobby_feed_unsubscribe)(session);
    session_send(session, json_pack("{s:s, s:O}", "type", "unsubscribed", "topic",
                                    json_object_get(message->json, "topic")));
}

/* A request about a match that is not the sender's may have to read all of it from the database. */
static void charge_for_look_up(const struct session *session, const struct match_request *request,
                               int64_t now_ms)
{
    if (!request->has_seat && request->match_id != session->match_id) {
        limiter_charge(&session->api->limits.messages, (uint64_t)session->player_id,
                       LOOK_UP_MESSAGES, now_ms);
    }
}

static bool carry_out(struct session *session, struct message *message, int64_t now_ms,
                      struct problem *problem)
{
    struct runtime *runtime = session->api->runtime;
    bool expired = now_ms > session->expires_ms;
    bool barred = expired && message->request.match_id != session->lasting_match_id;
    switch (message->kind) {
    case MESSAGE_REQUEST:
        if (barred) {
            return fail(problem, PROBLEM_TOKEN_EXPIRED);
        }
        message->request.player_id = session->player_id;
        message->request.socket_id = session->id;
        message->request.address = session->address;
        message->request.local = subscriber_is_local(session->address);
        message->request.has_seat = message->request.match_id == session->own_match_id;
        if (!spectators_intercept(session, &message->request)) {
            charge_for_look_up(session, &message->request, now_ms);
            runtime_request(runtime, &message->request);
        }
        return true;
    case MESSAGE_PONG:
        runtime_pong(runtime, session->match_id, session->id, message->n);
        return true;
    case MESSAGE_HINTS:
        return barred ? fail(problem, PROBLEM_TOKEN_EXPIRED)
                      : send_hints(session, message, now_ms, problem);
    case MESSAGE_DETACH:
        return spectators_detach(session, message->request.match_id, problem);
    case MESSAGE_SUBSCRIBE:
        if (expired) {
            return fail(problem, PROBLEM_TOKEN_EXPIRED);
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
    return fail(problem, PROBLEM_ALREADY_AUTHENTICATED);
}

/* A player is held to their own rate and never their address's, which a flooder may share. */
static void from_player(struct session *session, const struct websocket_message *raw,
                        struct message *message, struct receipt_time received)
{
    int64_t now_ms = api_now_ms();
    struct problem problem;
    /* An expired token may be refused, and a refusal quotes the JSON. */
    bool readable = (now_ms <= session->expires_ms && skim_message(raw, message)) ||
                    message_parse(raw, message, &problem);
    message->request.received = received;
    if (!limiter_allow(&session->api->limits.messages, (uint64_t)session->player_id, now_ms)) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
    } else if (!readable || !carry_out(session, message, now_ms, &problem)) {
        session_refuse(session, problem, message->json);
    }
}

static void from_stranger(struct session *session, const struct websocket_message *raw,
                          struct message *message)
{
    struct problem problem;
    bool readable = message_parse(raw, message, &problem);
    bool within_rate =
        limiter_allow(&session->api->limits.addresses, session->address, api_now_ms());
    if (readable && message->kind == MESSAGE_AUTH) {
        auth_begin(session, message->token, within_rate);
        return;
    }
    if (!within_rate) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
        return;
    }
    if (message->kind != MESSAGE_AUTH && json_is_string(json_object_get(message->json, "type"))) {
        problem_set(&problem, PROBLEM_UNAUTHORIZED, "The first message must be auth.");
    }
    session_refuse(session, problem, message->json);
}

void dispatch_message(struct session *session, const struct websocket_message *raw)
{
    if (session->token_check != NULL) {
        auth_keep(session, raw);
    } else if (session->player_id != 0) {
        dispatch_kept_message(session, raw, auth_receipt_time(session));
    } else {
        struct message message;
        from_stranger(session, raw, &message);
        json_decref(message.json);
    }
}

void dispatch_kept_message(struct session *session, const struct websocket_message *raw,
                           struct receipt_time received)
{
    struct message message;
    from_player(session, raw, &message, received);
    json_decref(message.json);
}
