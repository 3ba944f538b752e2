/* A node's connections to PostgreSQL, one pool for each kind of work so that none waits for
 * another. */
#pragma once

#include <uv.h>

#include "ledger/pg/pool.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"

enum pool_kind {
    POOL_MOVES,
    POOL_MONEY,
    POOL_LEASE,
    POOL_RECORDS,
    POOL_TOKENS,
    POOL_READS,
    POOL_WRITES,
    POOL_JOBS,
    POOL_COUNT,
};

struct pools {
    struct log *log;
    void (*on_notify)(void *context, const char *payload); /* as pg_pool_options.on_notify */
    void *context;

    struct pg_pool *pool[POOL_COUNT];
    uint64_t quiet_until_ns;
    unsigned unlogged;
};

/* Set the first three fields first. */
void pools_open(struct pools *pools, uv_loop_t *loop, const struct settings *settings);

/* The pools are gone once the loop has run dry. */
void pools_close(struct pools *pools);
