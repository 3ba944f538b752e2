/* The notes that wait to be stored. They are kept in sheaves, one for each kind of note of each
 * player of each match, so that a flood fills only its own sheaf. What does not fit is counted. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/runtime/note.h"

enum {
    /* The database keeps as many of each sheaf, over the whole match. */
    TIMELINE_BUFFER_SHEAF_MAX = 100,
    TIMELINE_BUFFER_NOTES_MAX = 50000,
    /* Once half of the notebook is used, the rest is for sheaves that are thinner than this. */
    TIMELINE_BUFFER_THIN_SHEAF = 4,
    TIMELINE_BUFFER_SHEAVES_MAX = 2 * TIMELINE_BUFFER_NOTES_MAX,
    TIMELINE_BUFFER_BATCH_MAX = 500,
};

struct sheaf;

/* Starts zeroed. */
struct timeline_buffer {
    struct sheaf *sheaves; /* oldest first */
    size_t notes;
    uint64_t uncounted; /* dropped without even a sheaf to count them in */
};

void timeline_buffer_add(struct timeline_buffer *notebook, const struct note *note);

/* Takes the oldest sheaves out, up to TIMELINE_BUFFER_BATCH_MAX notes, as JSON for store_notes and
 * for free(). Adding `epoch_ms` to a note's time gives Unix time. */
char *timeline_buffer_take(struct timeline_buffer *notebook, int64_t epoch_ms);

void timeline_buffer_free(struct timeline_buffer *notebook);
