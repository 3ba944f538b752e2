#include "lobby/runtime/commit_queue.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/batch_window.h"
#include "engine/base/instant.h"

static_assert(offsetof(struct pending_write, write) == 0, "a batch's writes are cast back");

enum {
    RETRY_MS = 100
};

void commit_queue_init(struct commit_queue *queue, struct commit_queue_options options)
{
    *queue = (struct commit_queue){
        .options = options,
        .next_send_ms = LONG_AGO_MS,
        .busy_until_ms = LONG_AGO_MS,
        .unanswered_ms = NEVER_MS,
    };
    TAILQ_INIT(&queue->waiting);
}

static void put_batch_back(struct commit_queue *queue)
{
    while (queue->in_flight > 0) {
        struct pending_write *pending = (struct pending_write *)queue->batch[--queue->in_flight];
        pending->unsure = true;
        TAILQ_INSERT_HEAD(&queue->waiting, pending, link);
    }
}

void commit_queue_free(struct commit_queue *queue)
{
    put_batch_back(queue);
    struct pending_write *next = TAILQ_FIRST(&queue->waiting);
    while (next != NULL) {
        struct pending_write *pending = next;
        next = TAILQ_NEXT(pending, link);
        free(pending);
    }
}

void commit_queue_add(struct commit_queue *queue, struct pending_write *pending, void *owner)
{
    pending->owner = owner;
    pending->queued = true;
    TAILQ_INSERT_TAIL(&queue->waiting, pending, link);
}

void pending_write_drop(struct pending_write *pending)
{
    if (pending != NULL && pending->queued) {
        pending->owner = NULL;
    } else {
        free(pending);
    }
}

static void on_written(void *context, bool ok)
{
    struct commit_queue *queue = context;
    const struct commit_queue_options *options = &queue->options;
    int64_t now_ms = options_now_ms(options->runtime);
    if (ok) {
        histogram_add(&options->stats->commit_ms, now_ms - queue->sent_ms);
        histogram_add(&options->stats->batch_size, (int64_t)queue->in_flight);
        queue->unanswered_ms = NEVER_MS;
    }
    /* Without a lease we may have been replaced, and must announce nothing. Ask again later. */
    if (!ok || !lease_is_held(options->lease)) {
        put_batch_back(queue);
        queue->next_send_ms = now_ms + RETRY_MS;
        return;
    }

    for (size_t i = 0; i < queue->in_flight; i++) {
        struct pending_write *pending = (struct pending_write *)queue->batch[i];
        pending->queued = false;
        if (pending->owner != NULL) {
            options->done(options->context, pending->owner);
        } else {
            free(pending);
        }
    }
    queue->in_flight = 0;
}

static void fill_batch(struct commit_queue *queue)
{
    struct pending_write *next = TAILQ_FIRST(&queue->waiting);
    while (next != NULL && queue->in_flight < COMMIT_BATCH_MAX) {
        struct pending_write *pending = next;
        next = TAILQ_NEXT(pending, link);
        TAILQ_REMOVE(&queue->waiting, pending, link);
        if (pending->owner != NULL) {
            queue->batch[queue->in_flight++] = &pending->write;
        } else {
            free(pending);
        }
    }
}

static int64_t window_ms(const struct commit_queue *queue)
{
    int64_t setting_ms = queue->options.runtime->commit_window_ms;
    if (!TAILQ_EMPTY(&queue->waiting)) {
        return 0;
    }
    return queue->options.for_money ? match_window_ms(setting_ms, queue->in_flight)
                                    : move_window_ms(setting_ms, queue->in_flight);
}

void commit_queue_step(struct commit_queue *queue)
{
    int64_t now_ms = options_now_ms(queue->options.runtime);
    if (now_ms < commit_queue_next_wake_ms(queue)) {
        return;
    }
    fill_batch(queue);
    if (queue->in_flight == 0) {
        queue->unanswered_ms = NEVER_MS;
        return;
    }

    queue->next_send_ms = now_ms + window_ms(queue);
    queue->busy_until_ms = queue->in_flight > 1 ? queue->next_send_ms : LONG_AGO_MS;
    queue->sent_ms = now_ms;
    queue->unanswered_ms = min_ms(queue->unanswered_ms, now_ms);
    struct store *store = queue->options.runtime->store;
    (queue->options.for_money ? store->transact : store->append)(
        store, queue->batch, queue->in_flight, on_written, queue);
}

int64_t commit_queue_next_wake_ms(const struct commit_queue *queue)
{
    return queue->in_flight > 0 || TAILQ_EMPTY(&queue->waiting) ? NEVER_MS : queue->next_send_ms;
}
