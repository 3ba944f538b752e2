#include "ops/server/node.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/net/clock.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "engine/base/public_id.h"
#include "ledger/money/amount.h"
#include "ops/server/node_log.h"
#include "ops/server/version.h"

/* Settings, which have been checked, as the options of the layers. */

static unsigned staked_formats_of(const struct settings *settings)
{
    unsigned formats = 0;
    char *names = memory_copy_text(settings->staked_formats);
    for (char *rest = names; rest != NULL;) {
        enum format format = FORMAT_DUEL;
        if (format_parse(strsep(&rest, ","), &format)) {
            formats |= 1U << format;
        }
    }
    free(names);
    return formats;
}

static struct policy policy_of(const struct settings *settings)
{
    struct policy policy = {
        .stake_min = settings->stake_min,
        .stake_max = settings->stake_max,
        .decimals = currency_decimals(settings->currency),
        .needs_location = settings->location_header != NULL,
        .min_age = (int)settings->min_age,
        .pair_cap = settings->sandbox ? 0 : (int)settings->pair_cap,
    };
    bool parsed = regions_parse(settings->regions, &policy.regions);
    assert(parsed);
    policy.anywhere = settings->sandbox && policy.regions.count == 0;
    (void)snprintf(policy.terms_version, sizeof policy.terms_version, "%s",
                   settings->terms_version);
    return policy;
}

static struct timing timing_of(const struct settings *settings)
{
    return (struct timing){
        .turn_ms = (int32_t)settings->turn_ms,
        .reconnect_ms = (int32_t)settings->reconnect_ms,
        .ready_ms = (int32_t)settings->ready_ms,
        .rtt_max_ms = (int32_t)settings->rtt_max_ms,
        .silence_ms = (int32_t)settings->silence_ms,
        .return_ms = (int32_t)settings->return_ms,
        .outage_void_ms = (int32_t)settings->outage_void_ms,
    };
}

/* Leaves the pools, the issuers and the callbacks to the caller. */
static struct api_options api_options_of(const struct settings *settings)
{
    struct api_options options = {
        .listen = settings->listen,
        .ops_listen = settings->ops_listen,
        .public_url = settings->public_url,
        .tls_cert = settings->tls_cert,
        .tls_key = settings->tls_key,
        .proxies = {.location_header = settings->location_header, .origins = settings->origins},
        .net_limits.connections = (size_t)settings->max_connections,
        .net_limits.request_ms = (uint32_t)settings->request_ms,
        .commit_window_ms = settings->commit_window_ms,
        .auth_ms = settings->request_ms,
        .address_rate = settings->rate_limits ? settings->address_rate : 0,
        .account_rate = settings->rate_limits ? settings->account_rate : 0,
        .message_rate = settings->rate_limits ? settings->message_rate : 0,
        .payouts_url = settings->payouts_url,
        .payout_timing = {settings->payouts_timeout_ms, settings->payouts_retry_ms},
        .review = {settings->large_withdrawal, settings->recent_days},
        .sandbox = settings->sandbox,
        .terms_url = settings->terms_url,
        .support_url = settings->support_url,
        .deposit_url = settings->deposit_url,
        .verify_url = settings->verify_url,
        .currency = settings->currency,
        .token_ttl_ms = settings->token_ttl_ms,
        .policy = policy_of(settings),
        .staked_formats = staked_formats_of(settings),
        .fee_bps = (int32_t)settings->fee_bps,
        .timing = timing_of(settings),
    };
    bool parsed = cidr_parse(settings->trusted_proxies, &options.proxies.trusted_proxies) &&
                  (settings->identity_secret == NULL ||
                   webhook_secret_parse(settings->identity_secret, &options.identity_secret)) &&
                  (settings->payments_secret == NULL ||
                   webhook_secret_parse(settings->payments_secret, &options.payments_secret)) &&
                  (settings->payouts_secret == NULL ||
                   webhook_secret_parse(settings->payouts_secret, &options.payouts_secret));
    assert(parsed);
    return options;
}

/* What the parts report, passed on to the others or to the log. */

static int64_t now_ms(void *context)
{
    (void)context;
    return api_now_ms();
}

static uint64_t draw_random(void *context)
{
    struct node *node = context;
    if (node->random_left == 0) {
        random_fill(node->random, sizeof node->random);
        node->random_left = NODE_RANDOM_BATCH;
    }
    return node->random[--node->random_left];
}

static void on_note(void *context, const struct note *note)
{
    struct node *node = context;
    timeline_buffer_add(&node->timeline.buffer, note);
}

static void on_report(void *context, const struct report *report)
{
    struct node *node = context;
    node_log_report(node->log, report);
    overview_writer_report(node->overview, report);
}

static void on_event(void *context, const struct match *match, const struct event *event)
{
    struct node *node = context;
    node_log_event(node->log, match, event);
    wallet_notifier_add(&node->wallets, match, event);
}

static void on_reply(void *context, const struct sent_reply *reply)
{
    const struct node *node = context;
    node_log_reply(node->log, reply);
}

static void request_ai_move(void *context, const struct ai_request *ai_request)
{
    struct node *node = context;
    ai_pool_ask(&node->ai_pool, ai_request, draw_random(node));
}

static void on_ai_move(void *context, int64_t match_id, uint32_t seq, struct move move)
{
    struct node *node = context;
    runtime_ai_reply(node->runtime, match_id, seq, move);
}

static void on_notify(void *context, const char *payload)
{
    struct node *node = context;
    struct lobby_change change;
    if (payload == NULL) {
        runtime_resync(node->runtime);
    } else if (pg_store_read_notification(payload, &change)) {
        runtime_lobby_changed(node->runtime, change.match_id, change.version, change.owner);
    }
    api_notified(node->api, payload);
}

static void log_issuer_error(void *context, const char *issuer, const char *message)
{
    const struct node *node = context;
    log_write(node->log, LOG_LEVEL_WARN, "cannot get an issuer's keys", LOG_TEXT("issuer", issuer),
              LOG_TEXT("error", message));
}

static void log_payout_error(void *context, int64_t withdrawal_id, const char *message)
{
    const struct node *node = context;
    log_write(node->log, LOG_LEVEL_WARN, "an order did not reach the provider",
              LOG_TEXT("withdrawal", ID_TEXT(ID_WITHDRAWAL, withdrawal_id)),
              LOG_TEXT("error", message));
}

static void log_report_error(void *context, const char *message)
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
    const struct node *node = context;
    metrics_write(node->metrics, text);
}

/* The life cycle. */

static struct api *start_api(struct node *node, uv_loop_t *loop, char error[NET_ERROR_BYTES])
{
    const struct settings *settings = node->settings;
    bool parsed =
        issuer_list_parse(&node->issuers, settings->oidc_issuers, settings->google_client_ids);
    assert(parsed);

    struct api_options options = api_options_of(settings);
    options.reads = node->pools.pool[POOL_READS];
    options.writes = node->pools.pool[POOL_WRITES];
    options.tokens = node->pools.pool[POOL_TOKENS];
    options.keys = &node->keys;
    options.database_url = settings->database_url;
    options.on_report_error = log_report_error;
    options.issuers = node->issuers.configs;
    options.issuer_count = node->issuers.count;
    options.on_issuer_error = log_issuer_error;
    options.on_payout_error = log_payout_error;
    options.on_event_refused = log_refused_event;
    options.on_reply = on_reply;
    options.write_metrics = write_metrics;
    options.context = node;
    return api_new(loop, &options, error);
}

static struct runtime *start_runtime(struct node *node)
{
    const struct settings *settings = node->settings;
    struct runtime_options options = {
        .store = &node->store.store,
        .transport = api_transport(node->api),
        .now_ms = now_ms,
        .random = draw_random,
        .report = on_report,
        .on_note = on_note,
        .on_event = on_event,
        .request_ai_move = request_ai_move,
        .context = node,
        .socket_url = api_socket_url(node->api),
        .policy = policy_of(settings),
        .lease_ms = settings->lease_ms,
        .commit_window_ms = settings->commit_window_ms,
        .database_silence_ms = settings->database_silence_ms,
        .stall_ms = settings->stall_ms,
        .invite_ms = settings->invite_ms,
        .crowd_min = settings->crowd_min,
    };
    return runtime_new(&options);
}

static void start_ai_pool(struct node *node, uv_loop_t *loop)
{
    node->ai_pool = (struct ai_pool){.thread_count = (int)node->settings->computer_threads,
                                     .think_ms = node->settings->computer_ms,
                                     .on_answer = on_ai_move,
                                     .context = node};
    int refusal = ai_pool_start(&node->ai_pool, loop);
    if (refusal != 0) {
        log_write(node->log, LOG_LEVEL_WARN, "cannot lower the priority of the computer's threads",
                  LOG_TEXT("error", strerror(refusal)));
    }
}

bool node_start(struct node *node, uv_loop_t *loop, char error[NET_ERROR_BYTES])
{
    const struct settings *settings = node->settings;
    struct pg_error cause = {""};
    if (!keyring_load(&node->keys, settings->signing_key, settings->public_key, &cause)) {
        (void)snprintf(error, NET_ERROR_BYTES, "%.*s", NET_ERROR_BYTES - 1, cause.text);
        return false;
    }
    node->pools = (struct pools){.log = node->log, .on_notify = on_notify, .context = node};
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
    start_ai_pool(node, loop);
    wallet_notifier_start(&node->wallets, loop, pool[POOL_WRITES]);
    node->runtime = start_runtime(node);
    api_set_runtime(node->api, node->runtime);

    node->driver = (struct loop_driver){.runtime = node->runtime,
                                        .api = node->api,
                                        .pools = &node->pools,
                                        .on_step = node->on_step,
                                        .context = node->context};
    loop_driver_start(&node->driver, loop);
    const struct histogram *lag_ms = &node->driver.lag_ms;
    node->overview = overview_writer_start(loop, pool[POOL_WRITES], node->runtime, lag_ms);
    struct metrics_sources sources = {
        .settings = settings,
        .log = node->log,
        .runtime = node->runtime,
        .api = node->api,
        .ai_pool = &node->ai_pool,
        .lag_ms = lag_ms,
        .pool = pool[POOL_WRITES],
    };
    node->metrics = metrics_start(loop, &sources);
    timeline_writer_start(&node->timeline, loop, settings->database_url, !settings->sandbox,
                          node->log);
    node->jobs = (struct jobs){.pool = pool[POOL_JOBS],
                               .runtime = node->runtime,
                               .settings = node->settings,
                               .keys = &node->keys,
                               .log = node->log};
    jobs_start(&node->jobs, loop);
    return true;
}

void node_close(struct node *node)
{
    /* This first: a runtime that no longer steps decides nothing about the sockets we close. */
    loop_driver_close(&node->driver);
    ai_pool_close(&node->ai_pool);
    jobs_close(&node->jobs);
    overview_writer_close(node->overview);
    metrics_close(node->metrics);
    timeline_writer_close(&node->timeline);
    wallet_notifier_close(&node->wallets);
    api_close(node->api);
    pools_close(&node->pools);
}

void node_free(struct node *node)
{
    if (node->api != NULL) {
        runtime_free(node->runtime);
        api_free(node->api);
        overview_writer_free(node->overview);
        metrics_free(node->metrics);
    }
    ai_pool_free(&node->ai_pool);
    issuer_list_free(&node->issuers);
    keyring_free(&node->keys);
    timeline_writer_free(&node->timeline);
}
