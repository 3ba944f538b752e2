/* The background work that every node offers to do: the jobs of migrations/functions/jobs.sql, and
 * sealing. Each job is a statement of its own, so one that fails or times out stops no other. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "ledger/pg/pool.h"
#include "lobby/audit/sealer.h"
#include "lobby/runtime/runtime.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"

enum {
    JOBS_NAME_SIZE = 64
};

struct jobs {
    struct pg_pool *pool;
    const struct runtime *runtime;
    const struct settings *settings;
    const struct keyring *keys; /* without a signing key, it logs so and seals nothing */
    struct log *log;

    uv_timer_t timer;
    bool busy;
    char last[JOBS_NAME_SIZE]; /* a round takes the due jobs in the order of their names */

    struct sealer sealer; /* has a connection of its own */
    uv_timer_t seal_timer;
    uint64_t quiet_until_ns;
};

/* Set the first five fields first. */
void jobs_start(struct jobs *jobs, uv_loop_t *loop);

void jobs_close(struct jobs *jobs);
