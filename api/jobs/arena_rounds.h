/* Offers to run the arenas' rounds: on every tick while one is under way, and otherwise only when
 * the next is due to start. A round is one transaction, so any node may run it, or die in it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"

enum {
    /* In case a notification was lost. */
    ARENA_REST_MAX_MS = 60 * 1000
};

/* Starts zeroed, and must outlive the pool's replies. */
struct arena_rounds {
    int64_t asked_ms;
    int64_t due_ms;
    bool busy;
    bool woken; /* since the last offer began */
};

void arena_rounds_tick(struct arena_rounds *rounds, struct pg_pool *pool, int64_t now_ms);

/* An arena may have been scheduled. */
void arena_rounds_wake(struct arena_rounds *rounds);
