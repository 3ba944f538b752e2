#include "lobby/store/timeline_buffer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uthash.h>

#include "engine/base/memory.h"
#include "lobby/store/note_json.h"

struct leaf {
    struct note note;
    STAILQ_ENTRY(leaf) link;
};

/* Hashed as bytes, so it has no padding. */
struct sheaf_key {
    int64_t match_id;
    int64_t player_id;
    int64_t kind;
};

struct sheaf {
    struct sheaf_key key;
    UT_hash_handle hh;
    STAILQ_HEAD(, leaf) leaves;
    size_t count;
    int64_t dropped;
    int64_t dropped_ms; /* the first of them */
};

/* NULL if there is no room for another. */
static struct sheaf *sheaf_of(struct timeline_buffer *notebook, const struct note *note)
{
    struct sheaf_key key;
    memset(&key, 0, sizeof key);
    key.match_id = note->match_id;
    key.player_id = note->player_id;
    key.kind = note->kind;

    struct sheaf *sheaf = NULL;
    HASH_FIND(hh, notebook->sheaves, &key, sizeof key, sheaf);
    if (sheaf == NULL && HASH_COUNT(notebook->sheaves) < TIMELINE_BUFFER_SHEAVES_MAX) {
        sheaf = memory_zeroed(1, sizeof *sheaf);
        sheaf->key = key;
        STAILQ_INIT(&sheaf->leaves);
        HASH_ADD(hh, notebook->sheaves, key, sizeof key, sheaf);
    }
    return sheaf;
}

static bool has_room(const struct timeline_buffer *notebook, const struct sheaf *sheaf)
{
    bool crowded = notebook->notes >= TIMELINE_BUFFER_NOTES_MAX / 2;
    return notebook->notes < TIMELINE_BUFFER_NOTES_MAX &&
           sheaf->count < (crowded ? TIMELINE_BUFFER_THIN_SHEAF : TIMELINE_BUFFER_SHEAF_MAX);
}

void timeline_buffer_add(struct timeline_buffer *notebook, const struct note *note)
{
    struct sheaf *sheaf = sheaf_of(notebook, note);
    if (sheaf == NULL) {
        notebook->uncounted++;
    } else if (has_room(notebook, sheaf)) {
        struct leaf *leaf = memory_zeroed(1, sizeof *leaf);
        leaf->note = *note;
        STAILQ_INSERT_TAIL(&sheaf->leaves, leaf, link);
        sheaf->count++;
        notebook->notes++;
    } else if (sheaf->dropped++ == 0) {
        sheaf->dropped_ms = note->at_ms;
    }
}

static void discard(struct timeline_buffer *notebook, struct sheaf *sheaf)
{
    HASH_DELETE(hh, notebook->sheaves, sheaf);
    notebook->notes -= sheaf->count;
    struct leaf *next = NULL;
    for (struct leaf *leaf = STAILQ_FIRST(&sheaf->leaves); leaf != NULL; leaf = next) {
        next = STAILQ_NEXT(leaf, link);
        free(leaf);
    }
    free(sheaf);
}

static json_t *sheaf_json(const struct sheaf *sheaf, int64_t epoch_ms)
{
    json_t *notes = json_array();
    const struct leaf *leaf = NULL;
    STAILQ_FOREACH (leaf, &sheaf->leaves, link) {
        json_array_append_new(notes, note_json(&leaf->note, epoch_ms));
    }
    json_t *dropped_ms = sheaf->dropped > 0 ? json_integer(sheaf->dropped_ms + epoch_ms) : NULL;
    return json_pack("{s:I, s:I, s:s, s:o, s:I, s:o*}", "match_id", (json_int_t)sheaf->key.match_id,
                     "player_id", (json_int_t)sheaf->key.player_id, "kind",
                     note_kind_name((enum note_kind)sheaf->key.kind), "notes", notes, "dropped",
                     (json_int_t)sheaf->dropped, "dropped_ms", dropped_ms);
}

char *timeline_buffer_take(struct timeline_buffer *notebook, int64_t epoch_ms)
{
    json_t *batch = json_array();
    size_t taken = 0;
    struct sheaf *sheaf = NULL;
    struct sheaf *next = NULL;
    HASH_ITER (hh, notebook->sheaves, sheaf, next) {
        taken += sheaf->count > 0 ? sheaf->count : 1;
        if (taken > TIMELINE_BUFFER_BATCH_MAX) {
            break;
        }
        json_array_append_new(batch, sheaf_json(sheaf, epoch_ms));
        discard(notebook, sheaf);
    }
    char *text = json_dumps(batch, JSON_COMPACT);
    json_decref(batch);
    if (text == NULL) {
        abort();
    }
    return text;
}

void timeline_buffer_free(struct timeline_buffer *notebook)
{
    struct sheaf *sheaf = NULL;
    struct sheaf *next = NULL;
    HASH_ITER (hh, notebook->sheaves, sheaf, next) {
        discard(notebook, sheaf);
    }
}
