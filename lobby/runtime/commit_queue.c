#include "lobby/runtime/commit_queue.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "lobby/runtime/state.h"

static_assert(offsetof(struct pending, write) == 0, "a batch's writes are cast back");

void lane_init(struct lane *lane, struct runtime *runtime, bool for_money)
{
    *lane = (struct lane){
        .runtime = runtime,
        .for_money = for_money,
        .next_send_ms = LONG_AGO_MS,
        .busy_until_ms = LONG_AGO_MS,
        .unanswered_ms = NEVER_MS,
    };
    TAILQ_INIT(&lane->waiting);
}

static void put_batch_back(struct lane *lane)
{
    while (lane->in_flight > 0) {
        struct pending *pending = (struct pending *)lane->batch[--lane->in_flight];
        pending->unsure = true;
        TAILQ_INSERT_HEAD(&lane->waiting, pending, queue);
    }
}

void lane_free(struct lane *lane)
{
    put_batch_back(lane);
    struct pending *next = NULL;
    for (struct pending *pending = TAILQ_FIRST(&lane->waiting); pending != NULL; pending = next) {
        next = TAILQ_NEXT(pending, queue);
        free(pending);
    }
}

void lane_add(struct lane *lane, struct pending *pending)
{
    TAILQ_INSERT_TAIL(&lane->waiting, pending, queue);
}

/* NULL if the table was given up meanwhile. */
static struct table *table_awaiting(const struct lane *lane, const struct pending *pending)
{
    struct table *table = table_find(lane->runtime, pending->write.match_id);
    return table != NULL && table->pending == pending ? table : NULL;
}

static void on_written(void *context, bool ok)
{
    struct lane *lane = context;
    if (ok) {
        struct runtime_stats *stats = &lane->runtime->stats;
        struct commit_stats *own = lane->for_money ? &stats->money : &stats->moves;
        histogram_add(&own->commit_ms, runtime_now_ms(lane->runtime) - lane->sent_ms);
        histogram_add(&own->batch_size, (int64_t)lane->in_flight);
        lane->unanswered_ms = NEVER_MS;
    }
    /* Without a lease we may have been replaced, and must announce nothing. Ask again later. */
    if (!ok || !lease_is_held(lane->runtime)) {
        put_batch_back(lane);
        lane->next_send_ms = runtime_now_ms(lane->runtime) + LANE_RETRY_MS;
        return;
    }

    for (size_t i = 0; i < lane->in_flight; i++) {
        struct pending *pending = (struct pending *)lane->batch[i];
        struct table *table = table_awaiting(lane, pending);
        if (table != NULL) {
            table_written(table);
        } else {
            free(pending);
        }
    }
    lane->in_flight = 0;
}

static void fill_batch(struct lane *lane)
{
    struct pending *next = TAILQ_FIRST(&lane->waiting);
    while (next != NULL && lane->in_flight < LANE_BATCH_MAX) {
        struct pending *pending = next;
        next = TAILQ_NEXT(pending, queue);
        TAILQ_REMOVE(&lane->waiting, pending, queue);
        if (table_awaiting(lane, pending) != NULL) {
            lane->batch[lane->in_flight++] = &pending->write;
        } else {
            free(pending);
        }
    }
}

static int64_t window_ms(const struct lane *lane)
{
    bool has_backlog = !TAILQ_EMPTY(&lane->waiting);
    return has_backlog ? 0
                       : min_ms(lane->runtime->options.commit_window_ms,
                                (int64_t)lane->in_flight * LANE_WINDOW_PER_WRITE_MS);
}

void lane_step(struct lane *lane)
{
    int64_t now_ms = runtime_now_ms(lane->runtime);
    if (now_ms < lane_next_wake_ms(lane)) {
        return;
    }
    fill_batch(lane);
    if (lane->in_flight == 0) {
        lane->unanswered_ms = NEVER_MS;
        return;
    }

    /* Counted from the send, so a quiet node never waits and a busy one fills its batches. */
    lane->next_send_ms = now_ms + window_ms(lane);
    lane->busy_until_ms = lane->in_flight > 1 ? lane->next_send_ms : LONG_AGO_MS;
    lane->sent_ms = now_ms;
    lane->unanswered_ms = min_ms(lane->unanswered_ms, now_ms);
    struct store *store = lane->runtime->options.store;
    (lane->for_money ? store->transact : store->append)(store, lane->batch, lane->in_flight,
                                                        on_written, lane);
}

int64_t lane_next_wake_ms(const struct lane *lane)
{
    return lane->in_flight > 0 || TAILQ_EMPTY(&lane->waiting) ? NEVER_MS : lane->next_send_ms;
}
