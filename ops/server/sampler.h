/* Stores what this node has done every few seconds, so that any node can chart them all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "ledger/pg/pool.h"
#include "lobby/runtime/stats.h"
#include "ops/server/loop_driver.h"

enum {
    /* ops_charts counts on two in each 10 s. */
    SAMPLER_EVERY_MS = 5000
};

/* The counters at one moment. A sample is the difference between two. */
struct sampler_mark {
    int64_t at_ms;
    int64_t cpu_ms;
    struct runtime_stats stats;
    struct histogram lag_ms;
};

struct sampler {
    const struct loop_driver *pump;
    struct pg_pool *pool;
    uv_timer_t timer;
    struct sampler_mark last;
    bool storing;
};

void sampler_start(struct sampler *sampler, uv_loop_t *loop, const struct loop_driver *pump,
                   struct pg_pool *pool);
void sampler_close(struct sampler *sampler);
