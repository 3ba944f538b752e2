#include "api/jobs/puzzle_batch.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include <uv.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "engine/puzzles/maker.h"

enum {
    GAMES_MAX = 5000,
    /* Someone may be waiting for what it has by then. */
    DELIVER_AFTER_NS = 250 * 1000 * 1000,
};

static bool is_done(const struct puzzle_batch *batch, uint64_t began_ns)
{
    return batch->stop || batch->count == PUZZLE_BATCH_MAX || stock_is_full(&batch->lack) ||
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
            item->shelf = stock_place(&batch->lack, item->puzzle.grade);
            batch->count += item->shelf != SHELF_NONE;
        }
    }
    return NULL;
}

struct puzzle_batch *puzzle_batch_start(struct stock_lack lack)
{
    struct puzzle_batch *batch = memory_zeroed(1, sizeof *batch);
    batch->solver = puzzle_solver_new(&batch->stop);
    batch->lack = lack;

    /* It inherits a full mask, so that no signal waits for it to be scheduled. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&batch->thread, NULL, run, batch) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!started) {
        puzzle_batch_free(batch);
        return NULL;
    }
    (void)pthread_setname_np(batch->thread, "puzzles");
    /* No puzzles at all, rather than puzzles at the priority of a match. */
    batch->stop = pthread_setschedparam(batch->thread, SCHED_IDLE, &(struct sched_param){0}) != 0;
    return batch;
}

bool puzzle_batch_has_ended(struct puzzle_batch *batch)
{
    return pthread_tryjoin_np(batch->thread, NULL) == 0;
}

void puzzle_batch_abandon(struct puzzle_batch *batch)
{
    batch->stop = true;
    pthread_join(batch->thread, NULL);
}

void puzzle_batch_free(struct puzzle_batch *batch)
{
    free(batch->solver);
    free(batch);
}
