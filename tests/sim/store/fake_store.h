/* One node's connections to the database: a `struct store` whose calls take time, and can fail in
 * each way that store.h allows. */
#pragma once

#include <stdint.h>

#include "lobby/runtime/store.h"

struct node;
struct task;
struct world;

/* As in pg_store.h. */
enum pool {
    POOL_MOVES,
    POOL_MONEY,
    POOL_LEASE,
    POOL_RECORDS,
    POOL_COUNT,
};

enum {
    POOLS_ALL = (1 << POOL_COUNT) - 1,
    FAKE_STORE_ANSWER_MS = 3000,   /* after which a hung call is given up */
    FAKE_STORE_LATE_MAX_MS = 12000 /* longer than any lease */
};

/* Where several overlap, the first counts. */
enum pool_fault {
    POOL_FAULT_DOWN,       /* calls fail, and do nothing */
    POOL_FAULT_HUNG,       /* they wait for its end; those given up meanwhile may land then */
    POOL_FAULT_REPLY_LOST, /* they commit, and fail */
    POOL_FAULT_LATE,  /* they fail, and land at its end, appends with the epoch of their time */
    POOL_FAULT_FLAKY, /* each call works, fails, loses its reply, or fails and lands later */
    POOL_FAULT_COUNT,
};

struct fake_store {
    struct store store;
    struct world *world;
    struct node *node; /* NULL for a bare store, which nothing checks */
    int64_t fault_until_ms[POOL_COUNT][POOL_FAULT_COUNT];
    /* Each pool's latest write that is to land late. It picks the worst moment, just after an
     * adoption, if one comes first. */
    struct task *late_writes[POOL_COUNT];
    struct task *mid_commit; /* if set, it runs between the next write and that write's answer */
};

void fake_store_init(struct fake_store *fake_store, struct world *world, struct node *node);

/* POOL_FAULT_COUNT if the pool is well. */
enum pool_fault fake_store_fault(const struct fake_store *fake_store, enum pool pool);
