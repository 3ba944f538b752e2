#include "api/net/ws/websocket.h"

#include <assert.h>

#include "api/net/connection.h"
#include "api/net/http/http_conn.h"

static void on_heard(void *owner)
{
    struct connection *connection = owner;
    const struct net_server_options *options = &connection->server->options;
    options->websocket.on_heard(options->context, connection->socket);
}

static void choose_task_kind(struct connection *connection)
{
    stream_set_task_kind(connection->stream, connection->is_protected         ? TASK_AT_ONCE
                                             : connection->opening_frames > 0 ? TASK_OPENING
                                                                              : TASK_ESTABLISHED);
}

static void count_frame(struct connection *connection)
{
    if (connection->opening_frames > 0 && --connection->opening_frames == 0) {
        choose_task_kind(connection);
    }
}

static void on_frame(void *owner)
{
    struct connection *connection = owner;
    const struct net_server_options *options = &connection->server->options;
    bool opening = connection->opening_frames > 0;
    count_frame(connection);
    if (options->sharing.on_frame != NULL) {
        options->sharing.on_frame(options->context, connection->socket, opening);
    }
}

static void on_message(void *owner, const struct websocket_message *message)
{
    struct connection *connection = owner;
    const struct net_server_options *options = &connection->server->options;
    count_frame(connection);
    options->websocket.on_message(options->context, connection->socket, message);
}

static void on_closed(void *owner, uint16_t code, int error)
{
    (void)error;
    struct connection *connection = owner;
    struct net_server *server = connection->server;
    void *socket = connection->socket;
    server->group.counters.websockets--;
    server->group.counters.protected_websockets -= connection->is_protected;
    connection_remove(connection);
    server->options.websocket.on_closed(server->options.context, socket, code);
}

struct ws_conn_options websocket_conn_options(struct net_server *server)
{
    const struct net_limits *limits = &server->options.limits;
    return (struct ws_conn_options){
        .message_bytes = limits->message_bytes,
        .queued_bytes = limits->queued_bytes,
        .close_ms = limits->close_ms,
        .counters = &server->group.counters,
        .on_heard = server->options.websocket.on_heard != NULL ? on_heard : NULL,
        .is_urgent = server->options.sharing.is_urgent,
        .on_frame = on_frame,
        .on_message = on_message,
        .on_closed = on_closed,
    };
}

bool websocket_accept(struct net_server *server, uint64_t id, void *socket)
{
    const struct websocket_handlers *handlers = &server->options.websocket;
    assert(handlers->on_message != NULL && handlers->on_closed != NULL);
    struct connection *connection = connection_find(server, id);
    if (connection == NULL || connection->http == NULL || !http_conn_upgrade(connection->http)) {
        return false;
    }
    connection->socket = socket;
    connection->opening_frames = NET_OPENING_FRAMES;
    choose_task_kind(connection);
    connection->ws = ws_conn_open(connection->stream, &server->ws_conn_options, connection);
    connection_claim(connection, EVICTION_WEBSOCKET);
    server->group.counters.websockets++;
    return true;
}

static struct ws_conn *find_ws_conn(struct net_server *server, uint64_t id)
{
    struct connection *connection = connection_find(server, id);
    return connection != NULL ? connection->ws : NULL;
}

void websocket_send(struct net_server *server, uint64_t id, const char *text, size_t bytes)
{
    struct ws_conn *conn = find_ws_conn(server, id);
    if (conn != NULL) {
        ws_conn_send(conn, FRAME_TEXT, text, bytes);
    }
}

void websocket_send_binary(struct net_server *server, uint64_t id, const void *data, size_t bytes)
{
    struct ws_conn *conn = find_ws_conn(server, id);
    if (conn != NULL) {
        ws_conn_send(conn, FRAME_BINARY, data, bytes);
    }
}

void websocket_pause(struct net_server *server, uint64_t id)
{
    struct ws_conn *conn = find_ws_conn(server, id);
    if (conn != NULL) {
        ws_conn_pause(conn);
    }
}

void websocket_resume(struct net_server *server, uint64_t id)
{
    struct ws_conn *conn = find_ws_conn(server, id);
    if (conn != NULL) {
        ws_conn_resume(conn);
    }
}

void websocket_protect(struct net_server *server, uint64_t id, bool on)
{
    struct connection *connection = connection_find(server, id);
    if (connection == NULL || connection->ws == NULL || connection->is_protected == on) {
        return;
    }
    connection->is_protected = on;
    choose_task_kind(connection);
    connection_claim(connection, on ? EVICTION_KEPT : EVICTION_WEBSOCKET);
    if (on) {
        server->group.counters.protected_websockets++;
    } else {
        server->group.counters.protected_websockets--;
    }
}

void websocket_close(struct net_server *server, uint64_t id, uint16_t code, const char *reason)
{
    struct ws_conn *conn = find_ws_conn(server, id);
    if (conn != NULL) {
        ws_conn_close(conn, code, reason);
    }
}
