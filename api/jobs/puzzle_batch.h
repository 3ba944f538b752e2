/* Makes a few puzzles on a thread that runs only when a core has nothing else to do.
 *
 * The thread takes no lock and allocates nothing, and the loop polls for its end. So however long
 * it is starved, the loop never waits for it. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "engine/puzzles/solver.h"
#include "lobby/puzzles/stock.h"

enum {
    PUZZLE_BATCH_MAX = 16
};

struct puzzle_batch {
    pthread_t thread;
    atomic_bool stop;
    /* The thread's, until it has ended. */
    struct puzzle_solver *solver;
    struct stock_lack lack;
    int count;
    struct stock_item items[PUZZLE_BATCH_MAX];
};

/* NULL if no thread could be had. */
struct puzzle_batch *puzzle_batch_start(struct stock_lack lack);

/* Once this has been true, read the items and free the batch. */
bool puzzle_batch_has_ended(struct puzzle_batch *batch);

/* For shutting down: stops the thread, and waits for it. */
void puzzle_batch_abandon(struct puzzle_batch *batch);

void puzzle_batch_free(struct puzzle_batch *batch);
