/* One node's connections to the tables: a `struct store` whose calls take time, and can fail in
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
    WIRE_ANSWER_MS = 3000,   /* after which a hung call is given up */
    WIRE_LATE_MAX_MS = 12000 /* longer than any lease */
};

/* Where several overlap, the first counts. */
enum ailment {
    AILMENT_DOWN,       /* calls fail, and do nothing */
    AILMENT_HUNG,       /* they wait for its end; those given up meanwhile may land then */
    AILMENT_REPLY_LOST, /* they commit, and fail */
    AILMENT_LATE,       /* they fail, and land at its end, appends with the epoch of their time */
    AILMENT_FLAKY,      /* each call works, fails, loses its reply, or fails and lands later */
    AILMENT_COUNT,
};

struct wire {
    struct store store;
    struct world *world;
    struct node *node; /* NULL for a bare store, which nothing checks */
    int64_t ailing_until_ms[POOL_COUNT][AILMENT_COUNT];
    /* Each pool's latest write that is to land late. It picks the worst moment, just after an
     * adoption, if one comes first. */
    struct task *stragglers[POOL_COUNT];
    struct task *ambush; /* if set, it runs between the next write and that write's answer */
};

void wire_init(struct wire *wire, struct world *world, struct node *node);

/* AILMENT_COUNT if the pool is well. */
enum ailment wire_ailment(const struct wire *wire, enum pool pool);
