#include "lobby/store/timeline_buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uthash.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

struct buffered_note {
    struct note note;
    STAILQ_ENTRY(buffered_note) link;
};

/* Hashed as bytes, so it has no padding. */
struct note_group_key {
    int64_t match_id;
    int64_t player_id;
    int64_t kind;
};

struct note_group {
    struct note_group_key key;
    UT_hash_handle hh;
    STAILQ_HEAD(, buffered_note) notes;
    size_t count;
    int64_t dropped;
    int64_t dropped_ms; /* the first of them */
};

/* NULL if there is no room for another. */
static struct note_group *group_of(struct timeline_buffer *buffer, const struct note *note)
{
    struct note_group_key key;
    memset(&key, 0, sizeof key);
    key.match_id = note->match_id;
    key.player_id = note->player_id;
    key.kind = note->kind;

    struct note_group *group = NULL;
    HASH_FIND(hh, buffer->groups, &key, sizeof key, group);
    if (group == NULL && HASH_COUNT(buffer->groups) < TIMELINE_BUFFER_GROUPS_MAX) {
        group = memory_zeroed(1, sizeof *group);
        group->key = key;
        STAILQ_INIT(&group->notes);
        HASH_ADD(hh, buffer->groups, key, sizeof key, group);
    }
    return group;
}

static bool has_room(const struct timeline_buffer *buffer, const struct note_group *group)
{
    bool crowded = buffer->notes >= TIMELINE_BUFFER_NOTES_MAX / 2;
    return buffer->notes < TIMELINE_BUFFER_NOTES_MAX &&
           group->count < (crowded ? TIMELINE_BUFFER_SMALL_GROUP : TIMELINE_BUFFER_GROUP_NOTES_MAX);
}

void timeline_buffer_add(struct timeline_buffer *buffer, const struct note *note)
{
    struct note_group *group = group_of(buffer, note);
    if (group == NULL) {
        buffer->uncounted++;
    } else if (has_room(buffer, group)) {
        struct buffered_note *buffered = memory_zeroed(1, sizeof *buffered);
        buffered->note = *note;
        STAILQ_INSERT_TAIL(&group->notes, buffered, link);
        group->count++;
        buffer->notes++;
    } else if (group->dropped++ == 0) {
        group->dropped_ms = note->at_ms;
    }
}

static void discard(struct timeline_buffer *buffer, struct note_group *group)
{
    HASH_DELETE(hh, buffer->groups, group);
    buffer->notes -= group->count;
    struct buffered_note *next = NULL;
    for (struct buffered_note *buffered = STAILQ_FIRST(&group->notes); buffered != NULL;
         buffered = next) {
        next = STAILQ_NEXT(buffered, link);
        free(buffered);
    }
    free(group);
}

static const char *const KINDS[] = {
    [NOTE_ATTACHED] = "attached",   [NOTE_DETACHED] = "detached", [NOTE_SILENT] = "silent",
    [NOTE_HEARD] = "heard",         [NOTE_SLOW] = "slow",         [NOTE_REFUSED] = "refused",
    [NOTE_UNTIMELY] = "untimely",   [NOTE_DELAYED] = "delayed",   [NOTE_EXPIRED] = "expired",
    [NOTE_CONNECTED] = "connected",
};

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

/* Adding `epoch_ms` to the note's time gives Unix time. */
static json_t *note_json(const struct note *note, int64_t epoch_ms)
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

static json_t *group_json(const struct note_group *group, int64_t epoch_ms)
{
    json_t *notes = json_array();
    const struct buffered_note *buffered = NULL;
    STAILQ_FOREACH (buffered, &group->notes, link) {
        json_array_append_new(notes, note_json(&buffered->note, epoch_ms));
    }
    json_t *dropped_ms = group->dropped > 0 ? json_integer(group->dropped_ms + epoch_ms) : NULL;
    return json_pack("{s:I, s:I, s:s, s:o, s:I, s:o*}", "match_id", (json_int_t)group->key.match_id,
                     "player_id", (json_int_t)group->key.player_id, "kind", KINDS[group->key.kind],
                     "notes", notes, "dropped", (json_int_t)group->dropped, "dropped_ms",
                     dropped_ms);
}

char *timeline_buffer_take(struct timeline_buffer *buffer, int64_t epoch_ms)
{
    json_t *batch = json_array();
    size_t taken = 0;
    struct note_group *group = NULL;
    struct note_group *next = NULL;
    HASH_ITER (hh, buffer->groups, group, next) {
        taken += group->count > 0 ? group->count : 1;
        if (taken > TIMELINE_BUFFER_BATCH_MAX) {
            break;
        }
        json_array_append_new(batch, group_json(group, epoch_ms));
        discard(buffer, group);
    }
    char *text = json_dumps(batch, JSON_COMPACT);
    json_decref(batch);
    if (text == NULL) {
        abort();
    }
    return text;
}

void timeline_buffer_free(struct timeline_buffer *buffer)
{
    struct note_group *group = NULL;
    struct note_group *next = NULL;
    HASH_ITER (hh, buffer->groups, group, next) {
        discard(buffer, group);
    }
}
