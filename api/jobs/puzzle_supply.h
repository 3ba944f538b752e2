/* Keeps the shelves of puzzles full. It sleeps until a puzzle is taken or missed, and then goes
 * round until nothing lacks:
 *
 *     ask what lacks -> make a batch -> store it, which tells what lacks -> ...
 *
 * After a failure it sleeps again, and the next request wakes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/rest/request.h"

enum {
    PUZZLE_WAITERS_MAX = 256
};

struct puzzle_supply {
    struct pg_pool *pool;
    uv_timer_t timer; /* runs only while it is awake */
    bool awake;
    bool closed;
    struct puzzle_batch *batch;
    int waiter_count;
    struct puzzle_waiter {
        struct rest_request *request;
        uint64_t until_ms;
    } waiters[PUZZLE_WAITERS_MAX];
};

void puzzle_supply_init(struct puzzle_supply *supply, uv_loop_t *loop, struct pg_pool *pool);

void puzzle_supply_wake(struct puzzle_supply *supply);

/* For a request that found no puzzle. Its handler runs again after the next delivery, unless that
 * is too long in coming. */
void puzzle_supply_await(struct puzzle_supply *supply, struct rest_request *request);

void puzzle_supply_close(struct puzzle_supply *supply);
void puzzle_supply_free(struct puzzle_supply *supply);
