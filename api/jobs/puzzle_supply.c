#include "api/jobs/puzzle_supply.h"

#include <string.h>

#include "api/jobs/puzzle_batch.h"

enum {
    POLL_MS = 50,
    WAIT_MAX_MS = 10000,
};

static void turn_away(struct rest_request *request)
{
    struct problem problem;
    problem_set(&problem, PROBLEM_BUSY, "More puzzles are being made. Try again shortly.");
    request_reject(request, problem);
}

/* Hands those whose wait ends by `until_ms` to `release`, which may add waiters. */
static void release_waiters(struct puzzle_supply *supply, uint64_t until_ms,
                            void (*release)(struct rest_request *request))
{
    struct rest_request *released[PUZZLE_WAITERS_MAX];
    int count = 0;
    for (; count < supply->waiter_count && supply->waiters[count].until_ms <= until_ms; count++) {
        released[count] = supply->waiters[count].request;
    }
    supply->waiter_count -= count;
    memmove(supply->waiters, supply->waiters + count,
            (size_t)supply->waiter_count * sizeof *supply->waiters);
    for (int i = 0; i < count; i++) {
        release(released[i]);
    }
}

static void fall_asleep(struct puzzle_supply *supply, void (*release)(struct rest_request *request))
{
    supply->awake = false;
    uv_timer_stop(&supply->timer);
    release_waiters(supply, UINT64_MAX, release);
}

static void on_stocked(void *context, const struct pg_reply *reply)
{
    struct puzzle_supply *supply = context;
    if (supply->closed) {
        return;
    }
    if (reply->status != PG_OK) {
        fall_asleep(supply, turn_away);
        return;
    }
    struct stock_lack lack = stock_read_lack(reply->rows);
    if (stock_is_full(&lack)) {
        fall_asleep(supply, request_begin);
        return;
    }
    supply->batch = puzzle_batch_start(lack);
    if (supply->batch == NULL) {
        fall_asleep(supply, turn_away);
    } else {
        release_waiters(supply, UINT64_MAX, request_begin);
    }
}

static void on_poll(uv_timer_t *timer)
{
    struct puzzle_supply *supply = timer->data;
    struct puzzle_batch *batch = supply->batch;
    release_waiters(supply, uv_now(timer->loop), turn_away);
    if (batch == NULL || !puzzle_batch_has_ended(batch)) {
        return;
    }
    supply->batch = NULL;
    if (batch->count > 0) {
        stock_add((struct pg_call){supply->pool, on_stocked, supply, PG_NODE}, batch->items,
                  batch->count);
    } else {
        fall_asleep(supply, turn_away);
    }
    puzzle_batch_free(batch);
}

void puzzle_supply_init(struct puzzle_supply *supply, uv_loop_t *loop, struct pg_pool *pool)
{
    supply->pool = pool;
    uv_timer_init(loop, &supply->timer);
    supply->timer.data = supply;
}

void puzzle_supply_wake(struct puzzle_supply *supply)
{
    if (!supply->awake && !supply->closed) {
        supply->awake = true;
        uv_timer_start(&supply->timer, on_poll, POLL_MS, POLL_MS);
        stock_add((struct pg_call){supply->pool, on_stocked, supply, PG_NODE}, NULL, 0);
    }
}

void puzzle_supply_await(struct puzzle_supply *supply, struct rest_request *request)
{
    if (supply->closed || supply->waiter_count == PUZZLE_WAITERS_MAX) {
        turn_away(request);
        return;
    }
    supply->waiters[supply->waiter_count++] =
        (struct puzzle_waiter){request, uv_now(supply->timer.loop) + WAIT_MAX_MS};
    puzzle_supply_wake(supply);
}

void puzzle_supply_close(struct puzzle_supply *supply)
{
    supply->closed = true;
    if (supply->batch != NULL) {
        supply->batch->stop = true;
    }
    fall_asleep(supply, turn_away);
    uv_close((uv_handle_t *)&supply->timer, NULL);
}

void puzzle_supply_free(struct puzzle_supply *supply)
{
    if (supply->batch != NULL) {
        puzzle_batch_abandon(supply->batch);
        puzzle_batch_free(supply->batch);
    }
}
