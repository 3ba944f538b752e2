/* A socket resolves its host, connects to each address in turn, and sends the handshake. Once that
 * is accepted, a ws_conn takes the stream over. A failure before then is reported from the close
 * callback of a handle, so that it never comes inside a call. */
#include "api/client/ws_client.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <uthash.h>

#include "api/client/url.h"
#include "api/net/http/http_parser.h"
#include "api/net/tls.h"
#include "api/net/ws/handshake.h"
#include "api/net/ws/ws_conn.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"

enum {
    PLAIN_PORT = 80,
    SECURE_PORT = 443,
    RESPONSE_HEADER_BYTES = 64 * 1024,
    RESPONSE_HEADER_COUNT = 256,
    ERROR_SIZE = 256,
};

/* Apart from its socket, which it may outlive: a lookup that has begun cannot be interrupted. */
struct tcp_connect {
    struct client_socket *socket; /* NULL once that has given up */
    uv_getaddrinfo_t lookup;
    uv_connect_t attempt;
    struct addrinfo *addresses;
    const struct addrinfo *untried;
};

/* What a socket needs only until it has opened. */
struct client_handshake {
    struct url url;
    char host[URL_HOST_SIZE]; /* without brackets */
    struct tcp_connect *connecting;
    struct buffer request;
    char answer[HANDSHAKE_ANSWER_BYTES];
    struct http_parser parser;
    struct task deadline;
    char error[ERROR_SIZE]; /* empty until it fails */
    uv_idle_t failure;      /* never started: it is closed when there is no stream to close */
};

struct client_socket {
    uint64_t id;
    struct ws_client *client;
    struct ws_client_options options; /* but for the URL, which is not kept */
    struct stream *stream;
    struct client_handshake *handshake; /* at most one of these two is set */
    struct ws_conn *conn;
    UT_hash_handle hh;
};

struct ws_client {
    struct client_socket *sockets;
    uint64_t last_id;
    struct tls_context *tls; /* NULL until it is needed */
    struct ws_conn_options conn_options;
    void (*on_closed)(void *context);
    void *context;
    bool closing;
    bool scheduler_closed;
    struct stream_group group;
};

static void close_if_empty(struct ws_client *client);

static void on_scheduler_closed(void *owner)
{
    struct ws_client *client = owner;
    client->scheduler_closed = true;
    close_if_empty(client);
}

/* A socket may still be started while the scheduler closes. It fails without needing one. */
static void close_if_empty(struct ws_client *client)
{
    if (!client->closing || client->sockets != NULL) {
        return;
    }
    if (!client->scheduler_closed) {
        scheduler_close(&client->group.scheduler, on_scheduler_closed, client);
    } else if (client->on_closed != NULL) {
        client->on_closed(client->context);
    }
}

static void free_handshake(struct client_socket *socket)
{
    if (socket->handshake != NULL) {
        buffer_release(&socket->handshake->request);
        http_parser_release(&socket->handshake->parser);
        free(socket->handshake);
        socket->handshake = NULL;
    }
}

static void end_socket(struct client_socket *socket, uint16_t code, const char *error)
{
    struct ws_client *client = socket->client;
    socket->conn = NULL;
    socket->options.on_closed(socket->options.context, code, error);
    HASH_DELETE(hh, client->sockets, socket);
    free_handshake(socket);
    free(socket);
    close_if_empty(client);
}

static void on_failure_closed(uv_handle_t *handle)
{
    struct client_socket *socket = handle->data;
    end_socket(socket, WEBSOCKET_LOST, socket->handshake->error);
}

/* Gives up a socket that has not opened. The first error stands. */
__attribute__((format(printf, 2, 3))) static void fail(struct client_socket *socket,
                                                       const char *format, ...)
{
    struct client_handshake *handshake = socket->handshake;
    if (handshake->error[0] != '\0') {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(handshake->error, sizeof handshake->error, format, arguments);
    va_end(arguments);
    task_cancel(&handshake->deadline);
    if (socket->stream != NULL) {
        stream_abort(socket->stream, UV_ECANCELED);
    } else if (handshake->connecting != NULL) {
        uv_cancel((uv_req_t *)&handshake->connecting->lookup);
    }
    /* A stream that has connected reports its own close. */
    if (handshake->connecting != NULL) {
        handshake->connecting->socket = NULL;
    } else if (socket->stream != NULL) {
        return;
    }
    uv_idle_init(socket->client->group.loop, &handshake->failure);
    handshake->failure.data = socket;
    uv_close((uv_handle_t *)&handshake->failure, on_failure_closed);
}

static void expect_response(struct http_parser *parser)
{
    http_parser_init(parser, HTTP_PARSE_RESPONSE_HEAD,
                     (struct http_limits){.header_bytes = RESPONSE_HEADER_BYTES,
                                          .header_count = RESPONSE_HEADER_COUNT});
}

static void take_response(struct client_socket *socket)
{
    struct client_handshake *handshake = socket->handshake;
    struct http_response response = http_parser_response(&handshake->parser);
    if (response.status < 200 && response.status != 101) {
        /* An interim response: the real one follows. */
        http_parser_release(&handshake->parser);
        expect_response(&handshake->parser);
    } else if (!handshake_check_response(&response, handshake->answer)) {
        fail(socket, "the server did not accept the WebSocket (status %d%s)", response.status,
             response.status == 101 ? ", with a wrong handshake" : "");
    } else {
        task_cancel(&handshake->deadline);
        free_handshake(socket);
        socket->conn = ws_conn_open(socket->stream, &socket->client->conn_options, socket);
        if (socket->options.on_open != NULL) {
            socket->options.on_open(socket->options.context);
        }
    }
}

static void check_parser(struct client_socket *socket)
{
    const struct http_parser *parser = &socket->handshake->parser;
    if (parser->problem != NET_PROBLEM_NONE) {
        fail(socket, "bad response. %s", net_problem_describe(parser->problem)->detail);
    } else if (parser->done) {
        take_response(socket);
    }
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct client_socket *socket = owner;
    size_t used = http_parser_feed(&socket->handshake->parser, data, bytes);
    check_parser(socket);
    return used;
}

static void on_end(void *owner)
{
    struct client_socket *socket = owner;
    if (!socket->handshake->parser.begun) {
        fail(socket, "the connection closed without a response");
    }
    http_parser_finish(&socket->handshake->parser);
    check_parser(socket);
}

static void on_stream_closed(void *owner, int error)
{
    (void)error;
    struct client_socket *socket = owner;
    fail(socket, "%s", stream_explain(socket->stream));
    end_socket(socket, WEBSOCKET_LOST, socket->handshake->error);
}

static void send_handshake(struct client_socket *socket)
{
    static const struct stream_handlers handlers = {
        .on_bytes = on_bytes, .on_end = on_end, .on_closed = on_stream_closed};
    struct client_handshake *handshake = socket->handshake;
    if (handshake->url.secure) {
        stream_secure(socket->stream, tls_connect(socket->client->tls, handshake->host));
    }
    stream_start(socket->stream, &handlers, socket);
    *stream_output(socket->stream) = buffer_take(&handshake->request);
}

static void end_connecting(struct tcp_connect *connecting)
{
    if (connecting->socket != NULL) {
        connecting->socket->handshake->connecting = NULL;
    }
    uv_freeaddrinfo(connecting->addresses);
    free(connecting);
}

static void on_connected(uv_connect_t *attempt, int error);

static void try_next_address(struct tcp_connect *connecting, int error)
{
    struct client_socket *socket = connecting->socket;
    while (connecting->untried != NULL) {
        const struct sockaddr *address = connecting->untried->ai_addr;
        connecting->untried = connecting->untried->ai_next;
        socket->stream = stream_new(&socket->client->group);
        error =
            uv_tcp_connect(&connecting->attempt, stream_tcp(socket->stream), address, on_connected);
        if (error == 0) {
            return;
        }
        stream_abort(socket->stream, error);
    }
    socket->stream = NULL;
    end_connecting(connecting);
    fail(socket, "cannot connect: %s", uv_strerror(error));
}

static void on_connected(uv_connect_t *attempt, int error)
{
    struct tcp_connect *connecting = attempt->data;
    struct client_socket *socket = connecting->socket;
    if (socket != NULL && error < 0) {
        stream_abort(socket->stream, error);
        try_next_address(connecting, error);
        return;
    }
    end_connecting(connecting);
    if (socket != NULL) {
        send_handshake(socket);
    }
}

static void on_resolved(uv_getaddrinfo_t *lookup, int error, struct addrinfo *addresses)
{
    struct tcp_connect *connecting = lookup->data;
    struct client_socket *socket = connecting->socket;
    connecting->untried = connecting->addresses = addresses;
    if (socket != NULL && error == 0) {
        try_next_address(connecting, UV_EAI_NODATA);
        return;
    }
    end_connecting(connecting);
    if (socket != NULL) {
        fail(socket, "cannot resolve the host: %s", uv_strerror(error));
    }
}

static void resolve(struct client_socket *socket)
{
    struct client_handshake *handshake = socket->handshake;
    const struct url *url = &handshake->url;
    const char *host = url->host + (url->host[0] == '[');
    memcpy(handshake->host, host, strcspn(host, "]"));
    int default_port = url->secure ? SECURE_PORT : PLAIN_PORT;
    char port[sizeof "65535"];
    (void)snprintf(port, sizeof port, "%u",
                   (uint16_t)(url->port != URL_PORT_NONE ? url->port : default_port));

    struct tcp_connect *connecting = memory_zeroed(1, sizeof *connecting);
    connecting->socket = socket;
    connecting->lookup.data = connecting->attempt.data = connecting;
    handshake->connecting = connecting;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = uv_getaddrinfo(socket->client->group.loop, &connecting->lookup, on_resolved,
                               handshake->host, port, &hints);
    if (error < 0) {
        on_resolved(&connecting->lookup, error, NULL);
    }
}

static bool write_request(struct client_handshake *handshake, const char *url)
{
    struct buffer *request = &handshake->request;
    buffer_append_text(request, "GET ");
    if (!url_parse(url, "ws", &handshake->url, request) || handshake->url.has_login) {
        return false;
    }
    buffer_printf(request, " HTTP/1.1\r\nHost: %s", handshake->url.host);
    if (handshake->url.port != URL_PORT_NONE) {
        buffer_printf(request, ":%d", handshake->url.port);
    }
    buffer_append_text(request, "\r\n");
    uint8_t nonce[HANDSHAKE_NONCE_BYTES];
    random_fill(nonce, sizeof nonce);
    handshake_write_headers(request, nonce, handshake->answer);
    buffer_append_text(request, "\r\n");
    return true;
}

static void on_deadline(void *owner)
{
    struct client_socket *socket = owner;
    fail(socket, "no %s within %u ms",
         socket->handshake->connecting == NULL ? "response" : "connection",
         socket->options.timeout_ms);
}

uint64_t ws_client_connect(struct ws_client *client, const struct ws_client_options *options)
{
    assert(options->on_message != NULL && options->on_closed != NULL);
    struct client_handshake *handshake = memory_zeroed(1, sizeof *handshake);
    struct client_socket *socket = memory_allocate(sizeof *socket);
    *socket = (struct client_socket){++client->last_id, client, *options, .handshake = handshake};
    HASH_ADD(hh, client->sockets, id, sizeof socket->id, socket);
    if (options->timeout_ms == 0) {
        socket->options.timeout_ms = WS_CLIENT_DEFAULT_TIMEOUT_MS;
    }
    handshake->deadline = (struct task){.run = on_deadline, .owner = socket};
    expect_response(&handshake->parser);

    if (client->closing) {
        fail(socket, "the client is closing");
    } else if (!write_request(handshake, options->url)) {
        fail(socket, "expected a URL like ws://HOST:PORT/PATH, or wss://");
    } else {
        if (handshake->url.secure && client->tls == NULL) {
            client->tls = tls_context_for_client();
        }
        scheduler_after(&client->group.scheduler, &handshake->deadline, socket->options.timeout_ms);
        resolve(socket);
    }
    return socket->id;
}

static void on_conn_message(void *owner, const struct websocket_message *message)
{
    struct client_socket *socket = owner;
    socket->options.on_message(socket->options.context, message);
}

static void on_conn_closed(void *owner, uint16_t code, int error)
{
    const char *reason = error < 0 ? uv_strerror(error) : "the connection ended without a close";
    end_socket(owner, code, code == WEBSOCKET_LOST ? reason : NULL);
}

struct ws_client *ws_client_new(uv_loop_t *loop)
{
    struct ws_client *client = memory_zeroed(1, sizeof *client);
    stream_group_init(&client->group, loop);
    client->conn_options = (struct ws_conn_options){
        .is_client = true,
        .message_bytes = WS_CLIENT_MESSAGE_BYTES,
        .queued_bytes = WS_CLIENT_QUEUED_BYTES,
        .close_ms = WS_CLIENT_CLOSE_MS,
        .counters = &client->group.counters,
        .on_message = on_conn_message,
        .on_closed = on_conn_closed,
    };
    return client;
}

static struct client_socket *find_socket(struct ws_client *client, uint64_t id)
{
    struct client_socket *socket;
    HASH_FIND(hh, client->sockets, &id, sizeof id, socket);
    return socket;
}

static void send_message(struct client_socket *socket, enum frame_opcode opcode, const void *data,
                         size_t bytes)
{
    if (socket != NULL && socket->conn != NULL) {
        ws_conn_send(socket->conn, opcode, data, bytes);
    }
}

void ws_client_send(struct ws_client *client, uint64_t id, const char *text, size_t bytes)
{
    send_message(find_socket(client, id), FRAME_TEXT, text, bytes);
}

void ws_client_send_binary(struct ws_client *client, uint64_t id, const void *data, size_t bytes)
{
    send_message(find_socket(client, id), FRAME_BINARY, data, bytes);
}

static void disconnect(struct client_socket *socket, uint16_t code)
{
    if (socket->handshake != NULL) {
        fail(socket, "cancelled");
    } else if (socket->conn != NULL && code == WEBSOCKET_LOST) {
        stream_abort(socket->stream, UV_ECANCELED);
    } else if (socket->conn != NULL) {
        ws_conn_close(socket->conn, code, NULL);
    }
}

void ws_client_disconnect(struct ws_client *client, uint64_t id, uint16_t code)
{
    struct client_socket *socket = find_socket(client, id);
    if (socket != NULL) {
        disconnect(socket, code);
    }
}

void ws_client_close(struct ws_client *client, void (*on_closed)(void *context), void *context)
{
    if (client->closing) {
        return;
    }
    client->closing = true;
    client->on_closed = on_closed;
    client->context = context;
    for (struct client_socket *socket = client->sockets; socket != NULL; socket = socket->hh.next) {
        disconnect(socket, WEBSOCKET_GOING_AWAY);
    }
    close_if_empty(client);
}

void ws_client_free(struct ws_client *client)
{
    if (client != NULL) {
        assert(client->scheduler_closed && client->sockets == NULL);
        tls_context_free(client->tls);
        free(client);
    }
}
