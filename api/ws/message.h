/* The one table of what a client can send over the socket, and how each is read. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "api/net/ws/websocket.h"
#include "lobby/runtime/runtime.h"

enum message_kind {
    MESSAGE_UNKNOWN,
    MESSAGE_AUTH,    /* token */
    MESSAGE_PONG,    /* n */
    MESSAGE_REQUEST, /* request, without its sender */
    MESSAGE_HINTS,
    MESSAGE_DETACH,
    MESSAGE_SUBSCRIBE,   /* topic, and for an arena its id */
    MESSAGE_UNSUBSCRIBE, /* topic */
};

enum topic {
    TOPIC_LOBBIES,
    TOPIC_ARENA,
};

struct message {
    json_t *json; /* for json_decref, whether or not it could be read; may be NULL */
    enum message_kind kind;
    const char *token; /* within json */
    int64_t n;
    enum topic topic;
    int64_t arena_id;
    struct match_request request;
};

/* On failure, `kind` is still set if the type was a known one. */
bool message_parse(const struct websocket_message *raw, struct message *message,
                   struct problem *problem);

/* Nearly every message is a move or a pong, and building a JSON tree for one costs more than
 * judging it. This reads the plain ones in place, about 25 times as fast.
 *
 * On true, `message` is what message_parse would give, less its JSON. False says nothing about the
 * text: anything unusual, such as an escape or another field, is left to message_parse. */
bool message_parse_fast(const struct websocket_message *raw, struct message *message);

/* The types that a client can send, in turn. NULL past the last. */
const char *message_type_at(size_t index);
