/* Reviews games for their players, and looks at staked wins for an engine's help. It takes its work
 * from the database, so any number of nodes share it:
 *
 *     claim a batch -> search it on an idle thread -> store it -> claim the next ...
 *
 * A batch that fails at any step is dropped, and is claimed again once its claim has run out. */
#pragma once

#include <uv.h>

#include "api/jobs/pacer.h"
#include "api/rest/request.h"
#include "lobby/runtime/runtime.h"

enum {
    ANALYST_WAITERS_MAX = 256
};

struct analyst_waiter {
    struct rest_request *request;
    void (*look_again)(struct rest_request *request);
};

/* Fill in the first two fields and zero the rest. */
struct analyst {
    struct pg_pool *pool;
    const struct runtime *runtime;

    struct pacer pacer;
    struct ai *ai;
    struct analysis_batch *batch; /* the thread's, until it has ended */
    uv_timer_t poll_timer;
    uv_timer_t waiters_timer;
    int waiter_count;
    struct analyst_waiter waiters[ANALYST_WAITERS_MAX];
};

void analyst_init(struct analyst *analyst, uv_loop_t *loop);

/* For a request whose review is not there yet. `look_again` follows soon, since any node may be
 * making it. False if too many wait. */
bool analyst_await(struct analyst *analyst, struct analyst_waiter waiter);

void analyst_close(struct analyst *analyst);
void analyst_free(struct analyst *analyst);
