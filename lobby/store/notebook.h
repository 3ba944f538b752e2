/* The notes that wait to be stored. They are kept in sheaves, one for each kind of note of each
 * player of each match, so that a flood fills only its own sheaf. What does not fit is counted. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/host/note.h"

enum {
    /* The database keeps as many of each sheaf, over the whole match. */
    NOTEBOOK_SHEAF_MAX = 100,
    NOTEBOOK_NOTES_MAX = 50000,
    /* Once half of the notebook is used, the rest is for sheaves that are thinner than this. */
    NOTEBOOK_THIN_SHEAF = 4,
    NOTEBOOK_SHEAVES_MAX = 2 * NOTEBOOK_NOTES_MAX,
    NOTEBOOK_BATCH_MAX = 500,
};

struct sheaf;

/* Starts zeroed. */
struct notebook {
    struct sheaf *sheaves; /* oldest first */
    size_t notes;
    uint64_t uncounted; /* dropped without even a sheaf to count them in */
};

void notebook_add(struct notebook *notebook, const struct note *note);

/* Takes the oldest sheaves out, up to NOTEBOOK_BATCH_MAX notes, as JSON for store_notes and for
 * free(). Adding `epoch_ms` to a note's time gives Unix time. */
char *notebook_take(struct notebook *notebook, int64_t epoch_ms);

void notebook_free(struct notebook *notebook);
