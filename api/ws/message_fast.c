/* Parses a plain move or pong in place. */
#include "api/ws/message.h"

#include <assert.h>
#include <string.h>

enum {
    DIGITS_MAX = 15 /* too few to overflow, or to pass the largest id */
};

static_assert((int)MOVE_TEXT_SIZE <= (int)NOTE_SAID_SIZE, "any move is noted whole");

enum message_field {
    FIELD_MOVE_TYPE = 1 << 0,
    FIELD_ID = 1 << 1,
    FIELD_PLY = 1 << 2,
    FIELD_MOVE = 1 << 3,
    FIELD_PONG_TYPE = 1 << 4,
    FIELD_N = 1 << 5,
    FIELD_OTHER = 1 << 6,

    FIELDS_OF_MOVE = FIELD_MOVE_TYPE | FIELD_ID | FIELD_PLY | FIELD_MOVE,
    FIELDS_OF_PONG = FIELD_PONG_TYPE | FIELD_N,
};

struct text_cursor {
    const char *at;
    const char *end;
};

static inline bool take(struct text_cursor *cursor, const char *literal)
{
    size_t length = strlen(literal);
    bool found =
        (size_t)(cursor->end - cursor->at) >= length && memcmp(cursor->at, literal, length) == 0;
    cursor->at += found ? length : 0;
    return found;
}

/* Some encoders put a space after each colon and comma. */
static inline bool take_spaced(struct text_cursor *cursor, const char *literal)
{
    bool found = take(cursor, literal);
    if (found) {
        take(cursor, " ");
    }
    return found;
}

static bool take_number(struct text_cursor *cursor, int64_t *number)
{
    const char *first = cursor->at;
    *number = 0;
    while (cursor->at < cursor->end && cursor->at - first < DIGITS_MAX && *cursor->at >= '0' &&
           *cursor->at <= '9') {
        *number = *number * 10 + (*cursor->at++ - '0');
    }
    return cursor->at > first && (*first != '0' || cursor->at == first + 1);
}

static bool take_id(struct text_cursor *cursor, int64_t *id)
{
    return take(cursor, "\"m_") && take_number(cursor, id) && *id != 0 && take(cursor, "\"");
}

/* Notation holds nothing that JSON would escape. */
static bool take_move(struct text_cursor *cursor, struct match_request *request)
{
    const char *quote =
        take(cursor, "\"") ? memchr(cursor->at, '"', (size_t)(cursor->end - cursor->at)) : NULL;
    size_t length = quote != NULL ? (size_t)(quote - cursor->at) : 0;
    request->move.readable = move_parse(cursor->at, length, &request->move.move);
    if (request->move.readable) {
        memcpy(request->said, cursor->at, length);
        cursor->at += length + 1;
    }
    return request->move.readable;
}

static enum message_field take_field(struct text_cursor *cursor, struct message *message)
{
    if (take_spaced(cursor, "\"type\":")) {
        return take(cursor, "\"move\"")   ? FIELD_MOVE_TYPE
               : take(cursor, "\"pong\"") ? FIELD_PONG_TYPE
                                          : FIELD_OTHER;
    }
    if (take_spaced(cursor, "\"id\":")) {
        return take_id(cursor, &message->request.match_id) ? FIELD_ID : FIELD_OTHER;
    }
    if (take_spaced(cursor, "\"ply\":")) {
        return take_number(cursor, &message->request.move.ply) ? FIELD_PLY : FIELD_OTHER;
    }
    if (take_spaced(cursor, "\"move\":")) {
        return take_move(cursor, &message->request) ? FIELD_MOVE : FIELD_OTHER;
    }
    return take_spaced(cursor, "\"n\":") && take_number(cursor, &message->n) ? FIELD_N
                                                                             : FIELD_OTHER;
}

bool message_parse_fast(const struct websocket_message *raw, struct message *message)
{
    *message = (struct message){0};
    struct text_cursor cursor = {raw->data, raw->data + raw->bytes};
    if (raw->binary || !take(&cursor, "{")) {
        return false;
    }
    unsigned fields = 0;
    do {
        enum message_field field = take_field(&cursor, message);
        if (field == FIELD_OTHER || (fields & field) != 0) {
            return false;
        }
        fields |= field;
    } while (take_spaced(&cursor, ","));

    if (fields == FIELDS_OF_MOVE) {
        message->kind = MESSAGE_REQUEST;
        message->request.kind = REQUEST_MOVE;
    } else if (fields == FIELDS_OF_PONG) {
        message->kind = MESSAGE_PONG;
    }
    return message->kind != MESSAGE_UNKNOWN && take(&cursor, "}") && cursor.at == cursor.end;
}
