#include "api/jobs/puzzle_supply.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "api/jobs/idle_thread.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "engine/puzzles/maker.h"
#include "engine/puzzles/solver.h"
#include "lobby/puzzles/stock.h"

enum {
    PUZZLE_BATCH_MAX = 16
};

/* A few puzzles, made on an idle thread. The loop polls for its end, and so never waits for it. */
struct puzzle_batch {
    pthread_t thread;
    atomic_bool stop;
    /* The thread's, until it has ended. */
    struct puzzle_solver *solver;
    struct stock_shortage shortage;
    int count;
    struct stock_item items[PUZZLE_BATCH_MAX];
};

enum {
    GAMES_MAX = 5000,
    /* Someone may be waiting for what it has by then. */
    DELIVER_AFTER_NS = 250 * 1000 * 1000,
};

static void puzzle_batch_free(struct puzzle_batch *batch)
{
    free(batch->solver);
    free(batch);
}

static bool is_done(const struct puzzle_batch *batch, uint64_t began_ns)
{
    return batch->stop || batch->count == PUZZLE_BATCH_MAX || stock_is_full(&batch->shortage) ||
           (batch->count > 0 && uv_hrtime() - began_ns > DELIVER_AFTER_NS);
}

static void *run(void *argument)
{
    struct puzzle_batch *batch = argument;
    uint64_t began_ns = uv_hrtime();
    for (int games = 0; games < GAMES_MAX && !is_done(batch, began_ns); games++) {
        /* Each seed is new and is never kept, so no puzzle tells anything of another. */
        struct stock_item *item = &batch->items[batch->count];
        if (puzzle_make(batch->solver, random_number(), &item->puzzle)) {
            item->shelf = stock_place(&batch->shortage, item->puzzle.grade);
            batch->count += item->shelf != SHELF_NONE;
        }
    }
    return NULL;
}

static struct puzzle_batch *puzzle_batch_start(struct stock_shortage shortage)
{
    struct puzzle_batch *batch = memory_zeroed(1, sizeof *batch);
    batch->solver = puzzle_solver_new(&batch->stop);
    batch->shortage = shortage;
    /* No puzzles at all, rather than puzzles at the priority of a match. */
    if (idle_thread_start(&batch->thread, "puzzles", run, batch) != 0) {
        batch->stop = true;
    }
    return batch;
}

/* Once this has been true, read the items and free the batch. */
static bool puzzle_batch_has_ended(struct puzzle_batch *batch)
{
    return pthread_tryjoin_np(batch->thread, NULL) == 0;
}

/* For shutting down: stops the thread, and waits for it. */
static void puzzle_batch_abandon(struct puzzle_batch *batch)
{
    batch->stop = true;
    idle_thread_join(batch->thread);
}

enum {
    POLL_MS = 50,
    WAIT_MAX_MS = 10000,
};

static void reject(struct rest_request *request)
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
        fall_asleep(supply, reject);
        return;
    }
    struct stock_shortage shortage = stock_read_shortage(reply->rows);
    if (stock_is_full(&shortage)) {
        fall_asleep(supply, request_begin);
        return;
    }
    supply->batch = puzzle_batch_start(shortage);
    release_waiters(supply, UINT64_MAX, request_begin);
}

static void on_poll(uv_timer_t *timer)
{
    struct puzzle_supply *supply = timer->data;
    struct puzzle_batch *batch = supply->batch;
    release_waiters(supply, uv_now(timer->loop), reject);
    if (batch == NULL || !puzzle_batch_has_ended(batch)) {
        return;
    }
    supply->batch = NULL;
    if (batch->count > 0) {
        stock_add((struct pg_call){supply->pool, on_stocked, supply, PG_NODE}, batch->items,
                  batch->count);
    } else {
        fall_asleep(supply, reject);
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
        reject(request);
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
    fall_asleep(supply, reject);
    uv_close((uv_handle_t *)&supply->timer, NULL);
}

void puzzle_supply_free(struct puzzle_supply *supply)
{
    if (supply->batch != NULL) {
        puzzle_batch_abandon(supply->batch);
        puzzle_batch_free(supply->batch);
    }
}
