/* What GET /metrics shows. */
#pragma once

#include <uv.h>

#include "api/api.h"
#include "api/net/buffer.h"
#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"
#include "ops/server/ai_pool.h"

struct metrics_sources {
    const struct settings *settings;
    struct log *log;
    const struct runtime *runtime;
    const struct api *api;
    const struct ai_pool *ai_pool;
    const struct histogram *lag_ms; /* the loop's */
    struct pg_pool *pool;           /* for the cluster's gauges */
};

struct metrics;

struct metrics *metrics_start(uv_loop_t *loop, const struct metrics_sources *sources);
void metrics_write(struct metrics *metrics, struct buffer *text);

/* Free it once the loop has run dry. */
void metrics_close(struct metrics *metrics);
void metrics_free(struct metrics *metrics);
