#include "api/messages.h"

#include <string.h>

#include "api/door.h"
#include "api/ids.h"
#include "api/input.h"
#include "api/state.h"

static bool handle_auth(struct session *session, const json_t *json, struct problem *problem)
{
    const char *token = NULL;
    if (session->player_id != 0) {
        *problem = problem_of(PROBLEM_ALREADY_AUTHENTICATED);
        return false;
    }
    if (!input_text(json, "token", REQUIRED, &token, problem)) {
        return false;
    }
    door_admit(session, token);
    return true;
}

static bool handle_pong(struct session *session, const json_t *json, struct problem *problem)
{
    int64_t n = 0;
    if (!input_integer(json, "n", REQUIRED, &n, problem)) {
        return false;
    }
    if (session->match_id != 0) {
        host_pong(session->api->host, session->match_id, session->id, n);
    }
    return true;
}

/* Passes `request` to the host, for the match that the message names. */
static bool ask_host(struct session *session, const json_t *json, struct request request,
                     struct problem *problem)
{
    const char *id = NULL;
    if (!input_text(json, "id", REQUIRED, &id, problem)) {
        return false;
    }
    request.match_id = id_parse(ID_MATCH, id);
    if (request.match_id == 0) {
        *problem = problem_of_refusal(REFUSAL_NOT_FOUND);
        return false;
    }
    if (request.match_id != session->lasting_match_id && api_now_ms() > session->expires_ms) {
        *problem = problem_of(PROBLEM_TOKEN_EXPIRED);
        return false;
    }
    request.player_id = session->player_id;
    request.viewer = session->id;
    request.address = session->address;
    host_request(session->api->host, &request);
    return true;
}

static bool handle_attach(struct session *session, const json_t *json, struct problem *problem)
{
    struct request request = {.kind = REQUEST_ATTACH, .after = INT64_MAX};
    if (!input_integer(json, "after", OPTIONAL, &request.after, problem)) {
        return false;
    }
    if (request.after < 0) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "after must be a seq, or 0.");
    }
    request.after = request.after == INT64_MAX ? AFTER_NOTHING : request.after;
    return ask_host(session, json, request, problem);
}

static bool handle_ready(struct session *session, const json_t *json, struct problem *problem)
{
    return ask_host(session, json, (struct request){.kind = REQUEST_READY}, problem);
}

static bool handle_move(struct session *session, const json_t *json, struct problem *problem)
{
    struct request request = {.kind = REQUEST_MOVE};
    /* The referee refuses what is not notation, since other refusals come before that one. */
    const json_t *move = json_object_get(json, "move");
    request.move.readable =
        json_is_string(move) &&
        move_parse(json_string_value(move), json_string_length(move), &request.move.move);
    return input_integer(json, "ply", REQUIRED, &request.move.ply, problem) &&
           ask_host(session, json, request, problem);
}

static bool handle_resign(struct session *session, const json_t *json, struct problem *problem)
{
    return ask_host(session, json, (struct request){.kind = REQUEST_RESIGN}, problem);
}

static bool read_topic(const json_t *json, struct problem *problem)
{
    const char *topic = NULL;
    return input_text(json, "topic", REQUIRED, &topic, problem) &&
           (strcmp(topic, "lobbies") == 0 ||
            problem_set(problem, PROBLEM_BAD_FIELD, "topic must be lobbies."));
}

static bool handle_subscribe(struct session *session, const json_t *json, struct problem *problem)
{
    if (api_now_ms() > session->expires_ms) {
        *problem = problem_of(PROBLEM_TOKEN_EXPIRED);
        return false;
    }
    if (!read_topic(json, problem)) {
        return false;
    }
    lobby_feed_subscribe(session);
    return true;
}

static bool handle_unsubscribe(struct session *session, const json_t *json, struct problem *problem)
{
    if (!read_topic(json, problem)) {
        return false;
    }
    lobby_feed_unsubscribe(session);
    session_send(session, json_pack("{s:s, s:s}", "type", "unsubscribed", "topic", "lobbies"));
    return true;
}

/* The most frequent first. */
static const struct {
    const char *type;
    bool (*handle)(struct session *session, const json_t *json, struct problem *problem);
} MESSAGES[] = {
    {"move", handle_move},           {"pong", handle_pong},
    {"auth", handle_auth},           {"attach", handle_attach},
    {"ready", handle_ready},         {"resign", handle_resign},
    {"subscribe", handle_subscribe}, {"unsubscribe", handle_unsubscribe},
};

static bool dispatch(struct session *session, const json_t *json, struct problem *problem)
{
    const char *type = NULL;
    if (!input_text(json, "type", REQUIRED, &type, problem)) {
        return false;
    }
    if (session->player_id == 0 && strcmp(type, "auth") != 0) {
        return problem_set(problem, PROBLEM_UNAUTHORIZED, "The first message must be auth.");
    }
    for (size_t i = 0; i < sizeof MESSAGES / sizeof MESSAGES[0]; i++) {
        if (strcmp(type, MESSAGES[i].type) == 0) {
            return MESSAGES[i].handle(session, json, problem);
        }
    }
    *problem = problem_of(PROBLEM_UNKNOWN_TYPE);
    return false;
}

void messages_handle(struct session *session, const struct websocket_message *message)
{
    struct problem problem;
    json_t *json = NULL;
    if (message->binary) {
        problem_set(&problem, PROBLEM_BAD_JSON, "Send JSON in text messages, not binary ones.");
    } else {
        json = input_object(message->data, message->bytes, &problem);
    }
    if (json == NULL || !dispatch(session, json, &problem)) {
        session_refuse(session, problem, json);
    }
    json_decref(json);
}
