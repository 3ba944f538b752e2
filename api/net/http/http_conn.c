/* Each state has a deadline:
 *   IDLE     no request has begun          idle_ms, or request_ms before the first
 *   READING  a request is arriving         request_ms; a bulky one ends by waiting for its turn
 *   WAITING  the handler owes a reply      reply_ms
 *   DELAYED  the reply is held back        its delay_ms
 *   STREAMING it owes the rest of one      reply_ms for each piece
 *   WRITING  the reply is on its way       reply_ms, then back to IDLE or on to CLOSING
 *   CLOSING                                close_ms
 * The stream is paused from WAITING until the kernel has the whole reply. That keeps pipelined
 * requests in order, queues one reply at most, and lets other sockets in between two requests. */
#include "api/net/http/http_conn.h"

#include <string.h>
#include <sys/socket.h>

#include "api/net/http/http_parser.h"
#include "api/net/http/http_writer.h"
#include "api/net/ws/handshake.h"
#include "engine/base/memory.h"

enum http_conn_state {
    HTTP_CONN_IDLE,
    HTTP_CONN_READING,
    HTTP_CONN_WAITING,
    HTTP_CONN_DELAYED,
    HTTP_CONN_STREAMING,
    HTTP_CONN_WRITING,
    HTTP_CONN_CLOSING,
};

struct http_conn {
    struct connection *connection;
    struct net_server *server;
    struct stream *stream;
    enum http_conn_state state;
    struct http_parser parser;
    char peer[INET6_ADDRSTRLEN];
    uint64_t client; /* of the peer */
    bool dispatched; /* a request has been, and no other has begun since */

    /* What is kept of a request for its reply. */
    struct http_reply_mode reply_mode;
    struct http_flow flow;
    struct buffer delayed;
    enum net_problem handshake_problem;
    char handshake_answer[HANDSHAKE_ANSWER_BYTES];
};

static const struct net_limits *limits_of(const struct http_conn *conn)
{
    return &conn->server->options.limits;
}

static void enter(struct http_conn *conn, enum http_conn_state state, uint32_t limit_ms)
{
    static const enum eviction_claim claims[] = {
        [HTTP_CONN_IDLE] = EVICTION_HTTP,      [HTTP_CONN_READING] = EVICTION_HTTP,
        [HTTP_CONN_WAITING] = EVICTION_KEPT,   [HTTP_CONN_WRITING] = EVICTION_UNREAD,
        [HTTP_CONN_STREAMING] = EVICTION_KEPT, [HTTP_CONN_CLOSING] = EVICTION_HTTP,
        [HTTP_CONN_DELAYED] = EVICTION_HTTP,
    };
    conn->state = state;
    connection_claim(conn->connection, claims[state]);
    stream_set_deadline(conn->stream, limit_ms);
}

static void init_parser(struct http_conn *conn)
{
    const struct net_limits *limits = limits_of(conn);
    http_parser_init(&conn->parser, HTTP_PARSE_REQUEST,
                     (struct http_limits){
                         .header_bytes = limits->header_bytes,
                         .header_count = limits->header_count,
                         .body_bytes = limits->body_bytes,
                     });
}

static void finish(struct http_conn *conn)
{
    enter(conn, HTTP_CONN_CLOSING, limits_of(conn)->close_ms);
    stream_finish(conn->stream);
}

static void cut(struct http_conn *conn)
{
    bool in_mid_body = conn->state == HTTP_CONN_STREAMING;
    conn->state = HTTP_CONN_CLOSING;
    if (in_mid_body) {
        /* Without TLS's close_notify, which would vouch for the body's end. */
        stream_abort(conn->stream, 0);
    } else {
        stream_drop(conn->stream);
    }
}

static void respond(struct http_conn *conn, const struct http_response *response)
{
    bool delayed = response->delay_ms > 0 && !conn->server->closing;
    http_write_response(delayed ? &conn->delayed : stream_output(conn->stream), response,
                        conn->reply_mode, time(NULL));
    stream_pause(conn->stream);
    enter(conn, delayed ? HTTP_CONN_DELAYED : HTTP_CONN_WRITING,
          delayed ? response->delay_ms : limits_of(conn)->reply_ms);
}

static void send_delayed(struct http_conn *conn)
{
    buffer_append(stream_output(conn->stream), conn->delayed.data, conn->delayed.bytes);
    buffer_release(&conn->delayed);
    enter(conn, HTTP_CONN_WRITING, limits_of(conn)->reply_ms);
}

static void report_overhead(const struct http_conn *conn)
{
    const struct net_server_options *options = &conn->server->options;
    if (options->sharing.on_overhead != NULL) {
        options->sharing.on_overhead(options->context, conn->client);
    }
}

void http_conn_refuse(struct http_conn *conn, enum net_problem problem)
{
    if (conn->state != HTTP_CONN_WAITING) {
        conn->reply_mode = conn->parser.reply_mode;
    }
    conn->reply_mode.keep_alive = false;
    conn->server->group.counters.problems++;
    conn->server->group.counters.by_problem[problem]++;
    char body[NET_PROBLEM_BODY_BYTES];
    struct http_response response = net_problem_response(problem, body);
    respond(conn, &response);
}

static struct http_conn *find_in(struct net_server *server, uint64_t id, enum http_conn_state state)
{
    struct connection *connection = connection_find(server, id);
    struct http_conn *conn = connection != NULL ? connection->http : NULL;
    return conn != NULL && conn->state == state ? conn : NULL;
}

void http_reply(struct net_server *server, uint64_t id, const struct http_response *response)
{
    struct http_conn *conn = find_in(server, id, HTTP_CONN_WAITING);
    if (conn == NULL) {
        return;
    }
    if (http_headers_are_safe(response->headers, response->header_count, response->content_type)) {
        respond(conn, response);
    } else {
        http_conn_refuse(conn, NET_PROBLEM_BAD_REPLY);
    }
}

/* An HTTP/1.0 body ends with its connection, so there only a reset can say that it broke off. */
static void reset_if_cut(struct http_conn *conn, bool reset)
{
    struct linger linger = {.l_onoff = reset ? 1 : 0};
    uv_os_fd_t descriptor;
    if (conn->reply_mode.old_version &&
        uv_fileno((uv_handle_t *)stream_tcp(conn->stream), &descriptor) == 0) {
        setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &linger, sizeof linger);
    }
}

void http_begin(struct net_server *server, uint64_t id, const struct http_response *response,
                struct http_flow flow)
{
    struct http_conn *conn = find_in(server, id, HTTP_CONN_WAITING);
    if (conn == NULL) {
        return;
    }
    if (!http_headers_are_safe(response->headers, response->header_count, response->content_type)) {
        http_conn_refuse(conn, NET_PROBLEM_BAD_REPLY);
        return;
    }
    /* After a HEAD, the caller's later calls must not reach the connection's next request. */
    struct http_reply_mode *reply_mode = &conn->reply_mode;
    reply_mode->keep_alive =
        reply_mode->keep_alive && !reply_mode->old_version && !reply_mode->head_only;
    conn->flow = flow;
    http_write_open_head(stream_output(conn->stream), response, *reply_mode, time(NULL));
    reset_if_cut(conn, !reply_mode->head_only);
    enter(conn, reply_mode->head_only ? HTTP_CONN_WRITING : HTTP_CONN_STREAMING,
          limits_of(conn)->reply_ms);
}

void http_continue(struct net_server *server, uint64_t id, const char *data, size_t bytes)
{
    struct http_conn *conn = find_in(server, id, HTTP_CONN_STREAMING);
    if (conn != NULL && bytes > 0) {
        http_write_piece(stream_output(conn->stream), data, bytes, conn->reply_mode);
        enter(conn, HTTP_CONN_STREAMING, limits_of(conn)->reply_ms);
    }
}

void http_end(struct net_server *server, uint64_t id, bool whole)
{
    struct http_conn *conn = find_in(server, id, HTTP_CONN_STREAMING);
    if (conn != NULL && whole) {
        http_write_piece(stream_output(conn->stream), "", 0, conn->reply_mode);
        enter(conn, HTTP_CONN_WRITING, limits_of(conn)->reply_ms);
    } else if (conn != NULL) {
        cut(conn);
    }
}

bool http_is_awaited(struct net_server *server, uint64_t id)
{
    struct http_conn *conn = find_in(server, id, HTTP_CONN_WAITING);
    conn = conn != NULL ? conn : find_in(server, id, HTTP_CONN_STREAMING);
    return conn != NULL && !stream_peer_has_ended(conn->stream);
}

/* An upgrade frees the http_conn inside the handler, so the request is moved out of it first. */
static void dispatch(void *owner)
{
    struct http_conn *conn = owner;
    struct http_parser parser = conn->parser;
    init_parser(conn);
    char peer[sizeof conn->peer];
    memcpy(peer, conn->peer, sizeof peer);
    struct http_request request = http_parser_request(&parser);
    request.peer = peer;

    conn->dispatched = true;
    conn->reply_mode = parser.reply_mode;
    conn->handshake_problem =
        handshake_check_request(&request, parser.reply_mode.old_version, conn->handshake_answer);
    stream_pause(conn->stream);
    enter(conn, HTTP_CONN_WAITING, limits_of(conn)->reply_ms);

    struct net_server *server = conn->server;
    server->group.counters.requests++;
    server->options.on_request(server->options.context, conn->connection->id, &request);
    http_parser_release(&parser);
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct http_conn *conn = owner;
    struct http_parser *parser = &conn->parser;
    size_t used = http_parser_feed(parser, data, bytes);
    if (parser->begun || parser->problem != NET_PROBLEM_NONE) {
        conn->dispatched = false;
    }
    if (parser->problem != NET_PROBLEM_NONE) {
        http_conn_refuse(conn, parser->problem);
        return used;
    }
    if (parser->done && http_parser_request(parser).body_bytes <= STREAM_BULKY_BYTES) {
        dispatch(conn);
        return used;
    }
    if (parser->begun && conn->state == HTTP_CONN_IDLE) {
        enter(conn, HTTP_CONN_READING, limits_of(conn)->request_ms);
    }
    if (parser->done) {
        stream_await_turn(conn->stream, TASK_BULKY);
    } else if (parser->expects_continue) {
        parser->expects_continue = false;
        buffer_append_text(stream_output(conn->stream), "HTTP/1.1 100 Continue\r\n\r\n");
    }
    return used;
}

static void on_end(void *owner)
{
    struct http_conn *conn = owner;
    if (conn->state == HTTP_CONN_READING) {
        http_conn_refuse(conn, NET_PROBLEM_TRUNCATED);
    } else {
        finish(conn);
    }
}

static void on_drained(void *owner)
{
    struct http_conn *conn = owner;
    if (conn->state == HTTP_CONN_STREAMING) {
        conn->flow.on_taken(conn->flow.context);
        return;
    }
    if (conn->state != HTTP_CONN_WRITING) {
        return;
    }
    reset_if_cut(conn, false);
    if (conn->reply_mode.keep_alive) {
        enter(conn, HTTP_CONN_IDLE, limits_of(conn)->idle_ms);
        stream_set_task_kind(conn->stream, TASK_ESTABLISHED);
        stream_resume(conn->stream);
    } else {
        finish(conn);
    }
}

static void on_deadline(void *owner)
{
    struct http_conn *conn = owner;
    if (conn->state == HTTP_CONN_DELAYED) {
        send_delayed(conn);
        return;
    }
    conn->server->group.counters.timeouts += conn->state != HTTP_CONN_IDLE;
    if (conn->state == HTTP_CONN_READING) {
        http_conn_refuse(conn, NET_PROBLEM_REQUEST_TIMEOUT);
    } else if (conn->state == HTTP_CONN_WAITING) {
        http_conn_refuse(conn, NET_PROBLEM_REPLY_TIMEOUT);
    } else {
        cut(conn);
    }
}

static void release(struct http_conn *conn)
{
    conn->connection->http = NULL;
    http_parser_release(&conn->parser);
    buffer_release(&conn->delayed);
    free(conn);
}

static void on_closed(void *owner, int error)
{
    (void)error;
    struct http_conn *conn = owner;
    struct connection *connection = conn->connection;
    if (!conn->dispatched) {
        report_overhead(conn);
    }
    release(conn);
    connection_remove(connection);
}

void http_conn_start(struct connection *connection)
{
    static const struct stream_handlers handlers = {
        .on_bytes = on_bytes,
        .on_end = on_end,
        .on_drained = on_drained,
        .on_deadline = on_deadline,
        .on_turn = dispatch,
        .on_closed = on_closed,
    };
    struct http_conn *conn = memory_zeroed(1, sizeof *conn);
    connection->http = conn;
    conn->connection = connection;
    conn->server = connection->server;
    conn->stream = connection->stream;
    tcp_name_peer(stream_tcp(conn->stream), conn->peer);
    init_parser(conn);
    const struct net_server_options *options = &conn->server->options;
    if (options->sharing.client_of != NULL) {
        conn->client = options->sharing.client_of(options->context, conn->peer);
    }
    if (conn->server->tls != NULL) {
        report_overhead(conn);
    }
    stream_set_client(conn->stream, conn->client);
    stream_set_task_kind(conn->stream, TASK_OPENING);
    stream_start(conn->stream, &handlers, conn);
    enter(conn, HTTP_CONN_IDLE, limits_of(conn)->request_ms);
}

void http_conn_wind_down(struct http_conn *conn)
{
    conn->reply_mode.keep_alive = false;
    if (conn->state == HTTP_CONN_IDLE) {
        cut(conn);
    } else if (conn->state == HTTP_CONN_READING) {
        http_conn_refuse(conn, NET_PROBLEM_SHUTTING_DOWN);
    } else if (conn->state == HTTP_CONN_DELAYED) {
        send_delayed(conn);
    }
}

void http_conn_evict(struct http_conn *conn)
{
    if (conn->state == HTTP_CONN_READING) {
        http_conn_refuse(conn, NET_PROBLEM_CONNECTIONS);
    }
    cut(conn);
}

bool http_conn_upgrade(struct http_conn *conn)
{
    if (conn->state != HTTP_CONN_WAITING || !stream_is_open(conn->stream)) {
        return false;
    }
    enum net_problem problem =
        conn->server->closing ? NET_PROBLEM_SHUTTING_DOWN : conn->handshake_problem;
    if (problem != NET_PROBLEM_NONE) {
        http_conn_refuse(conn, problem);
        return false;
    }
    handshake_write_response(stream_output(conn->stream), conn->handshake_answer);
    release(conn);
    return true;
}
