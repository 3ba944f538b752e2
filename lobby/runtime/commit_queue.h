/* A queue of writes that commits in batches, one batch at a time. Moves and money each have one,
 * so that a locked wallet stalls no game.
 *
 * A batch that gets no answer is sent again, unchanged, for as long as it takes. An unknown
 * outcome is never guessed at. */
#pragma once

#include <sys/queue.h>

#include "lobby/runtime/lease.h"
#include "lobby/runtime/runtime_options.h"
#include "lobby/runtime/stats.h"

enum {
    COMMIT_BATCH_MAX = 256
};

/* From malloc. Release it with pending_write_drop. */
struct pending_write {
    struct write write;
    TAILQ_ENTRY(pending_write) link;
    void *owner; /* NULL once dropped */
    bool queued; /* waiting in a queue, or in its batch */
    bool unsure; /* an earlier try got no answer, and may commit yet */
};

/* The owner's write has its verdict, and has left the queue. */
typedef void (*commit_done_fn)(void *context, void *owner);

struct commit_queue_options {
    const struct runtime_options *runtime;
    const struct lease *lease;
    bool for_money; /* sends with the store's `transact`, not `append` */
    struct commit_stats *stats;
    commit_done_fn done;
    void *context;
};

struct commit_queue {
    struct commit_queue_options options;
    TAILQ_HEAD(, pending_write) waiting;
    struct write *batch[COMMIT_BATCH_MAX];
    size_t in_flight;
    int64_t sent_ms;
    int64_t next_send_ms;
    int64_t busy_until_ms; /* the end of the window after a batch of several */
    int64_t unanswered_ms; /* since when the store has owed us an answer, or NEVER_MS */
};

void commit_queue_init(struct commit_queue *queue, struct commit_queue_options options);

/* Its writes must have been dropped. */
void commit_queue_free(struct commit_queue *queue);

void commit_queue_add(struct commit_queue *queue, struct pending_write *pending, void *owner);
void commit_queue_step(struct commit_queue *queue);
int64_t commit_queue_next_wake_ms(const struct commit_queue *queue);

/* Frees the write, or has its queue do so. One that was sent may still commit. Takes NULL. */
void pending_write_drop(struct pending_write *pending);
