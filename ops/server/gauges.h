/* The database's gauges, which are the same on every node. They are read in the background, so
 * that a scrape never waits for PostgreSQL. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "ledger/pg/pool.h"
#include "ops/server/prometheus.h"

enum {
    GAUGE_COUNT = 16,
    GAUGES_EVERY_MS = 15000,
    GAUGES_APART_MS = 1000, /* however often the node is scraped */
};

struct gauges {
    struct pg_pool *pool;
    uv_timer_t timer;
    bool reading;
    uint64_t asked_ms;

    bool fresh; /* the last read succeeded */
    int64_t values[GAUGE_COUNT];
    bool known[GAUGE_COUNT];
};

/* It must outlive the pool. */
void gauges_start(struct gauges *gauges, uv_loop_t *loop, struct pg_pool *pool);
void gauges_close(struct gauges *gauges);

/* Writes the last reading, and starts the next. A node whose read failed shows none, or its old
 * values would hide those of the other nodes from max(). */
void gauges_expose(struct gauges *gauges, struct prometheus *out);
