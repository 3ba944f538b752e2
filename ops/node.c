#include "ops/node.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/rand.h>

#include "lobby/accounts/tokens.h"

static uint64_t draw_random(void *context)
{
    struct node *node = context;
    if (node->random_left == 0) {
        if (RAND_bytes((unsigned char *)node->random, sizeof node->random) != 1) {
            abort();
        }
        node->random_left = NODE_RANDOM_BATCH;
    }
    return node->random[--node->random_left];
}

static void log_report(void *context, const struct report *report)
{
    static const struct {
        enum log_level level;
        const char *message;
        const char *key;
        bool has_cause;
    } LINES[] = {
        [REPORT_REGISTERED] = {LOG_LEVEL_INFO, "holding a lease", "node", false},
        [REPORT_RETIRED] = {LOG_LEVEL_WARN, "lost the lease", "matches", false},
        [REPORT_ADOPTED] = {LOG_LEVEL_INFO, "adopted", "matches", false},
        [REPORT_INCIDENT_BEGAN] = {LOG_LEVEL_WARN, "incident began", "ago_ms", true},
        [REPORT_INCIDENT_ENDED] = {LOG_LEVEL_INFO, "incident ended", "lasted_ms", true},
        [REPORT_DAMAGED] = {LOG_LEVEL_ERROR, "a match does not replay", "match", false},
        [REPORT_REJECTED] = {LOG_LEVEL_ERROR, "the database refuses a write", "match", false},
    };
    const struct node *node = context;
    struct log_field fields[3] = {LOG_INT(LINES[report->kind].key, report->value)};
    if (LINES[report->kind].has_cause) {
        fields[1] = LOG_TEXT("cause", cause_name(report->cause));
    }
    log_write_fields(node->log, LINES[report->kind].level, LINES[report->kind].message, fields);
}

static void on_hint(void *context, const char *payload)
{
    struct node *node = context;
    struct hint hint;
    if (payload == NULL) {
        host_resurvey(node->host);
    } else if (pg_store_read_hint(payload, &hint)) {
        host_hint(node->host, hint.match_id, hint.version, hint.owner);
    }
    api_lobbies_changed(node->api);
}

/* The pool logs a failure, and the next offer makes up for it. */
static void on_swept(void *context, const struct pg_reply *reply)
{
    (void)context;
    (void)reply;
}

static void offer_to_sweep(uv_timer_t *timer)
{
    struct node *node = timer->data;
    if (host_is_ready(node->host)) {
        tokens_sweep((struct pg_call){node->pools.pool[POOL_WRITES], on_swept, NULL});
    }
}

static unsigned parse_formats(const char *list)
{
    unsigned formats = 0;
    char *names = strdupa(list);
    char *rest = NULL;
    for (char *name = strtok_r(names, ",", &rest); name != NULL;
         name = strtok_r(NULL, ",", &rest)) {
        enum format format = FORMAT_DUEL;
        formats |= format_parse(name, &format) ? 1U << format : 0;
    }
    return formats;
}

static struct policy policy_of(const struct settings *settings)
{
    return (struct policy){settings->stake_min, settings->stake_max};
}

static struct api_options api_options_of(const struct node *node, const struct settings *settings)
{
    return (struct api_options){
        .listen = settings->listen,
        .ops_listen = settings->ops_listen,
        .public_url = settings->public_url,
        .reads = node->pools.pool[POOL_READS],
        .writes = node->pools.pool[POOL_WRITES],
        .door = node->pools.pool[POOL_DOOR],
        .sandbox = settings->sandbox,
        .currency = settings->currency,
        .token_ttl_ms = settings->token_ttl_ms,
        .policy = policy_of(settings),
        .staked_formats = parse_formats(settings->staked_formats),
        .fee_bps = (int32_t)settings->fee_bps,
        .timing =
            {
                .turn_ms = (int32_t)settings->turn_ms,
                .reconnect_ms = (int32_t)settings->reconnect_ms,
                .ready_ms = (int32_t)settings->ready_ms,
                .rtt_max_ms = (int32_t)settings->rtt_max_ms,
                .silence_ms = (int32_t)settings->silence_ms,
                .return_ms = (int32_t)settings->return_ms,
                .outage_void_ms = (int32_t)settings->outage_void_ms,
            },
    };
}

static struct host_options host_options_of(struct node *node, const struct settings *settings)
{
    return (struct host_options){
        .store = &node->store.store,
        .audience = api_audience(node->api),
        .now_ms = pump_now_ms,
        .random = draw_random,
        .report = log_report,
        .context = node,
        .socket_url = api_socket_url(node->api),
        .policy = policy_of(settings),
        .lease_ms = settings->lease_ms,
        .commit_window_ms = settings->commit_window_ms,
        .database_silence_ms = settings->database_silence_ms,
        .stall_ms = settings->stall_ms,
        .crowd_min = settings->crowd_min,
    };
}

bool node_start(struct node *node, uv_loop_t *loop, const struct settings *settings,
                char error[NET_ERROR_BYTES])
{
    node->pools = (struct pools){.log = node->log, .on_hint = on_hint, .context = node};
    pools_open(&node->pools, loop, settings);
    struct pg_pool *const *pool = node->pools.pool;
    pg_store_init(&node->store, (struct pg_store_pools){pool[POOL_MOVES], pool[POOL_MONEY],
                                                        pool[POOL_LEASE], pool[POOL_RECORDS]});

    struct api_options api_options = api_options_of(node, settings);
    node->api = api_new(loop, &api_options, error);
    if (node->api == NULL) {
        pools_close(&node->pools);
        return false;
    }
    struct host_options host_options = host_options_of(node, settings);
    node->host = host_new(&host_options);
    api_set_host(node->api, node->host);

    node->pump =
        (struct pump){.host = node->host, .on_step = node->on_step, .context = node->context};
    pump_start(&node->pump, loop);
    uv_timer_init(loop, &node->sweep);
    node->sweep.data = node;
    uv_timer_start(&node->sweep, offer_to_sweep, NODE_SWEEP_EVERY_MS, NODE_SWEEP_EVERY_MS);
    return true;
}

void node_close(struct node *node)
{
    /* The pump first: a host that no longer steps decides nothing about the sockets we close. */
    pump_close(&node->pump);
    uv_close((uv_handle_t *)&node->sweep, NULL);
    api_close(node->api);
    pools_close(&node->pools);
}

void node_free(struct node *node)
{
    if (node->api != NULL) {
        host_free(node->host);
        api_free(node->api);
    }
}
