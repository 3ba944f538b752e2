#include "ops/server/pools.h"

#include "lobby/store/pg_store.h"

enum {
    QUEUE_MAX = 20000,
    /* Well past the silence that pauses play, so that a slow commit is seldom sent twice. */
    ANSWER_EXTRA_MS = 3000,
};

/* An outage fails every retry of every pool; one line a second says as much. */
#define ERROR_QUIET_NS UINT64_C(1000000000)

static const struct {
    const char *name;
    unsigned connections;
} POOLS[POOL_COUNT] = {
    [POOL_MOVES] = {"moves", 1},     [POOL_MONEY] = {"money", 1},   [POOL_LEASE] = {"lease", 1},
    [POOL_RECORDS] = {"records", 1}, [POOL_TOKENS] = {"tokens", 1}, [POOL_READS] = {"reads", 3},
    [POOL_WRITES] = {"writes", 4},   [POOL_JOBS] = {"jobs", 1},
};

static void on_notify(void *context, const char *payload)
{
    struct pools *pools = context;
    pools->on_notify(pools->context, payload);
}

static void on_error(void *context, const char *pool_name, const char *message)
{
    struct pools *pools = context;
    uint64_t now_ns = uv_hrtime();
    if (now_ns < pools->quiet_until_ns) {
        pools->unlogged++;
        return;
    }
    log_write(pools->log, LOG_LEVEL_WARN, "database trouble", LOG_TEXT("pool", pool_name),
              LOG_TEXT("error", message), LOG_INT("unlogged", pools->unlogged));
    pools->quiet_until_ns = now_ns + ERROR_QUIET_NS;
    pools->unlogged = 0;
}

void pools_open(struct pools *pools, uv_loop_t *loop, const struct settings *settings)
{
    for (int kind = 0; kind < POOL_COUNT; kind++) {
        struct pg_pool_options options = {
            .url = settings->database_url,
            .name = POOLS[kind].name,
            .connections = POOLS[kind].connections,
            .queue_max = QUEUE_MAX,
            .wait_ms = (uint64_t)settings->database_silence_ms,
            .answer_ms = (uint64_t)settings->database_silence_ms + ANSWER_EXTRA_MS,
            .real_money = !settings->sandbox,
            .channel = kind == POOL_RECORDS ? PG_STORE_CHANNEL : NULL,
            .on_notify = on_notify,
            .on_error = on_error,
            .context = pools,
        };
        pools->pool[kind] = pg_pool_open(loop, &options);
    }
}

static void on_closed(void *context)
{
    struct pg_pool **pool = context;
    *pool = NULL;
}

void pools_close(struct pools *pools)
{
    for (int kind = 0; kind < POOL_COUNT; kind++) {
        pg_pool_close(pools->pool[kind], on_closed, &pools->pool[kind]);
    }
}
