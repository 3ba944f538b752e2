/* Offers to run the background jobs of migrations/functions/jobs.sql. Each is a statement of its
 * own, so one that fails or times out stops no other. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"

enum {
    JOBS_OFFER_EVERY_MS = 1000,
    JOBS_NAME_SIZE = 64,
};

struct jobs {
    struct pg_pool *pool;
    const struct runtime *runtime;
    const struct settings *settings;
    struct log *log;

    uv_timer_t timer;
    bool busy;
    char last[JOBS_NAME_SIZE]; /* a round takes the due jobs in the order of their names */
};

/* Set the first four fields first. */
void jobs_start(struct jobs *jobs, uv_loop_t *loop);

void jobs_close(struct jobs *jobs);
