#include "api/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/views.h"
#include "api/rest/rate_limits.h"
#include "api/rest/static_files.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "api/ws/message_fast.h"
#include "api/ws/notifications.h"
#include "api/ws/outbound.h"
#include "engine/base/memory.h"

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

/* The address's rate closes only a socket that lingers without `auth`: any other may be a seated
 * player's, on its way back. */
static void on_frame(void *context, void *socket, bool opening)
{
    struct api *api = context;
    struct session *session = socket;
    int64_t now_ms = api_now_ms();
    bool allowed =
        session->match_id != 0 ||
        limiter_allow_part(&api->limits.addresses, session->address, RATE_LIGHT_PARTS, now_ms) ||
        opening || session->token_check != NULL;
    if (session->player_id != 0) {
        allowed = limiter_allow_part(&api->limits.messages, (uint64_t)session->player_id,
                                     RATE_LIGHT_PARTS, now_ms);
    }
    if (!allowed) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
    }
}

static bool is_urgent(const struct websocket_message *raw)
{
    struct message message;
    return skim_message(raw, &message);
}

static void on_socket(void *context, const struct reply_target *target)
{
    session_accept(context, target);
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
    sessions_tick(api);
    workers_tick(&api->workers);
    payout_sender_tick(api);
    if (runtime_is_ready(api->runtime)) {
        arena_rounds_tick(&api->arena_rounds, api->options.writes, api_now_ms());
    }
    rate_limits_sweep(&api->limits, api_now_ms());
    if (api->revocation.owed && !runtime_database_is_away(api->runtime)) {
        api->revocation.owed = false;
        revocation_check(api, 0);
    }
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
    auth_init(api, loop);
    lobby_feed_init(api, loop);
    matchmaker_init(api, loop);
    arena_feed_init(api, loop);
    spectator_broadcast_init(api, loop);
    api->workers = (struct workers){loop, options->database_url, options->on_report_trouble,
                                    .context = options->context};
    payout_sender_init(api, loop);
    puzzle_supply_init(&api->puzzles, loop, options->writes);

    uv_timer_init(loop, &api->tick);
    api->tick.data = api;
    uv_timer_start(&api->tick, on_tick, SESSION_TICK_MS, SESSION_TICK_MS);
}

struct api *api_new(uv_loop_t *loop, const struct api_options *options, char error[NET_ERROR_BYTES])
{
    struct api *api = memory_zeroed(1, sizeof *api);
    api->options = *options;
    api->transport = outbound_transport();

    struct net_server_options public = {
        .listen = options->listen,
        .limits = options->net_limits,
        .tls_cert = options->tls_cert,
        .tls_key = options->tls_key,
        .context = api,
        .on_request = on_request,
        .websocket = session_handlers(),
        .sharing = {client_of_peer, on_cost, on_overhead, on_frame, is_urgent},
    };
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
    return &api->transport;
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
    if (payload == NULL) {
        notifications_missed(api);
    }
    if (payload == NULL || !notifications_hear(api, payload)) {
        lobby_feed_refresh(api);
    }
}

void api_before_step(struct api *api)
{
    auth_tell_runtime(api);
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
    auth_close(api);
    sessions_close(api);
    workers_close(&api->workers);
    lobby_feed_close(api);
    matchmaker_close(api);
    arena_feed_close(api);
    spectator_broadcast_close(api);
    puzzle_supply_close(&api->puzzles);
    net_server_close(api->server, NULL);
    net_server_close(api->ops_server, NULL);
}

void api_free(struct api *api)
{
    net_server_free(api->server);
    net_server_free(api->ops_server);
    issuers_free(api->issuers);
    payout_sender_free(api);
    puzzle_supply_free(&api->puzzles);
    rate_limits_free(&api->limits);
    free(api->players_policy);
    free(api->socket_url);
    free(api);
}
