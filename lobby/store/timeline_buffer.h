/* The notes that wait to be stored. They are kept in groups, one for each kind of note of each
 * player of each match, so that a flood fills only its own group. What does not fit is counted. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/runtime/note.h"

enum {
    /* The database keeps as many of each group, over the whole match. */
    TIMELINE_BUFFER_GROUP_NOTES_MAX = 100,
    TIMELINE_BUFFER_NOTES_MAX = 50000,
    /* Once half of the buffer is used, the rest is for groups that are smaller than this. */
    TIMELINE_BUFFER_SMALL_GROUP = 4,
    TIMELINE_BUFFER_GROUPS_MAX = 2 * TIMELINE_BUFFER_NOTES_MAX,
    TIMELINE_BUFFER_BATCH_MAX = 500,
};

struct note_group;

/* Starts zeroed. */
struct timeline_buffer {
    struct note_group *groups; /* oldest first */
    size_t notes;
    uint64_t uncounted; /* dropped without even a group to count them in */
};

void timeline_buffer_add(struct timeline_buffer *buffer, const struct note *note);

/* Takes the oldest groups out, up to TIMELINE_BUFFER_BATCH_MAX notes, as JSON for store_notes and
 * for free(). Adding `epoch_ms` to a note's time gives Unix time. */
char *timeline_buffer_take(struct timeline_buffer *buffer, int64_t epoch_ms);

void timeline_buffer_free(struct timeline_buffer *buffer);
