#include "api/api.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/jobs/analyst.h"
#include "api/jobs/arena_rounds.h"
#include "api/jobs/matchmaker.h"
#include "api/jobs/puzzle_supply.h"
#include "api/jobs/rechecker.h"
#include "api/json/views.h"
#include "api/net/clock.h"
#include "api/rest/rate_limits.h"
#include "api/rest/static_files.h"
#include "api/rest/worker.h"
#include "api/routes/routes.h"
#include "api/ws/sockets.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "lobby/store/seating.h"

enum {
    TICK_MS = 1000
};

struct feature_deps {
    struct account_deps accounts;
    struct arena_deps arenas;
    struct lobby_deps lobbies;
    struct match_deps matches;
    struct payment_deps payments;
    struct provider_link_deps links;
    struct puzzle_deps puzzles;
    struct review_deps reviews;
    struct receipt_deps receipts;
    struct report_deps reports;
    struct service_deps service;
    struct support_deps support;
};

/* Owns the parts. None of them sees it: each is handed what it needs. */
struct api {
    struct api_options options;
    struct runtime *runtime;
    struct net_server *server;
    struct net_server *ops_server;
    char *socket_url;
    char *page_url;
    char *players_policy;
    char *ages;
    uv_timer_t tick;

    struct rate_limits limits;
    struct http_stats stats;
    struct seat_capacity capacity;
    struct join_rules rules;
    struct issuers *issuers;
    struct sockets *sockets;

    struct request_pools pools;
    struct seating_batches seating;
    struct workers workers;
    struct feature_deps deps;
    struct feature features[API_FEATURES_MAX];
    struct router router;
    struct router ops_router;

    struct matchmaker matchmaker;
    struct rechecker rechecker;
    struct arena_rounds arena_rounds;
    struct puzzle_supply puzzles;
    struct analyst analyst;
    struct payout_sender payouts;
};

static size_t list_features(const struct feature_deps *deps,
                            struct feature features[API_FEATURES_MAX])
{
    const struct feature all[] = {
        {SERVICE_ROUTES, &deps->service},
        {ACCOUNT_ROUTES, &deps->accounts},
        {LOBBY_ROUTES, &deps->lobbies},
        {MATCH_ROUTES, &deps->matches},
        {RATING_ROUTES, NULL},
        {CHAT_ROUTES, NULL},
        {FAIR_PLAY_ROUTES, NULL},
        {ARENA_ROUTES, &deps->arenas},
        {PUZZLE_ROUTES, &deps->puzzles},
        {REVIEW_ROUTES, &deps->reviews},
        {RECEIPT_ROUTES, &deps->receipts},
        {WALLET_ROUTES, &deps->payments},
        {PROVIDER_ROUTES, &deps->payments},
        {PROVIDER_LINK_ROUTES, &deps->links},
        {SANDBOX_CASHIER_ROUTES, &deps->payments},
        {APPROVAL_ROUTES, &deps->payments},
        {REPORT_ROUTES, &deps->reports},
        {MONTH_END_ROUTES, &deps->reports},
        {STAFF_ROUTES, NULL},
        {SUPPORT_ROUTES, &deps->support},
        {OPERATOR_ROUTES, NULL},
    };
    static_assert(sizeof all / sizeof all[0] <= API_FEATURES_MAX, "raise API_FEATURES_MAX");
    memcpy(features, all, sizeof all);
    return sizeof all / sizeof all[0];
}

size_t api_list_features(struct feature features[API_FEATURES_MAX])
{
    static const struct feature_deps NONE;
    return list_features(&NONE, features);
}

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct api *api = context;
    router_serve(&api->router, id, request);
}

static void on_ops_request(void *context, uint64_t id, const struct http_request *request)
{
    struct api *api = context;
    router_serve(&api->ops_router, id, request);
}

static uint64_t client_of_peer(void *context, const char *peer)
{
    const struct api *api = context;
    struct ip ip;
    return client_address_is_proxy(&api->options.proxies, peer, &ip)
               ? client_of_proxy()
               : client_of_address(ip_subscriber(ip));
}

static void on_cost(void *context, uint64_t client, uint64_t cpu_us)
{
    struct api *api = context;
    rate_limits_charge_client(&api->limits, client, cpu_us / RATE_LOOP_US, api_now_ms());
}

static void on_overhead(void *context, uint64_t client)
{
    on_cost(context, client, RATE_LOOP_US);
}

static void on_socket(void *context, const struct reply_target *target)
{
    struct api *api = context;
    sockets_accept(api->sockets, target->connection, target->peer.address);
}

static void on_arena_changed(void *context)
{
    struct api *api = context;
    arena_rounds_wake(&api->arena_rounds);
    matchmaker_hurry(&api->matchmaker);
}

static bool is_connected(void *context, int64_t player_id)
{
    return sockets_has_player(context, player_id);
}

static char *make_socket_url(const struct api *api)
{
    const char *base = api->options.public_url;
    if (base == NULL) {
        return memory_printf("%s://%s" SOCKET_PATH, api->options.tls_cert != NULL ? "wss" : "ws",
                             api_address(api));
    }
    if (text_starts_with(base, "http")) {
        /* http becomes ws, and https wss. */
        return memory_printf("ws%s" SOCKET_PATH, base + strlen("http"));
    }
    return memory_printf("%s" SOCKET_PATH, base);
}

static void free_unused(void *context)
{
    struct api *api = context;
    net_server_free(api->server);
    free(api);
}

static void on_tick(uv_timer_t *timer)
{
    struct api *api = timer->data;
    workers_tick(&api->workers);
    payout_sender_tick(&api->payouts);
    if (runtime_is_ready(api->runtime)) {
        arena_rounds_tick(&api->arena_rounds, api->options.writes, api_now_ms());
    }
    rate_limits_sweep(&api->limits, api_now_ms());
}

static void start_services(struct api *api, uv_loop_t *loop)
{
    const struct api_options *options = &api->options;
    api->socket_url = make_socket_url(api);
    api->ages = payment_ages_json(&options->policy);
    api->page_url = view_page_url(api->socket_url);
    api->issuers = issuers_new(loop, options->issuers, options->issuer_count,
                               options->on_issuer_error, options->context);
    api->limits =
        rate_limits_new(options->address_rate, options->account_rate, options->message_rate);
    api->pools = (struct request_pools){loop, options->reads, options->writes, false};
    seating_batches_init(&api->seating, loop, options->commit_window_ms);
    api->players_policy =
        static_files_policy(api->socket_url, options->issuers, options->issuer_count);
    struct sockets_options sockets = {
        .server = api->server,
        .socket_url = api->socket_url,
        .reads = options->reads,
        .tokens = options->tokens,
        .limits = &api->limits,
        .capacity = &api->capacity,
        .refusals = &api->stats.socket_refusals,
        .auth_ms = options->auth_ms,
        .on_arena_changed = on_arena_changed,
        .context = api,
    };
    api->sockets = sockets_new(loop, &sockets);
    api->workers = (struct workers){loop, options->database_url, !options->sandbox,
                                    options->on_report_error, .context = options->context};

    uv_timer_init(loop, &api->tick);
    api->tick.data = api;
    uv_timer_start(&api->tick, on_tick, TICK_MS, TICK_MS);
}

struct api *api_new(uv_loop_t *loop, const struct api_options *options, char error[NET_ERROR_BYTES])
{
    struct api *api = memory_zeroed(1, sizeof *api);
    api->options = *options;

    struct net_server_options public = {
        .listen = options->listen,
        .limits = options->net_limits,
        .tls_cert = options->tls_cert,
        .tls_key = options->tls_key,
        .context = api,
        .on_request = on_request,
        .sharing = {.client_of = client_of_peer, .on_cost = on_cost, .on_overhead = on_overhead},
    };
    sockets_set_handlers(&public);
    api->server = net_server_start(loop, &public, error);
    if (api->server == NULL) {
        free(api);
        return NULL;
    }

    struct net_server_options ops = {
        .listen = options->ops_listen,
        .limits.connections = NET_SPARE_DESCRIPTORS / 4,
        .context = api,
        .on_request = on_ops_request,
    };
    api->ops_server = net_server_start(loop, &ops, error);
    if (api->ops_server == NULL) {
        net_server_close(api->server, free_unused);
        return NULL;
    }

    start_services(api, loop);
    return api;
}

struct transport *api_transport(struct api *api)
{
    return sockets_transport(api->sockets);
}

const char *api_socket_url(const struct api *api)
{
    return api->socket_url;
}

static void start_jobs(struct api *api, uv_loop_t *loop)
{
    const struct api_options *options = &api->options;
    api->matchmaker = (struct matchmaker){
        .reads = options->reads,
        .writes = options->writes,
        .runtime = api->runtime,
        .rules = &api->rules,
        .capacity = &api->capacity,
        .is_connected = is_connected,
        .context = api->sockets,
    };
    matchmaker_init(&api->matchmaker, loop);
    api->rechecker = (struct rechecker){
        .reads = options->reads,
        .writes = options->writes,
        .runtime = api->runtime,
        .policy = &options->policy,
    };
    rechecker_init(&api->rechecker, loop);
    api->payouts = (struct payout_sender){
        .url = options->payouts_url,
        .secret = &options->payouts_secret,
        .pays_itself = options->sandbox && options->payments_secret.count == 0,
        .timing = options->payout_timing,
        .ages = api->ages,
        .writes = options->writes,
        .runtime = api->runtime,
        .on_failure = options->on_payout_error,
        .context = options->context,
    };
    payout_sender_init(&api->payouts, loop);
    puzzle_supply_init(&api->puzzles, loop, options->writes);
    api->analyst.pool = options->writes;
    api->analyst.runtime = api->runtime;
    analyst_init(&api->analyst, loop);
}

static struct feature_deps deps_of(struct api *api)
{
    const struct api_options *options = &api->options;
    return (struct feature_deps){
        .accounts = {api->issuers, &options->policy, options->token_ttl_ms},
        .arenas = {&options->policy},
        .support = {&options->policy, api->ages},
        .lobbies = {api->runtime, api->socket_url, &api->rules, &api->capacity, &api->matchmaker,
                    &api->seating},
        .matches = {api->runtime, api->socket_url},
        .payments = {options->currency, options->review, api->ages, options->on_event_refused,
                     options->context},
        .links = {{options->deposit_url, &options->payments_secret},
                  {options->verify_url, &options->identity_secret},
                  api->page_url,
                  &options->policy,
                  options->currency,
                  options->sandbox},
        .puzzles = {&api->puzzles},
        .reviews = {&api->analyst},
        .receipts = {options->keys},
        .reports = {&api->workers},
        .service = {api->runtime, &api->rules, options->issuers, options->issuer_count,
                    options->currency, options->terms_url, options->support_url, &api->deps.links,
                    options->sandbox},
    };
}

static void start_routers(struct api *api)
{
    const struct api_options *options = &api->options;
    api->deps = deps_of(api);
    api->router = (struct router){
        .listener = {api->server, true, &api->limits, &api->stats, options->on_reply,
                     options->context},
        .features = api->features,
        .feature_count = list_features(&api->deps, api->features),
        .pools = &api->pools,
        .runtime = api->runtime,
        .proxies = &options->proxies,
        .identity_secret = &options->identity_secret,
        .payments_secret = &options->payments_secret,
        .sandbox = options->sandbox,
        .players_policy = api->players_policy,
        .issuers = api->issuers,
        .on_socket = on_socket,
        .socket_context = api,
        .write_metrics = options->write_metrics,
    };
    api->ops_router = api->router;
    api->ops_router.listener.server = api->ops_server;
    api->ops_router.listener.is_public = false;
}

void api_set_runtime(struct api *api, struct runtime *runtime)
{
    const struct api_options *options = &api->options;
    api->runtime = runtime;
    api->capacity = (struct seat_capacity){api->server, runtime, 0};
    api->rules = (struct join_rules){&options->policy, options->staked_formats, options->fee_bps,
                                     options->timing};
    sockets_start(api->sockets, runtime);
    start_jobs(api, api->pools.loop);
    start_routers(api);
}

const char *api_address(const struct api *api)
{
    return net_server_address(api->server);
}

const char *api_ops_address(const struct api *api)
{
    return net_server_address(api->ops_server);
}

const struct net_server *api_server(const struct api *api)
{
    return api->server;
}

const struct http_stats *api_http_stats(const struct api *api)
{
    return &api->stats;
}

void api_notified(struct api *api, const char *payload)
{
    if (payload != NULL && strcmp(payload, "recheck") == 0) {
        pacer_hurry(&api->rechecker.pacer);
    } else {
        sockets_notified(api->sockets, payload);
    }
}

void api_before_step(struct api *api)
{
    sockets_before_step(api->sockets);
}

bool api_reload_tls(struct api *api, char error[NET_ERROR_BYTES])
{
    return net_server_reload_tls(api->server, error);
}

void api_stop_accepting(struct api *api)
{
    net_server_stop_accepting(api->ops_server);
    net_server_stop_accepting(api->server);
    workers_close(&api->workers);
}

void api_close(struct api *api)
{
    api->pools.closed = true;
    uv_close((uv_handle_t *)&api->tick, NULL);
    seating_batches_close(&api->seating);
    issuers_close(api->issuers);
    payout_sender_close(&api->payouts);
    sockets_close(api->sockets);
    workers_close(&api->workers);
    matchmaker_close(&api->matchmaker);
    pacer_close(&api->rechecker.pacer);
    puzzle_supply_close(&api->puzzles);
    analyst_close(&api->analyst);
    net_server_close(api->server, NULL);
    net_server_close(api->ops_server, NULL);
}

void api_free(struct api *api)
{
    net_server_free(api->server);
    net_server_free(api->ops_server);
    sockets_free(api->sockets);
    issuers_free(api->issuers);
    payout_sender_free(&api->payouts);
    puzzle_supply_free(&api->puzzles);
    analyst_free(&api->analyst);
    rate_limits_free(&api->limits);
    free(api->players_policy);
    free(api->ages);
    free(api->page_url);
    free(api->socket_url);
    free(api);
}
