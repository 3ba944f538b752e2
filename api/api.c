#include "api/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/views.h"
#include "api/rest/rate_limits.h"
#include "api/rest/static_files.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "engine/base/memory.h"

enum {
    TICK_MS = 1000
};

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
    arena_rounds_hint(&api->arena_rounds);
    matchmaker_hurry(api);
}

static char *make_socket_url(const struct api *api)
{
    const char *base = api->options.public_url;
    if (base == NULL) {
        return memory_printf("%s://%s" SOCKET_PATH, api->options.tls_cert != NULL ? "wss" : "ws",
                             api_address(api));
    }
    if (strncmp(base, "http", strlen("http")) == 0) {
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
    payout_sender_tick(api);
    if (runtime_is_ready(api->runtime)) {
        arena_rounds_tick(&api->arena_rounds, api->options.writes, api_now_ms());
    }
    rate_limits_sweep(&api->limits, api_now_ms());
}

static void start_services(struct api *api, uv_loop_t *loop)
{
    const struct api_options *options = &api->options;
    api->socket_url = make_socket_url(api);
    api->issuers = issuers_new(loop, options->issuers, options->issuer_count,
                               options->on_issuer_trouble, options->context);
    api->limits =
        rate_limits_new(options->address_rate, options->account_rate, options->message_rate);
    api->pools = (struct request_pools){loop, options->reads, options->writes, false};
    api->players_policy =
        static_files_policy(api->socket_url, options->issuers, options->issuer_count);
    struct sockets_options sockets = {
        .server = api->server,
        .socket_url = api->socket_url,
        .reads = options->reads,
        .tokens = options->tokens,
        .limits = &api->limits,
        .capacity = &api->capacity,
        .refusals = &api->traffic.socket_refusals,
        .auth_ms = options->auth_ms,
        .on_arena_changed = on_arena_changed,
        .context = api,
    };
    api->sockets = sockets_new(loop, &sockets);
    matchmaker_init(api, loop);
    api->workers = (struct workers){loop, options->database_url, options->on_report_trouble,
                                    .context = options->context};
    payout_sender_init(api, loop);
    puzzle_supply_init(&api->puzzles, loop, options->writes);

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

void api_set_runtime(struct api *api, struct runtime *runtime)
{
    const struct api_options *options = &api->options;
    api->runtime = runtime;
    api->capacity = (struct capacity){api->server, runtime, 0};
    sockets_start(api->sockets, runtime);
    api->feature = (struct feature){ROUTES, api};
    api->router = (struct router){
        .listener = {api->server, true, &api->limits, &api->traffic, options->on_reply,
                     options->context},
        .features = &api->feature,
        .feature_count = 1,
        .pools = &api->pools,
        .runtime = runtime,
        .proxies = &options->proxies,
        .identity_secret = &options->identity_secret,
        .payments_secret = &options->payments_secret,
        .sandbox = options->sandbox,
        .players_policy = api->players_policy,
        .on_socket = on_socket,
        .socket_context = api,
        .write_metrics = options->write_metrics,
    };
    api->ops_router = api->router;
    api->ops_router.listener.server = api->ops_server;
    api->ops_router.listener.is_public = false;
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
    return &api->traffic;
}

void api_notified(struct api *api, const char *payload)
{
    sockets_notified(api->sockets, payload);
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
    net_server_stop_accepting(api->server);
    workers_close(&api->workers);
}

void api_close(struct api *api)
{
    api->pools.closed = true;
    uv_close((uv_handle_t *)&api->tick, NULL);
    issuers_close(api->issuers);
    payout_sender_close(api);
    sockets_close(api->sockets);
    workers_close(&api->workers);
    matchmaker_close(api);
    puzzle_supply_close(&api->puzzles);
    net_server_close(api->server, NULL);
    net_server_close(api->ops_server, NULL);
}

void api_free(struct api *api)
{
    net_server_free(api->server);
    net_server_free(api->ops_server);
    sockets_free(api->sockets);
    issuers_free(api->issuers);
    payout_sender_free(api);
    puzzle_supply_free(&api->puzzles);
    rate_limits_free(&api->limits);
    free(api->players_policy);
    free(api->socket_url);
    free(api);
}
