/* Accepts connections and keeps the table of them. A close ends when the listening socket, then
 * every connection, then the scheduler have each closed. */
#include "api/net/server.h"

#include <assert.h>
#include <stdio.h>
#include <sys/resource.h>

#include "api/net/connection.h"
#include "api/net/http/http_conn.h"
#include "api/net/tls.h"
#include "engine/base/memory.h"

/* Every move looks here, and each link of a chain is a miss of the cache. The default is 10. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 4U

static_assert((int)NET_ERROR_BYTES == (int)TLS_ERROR_BYTES, "TLS errors are passed on as they are");

/* Out of descriptors, libuv drops the whole backlog without a word, so the cap stays below that. */
static size_t fit_descriptors(size_t connections)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0) {
        return connections;
    }
    rlim_t half = limit.rlim_cur / 2;
    rlim_t room = half > NET_SPARE_DESCRIPTORS ? limit.rlim_cur - NET_SPARE_DESCRIPTORS : half;
    return connections < room ? connections : (size_t)room;
}

static size_t size_or(size_t given, size_t fallback)
{
    return given > 0 ? given : fallback;
}

static uint32_t time_or(uint32_t given_ms, uint32_t fallback_ms)
{
    return given_ms > 0 ? given_ms : fallback_ms;
}

static struct net_limits fill_limits(const struct net_limits *given)
{
    return (struct net_limits){
        .header_bytes = size_or(given->header_bytes, NET_DEFAULT_HEADER_BYTES),
        .header_count = size_or(given->header_count, NET_DEFAULT_HEADER_COUNT),
        .body_bytes = size_or(given->body_bytes, NET_DEFAULT_BODY_BYTES),
        .message_bytes = size_or(given->message_bytes, NET_DEFAULT_MESSAGE_BYTES),
        .queued_bytes = size_or(given->queued_bytes, NET_DEFAULT_QUEUED_BYTES),
        .connections = fit_descriptors(size_or(given->connections, NET_DEFAULT_CONNECTIONS)),
        .request_ms = time_or(given->request_ms, NET_DEFAULT_REQUEST_MS),
        .reply_ms = time_or(given->reply_ms, NET_DEFAULT_REPLY_MS),
        .idle_ms = time_or(given->idle_ms, NET_DEFAULT_IDLE_MS),
        .close_ms = time_or(given->close_ms, NET_DEFAULT_CLOSE_MS),
    };
}

void net_set_client(struct net_server *server, uint64_t id, uint64_t client)
{
    struct connection *connection = connection_find(server, id);
    if (connection != NULL) {
        stream_set_client(connection->stream, client);
    }
}

static void run_deferred(void *owner)
{
    const struct connection *connection = owner;
    connection->deferred.run(connection->deferred.context, true);
}

bool net_defer(struct net_server *server, uint64_t id, uint64_t client,
               void (*run)(void *context, bool connected), void *context)
{
    struct connection *connection = connection_find(server, id);
    if (connection == NULL || connection->deferred.task.waiting) {
        return false;
    }
    connection->deferred.client = client;
    connection->deferred.run = run;
    connection->deferred.context = context;
    connection->deferred.task = (struct task){.run = run_deferred,
                                              .owner = connection,
                                              .kind = TASK_BULKY,
                                              .client = &connection->deferred.client};
    scheduler_enqueue(&server->group.scheduler, &connection->deferred.task);
    return true;
}

int64_t net_backlog_ms(struct net_server *server, uint64_t id)
{
    struct connection *connection =
        TAILQ_EMPTY(&server->group.backlog) ? NULL : connection_find(server, id);
    return stream_arrived_ms(connection != NULL ? connection->stream : NULL);
}

int64_t net_server_backlog_ms(const struct net_server *server)
{
    return stream_backlog_ms(TAILQ_FIRST(&server->group.backlog));
}

static void add_connection(struct net_server *server, struct stream *stream, bool refused)
{
    struct connection *connection = memory_zeroed(1, sizeof *connection);
    connection->id = ++server->last_id;
    connection->server = server;
    connection->stream = stream;
    connection->place.owner = connection;
    connection->refused = refused;
    HASH_ADD(hh, server->connections, id, sizeof connection->id, connection);
    if (server->tls != NULL) {
        stream_secure(stream, tls_accept(server->tls));
    }
    http_conn_start(connection);
    if (refused) {
        http_conn_refuse(connection->http, NET_PROBLEM_CONNECTIONS);
        stream_set_deadline(stream, server->options.limits.request_ms);
    }
}

/* The descriptor is closed at once, so the cap holds however fast connections come. */
static bool evict_one(struct net_server *server)
{
    struct connection *connection = eviction_choose(&server->eviction, uv_now(server->group.loop));
    if (connection == NULL) {
        return false;
    }
    struct net_counters *counters = &server->group.counters;
    counters->connections--;
    connection->evicted = true;
    connection_claim(connection, EVICTION_KEPT);
    if (connection->ws != NULL) {
        counters->evicted_websockets++;
        ws_conn_close(connection->ws, WEBSOCKET_TRY_LATER, "the server is full");
        stream_drop(connection->stream);
    } else {
        counters->evicted_http++;
        http_conn_evict(connection->http);
    }
    return true;
}

static void admit(struct net_server *server)
{
    struct net_counters *counters = &server->group.counters;
    struct stream *stream = stream_new(&server->group);
    if (uv_accept((uv_stream_t *)&server->tcp, (uv_stream_t *)stream_tcp(stream)) < 0) {
        stream_abort(stream, 0);
        return;
    }
    if (counters->connections < server->options.limits.connections || evict_one(server)) {
        counters->accepted++;
        counters->connections++;
        add_connection(server, stream, false);
        return;
    }
    counters->refused++;
    if (server->refusals == NET_REFUSALS_AT_ONCE) {
        stream_abort(stream, 0);
        return;
    }
    server->refusals++;
    add_connection(server, stream, true);
}

/* libuv offers connections for as long as they come, but no more while one is left waiting. */
static void on_connection(uv_stream_t *tcp, int error)
{
    if (error < 0) {
        return;
    }
    struct net_server *server = tcp->data;
    scheduler_next_turn(&server->group.scheduler, &server->next_arrivals);
    server->arrival_waits = ++server->arrivals == NET_ARRIVALS_PER_TURN;
    if (!server->arrival_waits) {
        admit(server);
    }
}

static void on_next_arrivals(void *owner)
{
    struct net_server *server = owner;
    server->arrivals = 0;
    if (server->arrival_waits) {
        server->arrival_waits = false;
        admit(server);
    }
}

static void on_close_deadline(void *owner)
{
    struct net_server *server = owner;
    for (struct connection *each = server->connections; each != NULL; each = each->hh.next) {
        stream_abort(each->stream, UV_ETIMEDOUT);
    }
}

struct net_server *net_server_start(uv_loop_t *loop, const struct net_server_options *options,
                                    char error[NET_ERROR_BYTES])
{
    assert(options->on_request != NULL);
    struct tls_context *tls = NULL;
    if (options->tls_cert != NULL || options->tls_key != NULL) {
        tls = tls_context_for_server(options->tls_cert, options->tls_key, error);
        if (tls == NULL) {
            return NULL;
        }
    }
    struct tcp_listener listener;
    const char *reason = tcp_listen(&listener, options->listen);
    if (reason != NULL) {
        snprintf(error, NET_ERROR_BYTES, "cannot listen on %.128s: %s", options->listen, reason);
        tls_context_free(tls);
        return NULL;
    }

    struct net_server *server = memory_zeroed(1, sizeof *server);
    server->listener = listener;
    server->tls = tls;
    server->options = *options;
    server->options.tls_cert = NULL;
    server->options.tls_key = NULL;
    server->options.listen = server->listener.address;
    server->options.limits = fill_limits(&options->limits);
    server->ws_conn_options = websocket_conn_options(server);
    server->close_deadline = (struct task){.run = on_close_deadline, .owner = server};
    server->next_arrivals = (struct task){.run = on_next_arrivals, .owner = server};
    eviction_init(&server->eviction, server->options.limits.connections);
    stream_group_init(&server->group, loop);
    server->group.scheduler.on_cost = options->sharing.on_cost;
    server->group.scheduler.context = options->context;

    uv_tcp_init(loop, &server->tcp);
    server->tcp.data = server;
    /* The socket already listens, which leaves these nothing to fail at. */
    if (uv_tcp_open(&server->tcp, listener.descriptor) < 0 ||
        uv_listen((uv_stream_t *)&server->tcp, TCP_LISTEN_BACKLOG, on_connection) < 0) {
        abort();
    }
    return server;
}

bool net_server_reload_tls(struct net_server *server, char error[NET_ERROR_BYTES])
{
    return server->tls == NULL || tls_context_reload(server->tls, error);
}

const char *net_server_address(const struct net_server *server)
{
    return server->listener.address;
}

uint16_t net_server_port(const struct net_server *server)
{
    return server->listener.port;
}

const struct net_limits *net_server_limits(const struct net_server *server)
{
    return &server->options.limits;
}

const struct net_counters *net_server_counters(const struct net_server *server)
{
    return &server->group.counters;
}

static void on_tcp_closed(uv_handle_t *tcp)
{
    struct net_server *server = tcp->data;
    server->tcp_closed = true;
    connection_close_server_if_empty(server);
}

void net_server_stop_accepting(struct net_server *server)
{
    if (!uv_is_closing((uv_handle_t *)&server->tcp)) {
        task_cancel(&server->next_arrivals);
        uv_close((uv_handle_t *)&server->tcp, on_tcp_closed);
    }
}

void net_server_close(struct net_server *server, void (*on_closed)(void *context))
{
    if (server->closing) {
        return;
    }
    server->closing = true;
    server->on_closed = on_closed;
    net_server_stop_accepting(server);
    for (struct connection *each = server->connections; each != NULL; each = each->hh.next) {
        if (each->ws != NULL) {
            ws_conn_close(each->ws, WEBSOCKET_GOING_AWAY, "the server is stopping");
        } else {
            http_conn_wind_down(each->http);
        }
    }
    scheduler_after(&server->group.scheduler, &server->close_deadline,
                    server->options.limits.close_ms);
    connection_close_server_if_empty(server);
}

void net_server_free(struct net_server *server)
{
    if (server != NULL) {
        assert(server->closed);
        tls_context_free(server->tls);
        free(server);
    }
}
