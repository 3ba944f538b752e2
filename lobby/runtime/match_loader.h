/* Reads match records in batches, and now and then lists all that this node owns, in case a
 * notification was lost.
 *
 * Anyone can ask for any match, however long. So a batch takes only one of those, and they wait
 * apart from the urgent ones: matches that are ours, or that their own players ask for. */
#pragma once

#include <sys/queue.h>

#include "lobby/runtime/runtime_options.h"

enum {
    MATCH_LOADER_BATCH_MAX = 64
};

/* Lives inside its owner, and must last until on_loaded. Starts zeroed, but for the id. */
struct match_load {
    int64_t match_id;
    bool urgent; /* the owner's to set; it counts from the next match_loader_add */
    bool queued;
    bool queued_as_urgent;
    TAILQ_ENTRY(match_load) link;
};

struct match_loader_callbacks {
    /* Gives what to ask, as it is sent. */
    struct match_query (*on_sent)(struct match_load *load);
    /* `record` is NULL if the store gave no answer. */
    void (*on_loaded)(void *context, struct match_load *load, const struct match_record *record);
    void (*on_listed)(void *context, const struct owned_match *owned, size_t count);
    void *context;
};

TAILQ_HEAD(match_load_queue, match_load);

struct match_loader {
    const struct runtime_options *options;
    struct match_loader_callbacks callbacks;
    struct match_load_queue urgent;
    struct match_load_queue others;
    struct match_load *batch[MATCH_LOADER_BATCH_MAX];
    struct match_query queries[MATCH_LOADER_BATCH_MAX];
    size_t in_flight;
    int64_t next_load_ms;
    int64_t next_list_ms;
    bool listing;
};

void match_loader_init(struct match_loader *loader, const struct runtime_options *options,
                       struct match_loader_callbacks callbacks);

/* on_loaded will get a record that is read after this call. */
void match_loader_add(struct match_loader *loader, struct match_load *load);

/* Lists what this node owns at the next step. */
void match_loader_list_soon(struct match_loader *loader);

void match_loader_step(struct match_loader *loader, int64_t node);
int64_t match_loader_next_wake_ms(const struct match_loader *loader);
