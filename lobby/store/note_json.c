#include "lobby/store/note_json.h"

#include <stdio.h>

#include "engine/base/instant.h"

static const char *const KINDS[] = {
    [NOTE_ATTACHED] = "attached",   [NOTE_DETACHED] = "detached", [NOTE_SILENT] = "silent",
    [NOTE_HEARD] = "heard",         [NOTE_SLOW] = "slow",         [NOTE_REFUSED] = "refused",
    [NOTE_UNTIMELY] = "untimely",   [NOTE_DELAYED] = "delayed",   [NOTE_EXPIRED] = "expired",
    [NOTE_CONNECTED] = "connected",
};

const char *note_kind_name(enum note_kind kind)
{
    return KINDS[kind];
}

static void put(json_t *facts, const char *key, int64_t value)
{
    json_object_set_new(facts, key, json_integer(value));
}

/* Printable ASCII, with every other byte as \xNN, so that nothing in it can hide or mislead. */
static json_t *said_json(const char said[NOTE_SAID_SIZE])
{
    char text[NOTE_SAID_SIZE * sizeof "\\xNN"] = "";
    size_t used = 0;
    for (size_t i = 0; i < NOTE_SAID_SIZE && said[i] != '\0'; i++) {
        unsigned char byte = (unsigned char)said[i];
        bool plain = byte >= ' ' && byte <= '~' && byte != '\\';
        used += (size_t)snprintf(text + used, sizeof text - used, plain ? "%c" : "\\x%02x", byte);
    }
    return json_string(text);
}

static void put_socket(json_t *facts, const struct note *note)
{
    const struct round_trips *trips = &note->trips;
    put(facts, "quiet_ms", note->quiet_ms);
    if (trips->count == 0) {
        return;
    }
    json_t *last = json_array();
    for (uint32_t i = 0; i < trips->count && i < HEARTBEAT_SAMPLES; i++) {
        json_array_append_new(last, json_integer(trips->last_ms[i]));
    }
    json_object_set_new(facts, "round_trips",
                        json_pack("{s:I, s:i, s:i, s:o}", "count", (json_int_t)trips->count,
                                  "mean_ms", trips->mean_ms, "max_ms", trips->max_ms, "last_ms",
                                  last));
}

static void put_absence(json_t *facts, const struct note *note)
{
    put_socket(facts, note);
    if (note->return_ms >= 0) {
        put(facts, "return_ms", note->return_ms);
    }
    if (note->close_code != 0) {
        put(facts, "close_code", note->close_code);
    }
}

static void put_refusal(json_t *facts, const struct note *note)
{
    if (note->is_move) {
        put(facts, "ply", note->ply);
        json_object_set_new(facts, "move", said_json(note->said));
    }
    if (note->deadline_ms != NEVER_MS) {
        put(facts, "left_ms", note->deadline_ms - note->at_ms);
    }
}

json_t *note_json(const struct note *note, int64_t epoch_ms)
{
    json_t *facts =
        json_pack("{s:s, s:s*}", "status", status_name(note->status), "code", note->code);
    switch (note->kind) {
    case NOTE_ATTACHED:
        json_object_set_new(facts, "new_address", json_boolean(note->new_address));
        break;
    case NOTE_DETACHED:
    case NOTE_SILENT:
        put_absence(facts, note);
        break;
    case NOTE_HEARD:
    case NOTE_SLOW:
    case NOTE_CONNECTED:
        put_socket(facts, note);
        break;
    case NOTE_REFUSED:
    case NOTE_UNTIMELY:
        put_refusal(facts, note);
        break;
    case NOTE_DELAYED:
    case NOTE_EXPIRED:
        put(facts, "delay_ms", note->delay_ms);
        break;
    }
    return json_pack("{s:I, s:I, s:o}", "at_ms", (json_int_t)note->at_ms + epoch_ms, "seq",
                     (json_int_t)note->seq, "facts", facts);
}
