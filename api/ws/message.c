#include "api/ws/message.h"

#include <string.h>

#include "api/json/ids.h"
#include "api/json/input.h"

static bool read_auth(struct message *message, struct problem *problem)
{
    return input_text(message->json, "token", REQUIRED, &message->token, problem);
}

static bool read_pong(struct message *message, struct problem *problem)
{
    return input_integer(message->json, "n", REQUIRED, &message->n, problem);
}

static bool read_match_id(struct message *message, struct problem *problem)
{
    const char *id = NULL;
    if (!input_text(message->json, "id", REQUIRED, &id, problem)) {
        return false;
    }
    message->request.match_id = id_parse(ID_MATCH, id);
    if (message->request.match_id == 0) {
        *problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    }
    return message->request.match_id != 0;
}

static bool read_request(struct message *message, enum match_request_kind kind,
                         struct problem *problem)
{
    message->request.kind = kind;
    return read_match_id(message, problem);
}

static bool read_attach(struct message *message, struct problem *problem)
{
    int64_t after = INT64_MAX;
    if (!input_integer(message->json, "after", OPTIONAL, &after, problem) ||
        !input_flag(message->json, "if_vacant", OPTIONAL, &message->request.if_vacant, problem) ||
        !input_flag(message->json, "hints", OPTIONAL, &message->request.hints, problem)) {
        return false;
    }
    if (after < 0) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "after must be a seq, or 0.");
    }
    message->request.after = after == INT64_MAX ? AFTER_NOTHING : after;
    return read_request(message, REQUEST_ATTACH, problem);
}

static bool read_ready(struct message *message, struct problem *problem)
{
    return read_request(message, REQUEST_READY, problem);
}

/* `said` starts zeroed. Text that does not fit ends in dots. */
static void keep_start(char said[NOTE_SAID_SIZE], const char *text, size_t bytes)
{
    static const char DOTS[] = "...";
    if (bytes >= NOTE_SAID_SIZE) {
        bytes = NOTE_SAID_SIZE - sizeof DOTS;
        memcpy(said + bytes, DOTS, sizeof DOTS);
    }
    memcpy(said, text, bytes);
}

static bool read_move(struct message *message, struct problem *problem)
{
    /* The referee refuses what is not notation, since other refusals come before that one. */
    struct move_command *command = &message->request.move;
    const json_t *move = json_object_get(message->json, "move");
    if (json_is_string(move)) {
        const char *text = json_string_value(move);
        command->readable = move_parse(text, json_string_length(move), &command->move);
        keep_start(message->request.said, text, json_string_length(move));
    }
    return input_integer(message->json, "ply", REQUIRED, &command->ply, problem) &&
           read_request(message, REQUEST_MOVE, problem);
}

static bool read_resign(struct message *message, struct problem *problem)
{
    return read_request(message, REQUEST_RESIGN, problem);
}

static bool read_undo(struct message *message, struct problem *problem)
{
    return read_request(message, REQUEST_UNDO, problem);
}

static bool read_topic(struct message *message, struct problem *problem)
{
    const char *topic = NULL;
    if (!input_text(message->json, "topic", REQUIRED, &topic, problem)) {
        return false;
    }
    message->topic = strcmp(topic, "arena") == 0 ? TOPIC_ARENA : TOPIC_LOBBIES;
    return message->topic == TOPIC_ARENA || strcmp(topic, "lobbies") == 0 ||
           problem_set(problem, PROBLEM_BAD_FIELD, "topic must be lobbies or arena.");
}

static bool read_subscription(struct message *message, struct problem *problem)
{
    return read_topic(message, problem) &&
           (message->topic != TOPIC_ARENA ||
            input_id(message->json, "id", ID_ARENA, REQUIRED, &message->arena_id, problem));
}

/* The most frequent first. */
static const struct {
    const char *type;
    enum message_kind kind;
    bool (*read)(struct message *message, struct problem *problem);
} MESSAGES[] = {
    {"move", MESSAGE_REQUEST, read_move},
    {"pong", MESSAGE_PONG, read_pong},
    {"hints", MESSAGE_HINTS, read_match_id},
    {"auth", MESSAGE_AUTH, read_auth},
    {"attach", MESSAGE_REQUEST, read_attach},
    {"ready", MESSAGE_REQUEST, read_ready},
    {"resign", MESSAGE_REQUEST, read_resign},
    {"undo", MESSAGE_REQUEST, read_undo},
    {"subscribe", MESSAGE_SUBSCRIBE, read_subscription},
    {"unsubscribe", MESSAGE_UNSUBSCRIBE, read_topic},
    {"detach", MESSAGE_DETACH, read_match_id},
};

const char *message_type_at(size_t index)
{
    return index < sizeof MESSAGES / sizeof MESSAGES[0] ? MESSAGES[index].type : NULL;
}

bool message_parse(const struct websocket_message *raw, struct message *message,
                   struct problem *problem)
{
    *message = (struct message){0};
    if (raw->binary) {
        return problem_set(problem, PROBLEM_BAD_JSON,
                           "Send JSON in text messages, not binary ones.");
    }
    const char *type = NULL;
    message->json = input_object(raw->data, raw->bytes, problem);
    if (message->json == NULL || !input_text(message->json, "type", REQUIRED, &type, problem)) {
        return false;
    }
    for (size_t i = 0; i < sizeof MESSAGES / sizeof MESSAGES[0]; i++) {
        if (strcmp(type, MESSAGES[i].type) == 0) {
            message->kind = MESSAGES[i].kind;
            return MESSAGES[i].read(message, problem);
        }
    }
    return problem_refuse(problem, PROBLEM_UNKNOWN_TYPE);
}
