#include "ops/server/node.h"

#include <assert.h>
#include <string.h>
#include <time.h>

#include "api/json/ids.h"
#include "lobby/accounts/tokens.h"
#include "ops/server/metrics.h"
#include "ops/server/node_log.h"
#include "ops/server/node_options.h"
#include "ops/server/version.h"

static uint64_t draw_random(void *context)
{
    struct node *node = context;
    if (node->random_left == 0) {
        random_fill(node->random, sizeof node->random);
        node->random_left = NODE_RANDOM_BATCH;
    }
    return node->random[--node->random_left];
}

static void take_note(void *context, const struct note *note)
{
    struct node *node = context;
    timeline_buffer_add(&node->scribe.notebook, note);
}

static void on_report(void *context, const struct report *report)
{
    struct node *node = context;
    node_log_report(node, report);
    incident_writer_note(&node->incidents, report);
}

static void think(void *context, const struct ai_request *ai_request)
{
    struct node *node = context;
    ai_pool_ask(&node->thinking, ai_request, draw_random(node));
}

static void on_thought(void *context, int64_t match_id, uint32_t seq, struct move move)
{
    struct node *node = context;
    runtime_ai_reply(node->runtime, match_id, seq, move);
}

static void on_hint(void *context, const char *payload)
{
    struct node *node = context;
    struct hint hint;
    if (payload == NULL) {
        runtime_resync(node->runtime);
    } else if (pg_store_read_hint(payload, &hint)) {
        runtime_lobby_changed(node->runtime, hint.match_id, hint.version, hint.owner);
    }
    api_notified(node->api, payload);
}

static void log_issuer_trouble(void *context, const char *issuer, const char *message)
{
    const struct node *node = context;
    log_write(node->log, LOG_LEVEL_WARN, "cannot get an issuer's keys", LOG_TEXT("issuer", issuer),
              LOG_TEXT("error", message));
}

static void log_order_trouble(void *context, int64_t withdrawal_id, const char *message)
{
    const struct node *node = context;
    char id[ID_TEXT_SIZE];
    log_write(node->log, LOG_LEVEL_WARN, "an order did not reach the provider",
              LOG_TEXT("withdrawal", id_format(ID_WITHDRAWAL, withdrawal_id, id)),
              LOG_TEXT("error", message));
}

static void log_report_trouble(void *context, const char *message)
{
    const struct node *node = context;
    log_write(node->log, LOG_LEVEL_WARN, "a report, export or close failed",
              LOG_TEXT("error", message));
}

static void log_refused_event(void *context, const char *type, const char *subject,
                              const char *code)
{
    const struct node *node = context;
    log_write(node->log, LOG_LEVEL_WARN, "a payment event was refused", LOG_TEXT("type", type),
              LOG_TEXT("subject", subject), LOG_TEXT("code", code));
}

static void write_metrics(void *context, struct buffer *text)
{
    metrics_write(context, text);
}

static struct api *start_api(struct node *node, uv_loop_t *loop, char error[NET_ERROR_BYTES])
{
    const struct settings *settings = node->settings;
    bool parsed =
        issuer_list_parse(&node->issuers, settings->oidc_issuers, settings->google_client_ids);
    assert(parsed);

    struct api_options options = node_api_options(settings);
    options.reads = node->pools.pool[POOL_READS];
    options.writes = node->pools.pool[POOL_WRITES];
    options.tokens = node->pools.pool[POOL_TOKENS];
    options.keys = &node->sealing.keys;
    options.database_url = settings->database_url;
    options.on_report_trouble = log_report_trouble;
    options.issuers = node->issuers.configs;
    options.issuer_count = node->issuers.count;
    options.on_issuer_trouble = log_issuer_trouble;
    options.on_order_trouble = log_order_trouble;
    options.on_event_refused = log_refused_event;
    options.on_reply = node_log_answer;
    options.write_metrics = write_metrics;
    options.context = node;
    return api_new(loop, &options, error);
}

static struct runtime *start_runtime(struct node *node)
{
    struct runtime_options options = node_runtime_options(node->settings);
    options.store = &node->store.store;
    options.transport = api_transport(node->api);
    options.socket_url = api_socket_url(node->api);
    options.now_ms = loop_driver_now_ms;
    options.random = draw_random;
    options.on_note = take_note;
    options.report = on_report;
    options.on_event = node_log_event;
    options.request_ai_move = think;
    options.context = node;
    return runtime_new(&options);
}

static void start_thinking(struct node *node, uv_loop_t *loop)
{
    node->thinking = (struct ai_pool){.threads = (int)node->settings->computer_threads,
                                      .think_ms = node->settings->computer_ms,
                                      .on_answer = on_thought,
                                      .context = node};
    int refusal = ai_pool_start(&node->thinking, loop);
    if (refusal != 0) {
        log_write(node->log, LOG_LEVEL_WARN, "cannot lower the priority of the computer's threads",
                  LOG_TEXT("error", strerror(refusal)));
    }
}

bool node_start(struct node *node, uv_loop_t *loop, char error[NET_ERROR_BYTES])
{
    if (!sealing_load_keys(&node->sealing, node->settings, error)) {
        return false;
    }
    node->started_unix_ms = (int64_t)time(NULL) * 1000;
    node->pools = (struct pools){.log = node->log, .on_hint = on_hint, .context = node};
    pools_open(&node->pools, loop, node->settings);
    struct pg_pool *const *pool = node->pools.pool;
    pg_store_init(&node->store,
                  (struct pg_store_pools){pool[POOL_MOVES], pool[POOL_MONEY], pool[POOL_LEASE],
                                          pool[POOL_RECORDS]},
                  barricade_version, barricade_commit);

    node->api = start_api(node, loop, error);
    if (node->api == NULL) {
        pools_close(&node->pools);
        return false;
    }
    start_thinking(node, loop);
    node->runtime = start_runtime(node);
    api_set_runtime(node->api, node->runtime);

    node->pump = (struct loop_driver){.runtime = node->runtime,
                                      .api = node->api,
                                      .pools = &node->pools,
                                      .on_step = node->on_step,
                                      .context = node->context};
    loop_driver_start(&node->pump, loop);
    sampler_start(&node->sampler, loop, &node->pump, pool[POOL_WRITES]);
    incident_writer_open(&node->incidents, loop, node->runtime, pool[POOL_WRITES]);
    gauges_start(&node->gauges, loop, pool[POOL_WRITES]);
    sealing_start(&node->sealing, loop, node->settings, node->log);
    timeline_writer_start(&node->scribe, loop, node->settings->database_url, node->log);
    node->jobs = (struct jobs){.pool = pool[POOL_JOBS],
                               .runtime = node->runtime,
                               .settings = node->settings,
                               .log = node->log};
    jobs_start(&node->jobs, loop);
    return true;
}

void node_close(struct node *node)
{
    /* The pump first: a runtime that no longer steps decides nothing about the sockets we close. */
    loop_driver_close(&node->pump);
    ai_pool_close(&node->thinking);
    jobs_close(&node->jobs);
    sampler_close(&node->sampler);
    incident_writer_close(&node->incidents);
    gauges_close(&node->gauges);
    sealing_close(&node->sealing);
    timeline_writer_close(&node->scribe);
    api_close(node->api);
    pools_close(&node->pools);
}

void node_free(struct node *node)
{
    if (node->api != NULL) {
        runtime_free(node->runtime);
        api_free(node->api);
    }
    ai_pool_free(&node->thinking);
    issuer_list_free(&node->issuers);
    sealing_free(&node->sealing);
    timeline_writer_free(&node->scribe);
}
