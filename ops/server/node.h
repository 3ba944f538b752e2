/* One node: the API, the runtime and their database connections, wired together on a loop. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "api/api.h"
#include "lobby/store/pg_store.h"
#include "ops/config/issuer_list.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"
#include "ops/server/ai_pool.h"
#include "ops/server/jobs.h"
#include "ops/server/loop_driver.h"
#include "ops/server/metrics.h"
#include "ops/server/overview_writer.h"
#include "ops/server/pools.h"
#include "ops/server/timeline_writer.h"
#include "ops/server/wallet_notifier.h"

enum {
    NODE_RANDOM_BATCH = 64,
};

struct node {
    const struct settings *settings;
    struct log *log;
    void (*on_step)(void *context); /* after each turn of the loop */
    void *context;

    struct pools pools;
    struct pg_store store;
    struct issuer_list issuers;
    struct api *api;
    struct runtime *runtime;
    struct keyring keys;
    struct loop_driver driver;
    struct ai_pool ai_pool;
    struct jobs jobs;
    struct timeline_writer timeline;
    struct wallet_notifier wallets;
    struct overview_writer *overview;
    struct metrics *metrics;
    uint64_t random[NODE_RANDOM_BATCH];
    int random_left;
};

/* Set the first four fields first. Whether or not it succeeds, run the loop dry and free it. */
bool node_start(struct node *node, uv_loop_t *loop, char error[NET_ERROR_BYTES]);

void node_close(struct node *node);
void node_free(struct node *node);
