// Each state has a deadline:
//   IDLE     no request has begun          idle_ms, or request_ms before the first
//   READING  a request is arriving         request_ms
//   WAITING  the handler owes a reply      reply_ms
//   WRITING  the reply is on its way       reply_ms, then back to IDLE or on to CLOSING
//   CLOSING                                close_ms
// The stream is paused from WAITING until the kernel has the whole reply. That keeps pipelined
// requests in order, queues one reply at most, and lets other sockets in between two requests.
#include "api/net/exchange.h"

#include <string.h>

#include "api/net/handshake.h"
#include "api/net/http_parser.h"
#include "api/net/http_writer.h"

enum exchange_state {
    EXCHANGE_IDLE,
    EXCHANGE_READING,
    EXCHANGE_WAITING,
    EXCHANGE_WRITING,
    EXCHANGE_CLOSING,
};

struct exchange {
    struct connection *connection;
    struct net_server *server;
    struct stream *stream;
    enum exchange_state state;
    struct http_parser parser;
    char peer[INET6_ADDRSTRLEN];

    // What is kept of a request for its reply.
    struct http_manner manner;
    enum net_problem handshake_problem;
    char handshake_answer[HANDSHAKE_ANSWER_BYTES];
};

static const struct net_limits *limits_of(const struct exchange *exchange)
{
    return &exchange->server->options.limits;
}

static void enter(struct exchange *exchange, enum exchange_state state, uint32_t limit_ms)
{
    exchange->state = state;
    stream_set_deadline(exchange->stream, limit_ms);
}

static void init_parser(struct exchange *exchange)
{
    const struct net_limits *limits = limits_of(exchange);
    http_parser_init(&exchange->parser, HTTP_PARSE_REQUEST,
                     (struct http_limits){
                         .header_bytes = limits->header_bytes,
                         .header_count = limits->header_count,
                         .body_bytes = limits->body_bytes,
                     });
}

static void finish(struct exchange *exchange)
{
    enter(exchange, EXCHANGE_CLOSING, limits_of(exchange)->close_ms);
    stream_finish(exchange->stream);
}

static void cut(struct exchange *exchange)
{
    exchange->state = EXCHANGE_CLOSING;
    stream_abort(exchange->stream, 0);
}

static void respond(struct exchange *exchange, const struct http_response *response)
{
    http_write_response(stream_output(exchange->stream), response, exchange->manner, time(NULL));
    stream_pause(exchange->stream);
    enter(exchange, EXCHANGE_WRITING, limits_of(exchange)->reply_ms);
}

void exchange_refuse(struct exchange *exchange, enum net_problem problem)
{
    if (exchange->state != EXCHANGE_WAITING) {
        exchange->manner = exchange->parser.manner;
    }
    exchange->manner.keep_alive = false;
    exchange->server->group.counters.problems++;
    char body[NET_PROBLEM_BODY_BYTES];
    struct http_response response = net_problem_response(problem, body);
    respond(exchange, &response);
}

void http_reply(struct net_server *server, uint64_t id, const struct http_response *response)
{
    struct connection *connection = connection_find(server, id);
    struct exchange *exchange = connection != NULL ? connection->exchange : NULL;
    if (exchange == NULL || exchange->state != EXCHANGE_WAITING) {
        return;
    }
    if (http_headers_are_safe(response->headers, response->header_count, response->content_type)) {
        respond(exchange, response);
    } else {
        exchange_refuse(exchange, NET_PROBLEM_BAD_REPLY);
    }
}

// An upgrade frees the exchange inside the handler, so the request is moved out of it first.
static void dispatch(struct exchange *exchange)
{
    struct http_parser parser = exchange->parser;
    init_parser(exchange);
    char peer[sizeof exchange->peer];
    memcpy(peer, exchange->peer, sizeof peer);
    struct http_request request = http_parser_request(&parser);
    request.peer = peer;

    exchange->manner = parser.manner;
    exchange->handshake_problem =
        handshake_check_request(&request, parser.manner.old_version, exchange->handshake_answer);
    stream_pause(exchange->stream);
    enter(exchange, EXCHANGE_WAITING, limits_of(exchange)->reply_ms);

    struct net_server *server = exchange->server;
    server->group.counters.requests++;
    server->options.on_request(server->options.context, exchange->connection->id, &request);
    http_parser_release(&parser);
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct exchange *exchange = owner;
    struct http_parser *parser = &exchange->parser;
    size_t used = http_parser_feed(parser, data, bytes);
    if (parser->problem != NET_PROBLEM_NONE) {
        exchange_refuse(exchange, parser->problem);
        return used;
    }
    if (parser->done) {
        dispatch(exchange);
        return used;
    }
    if (parser->begun && exchange->state == EXCHANGE_IDLE) {
        enter(exchange, EXCHANGE_READING, limits_of(exchange)->request_ms);
    }
    if (parser->expects_continue) {
        parser->expects_continue = false;
        buffer_append_text(stream_output(exchange->stream), "HTTP/1.1 100 Continue\r\n\r\n");
    }
    return used;
}

static void on_end(void *owner)
{
    struct exchange *exchange = owner;
    if (exchange->state == EXCHANGE_READING) {
        exchange_refuse(exchange, NET_PROBLEM_TRUNCATED);
    } else {
        finish(exchange);
    }
}

static void on_drained(void *owner)
{
    struct exchange *exchange = owner;
    if (exchange->state != EXCHANGE_WRITING) {
        return;
    }
    if (exchange->manner.keep_alive) {
        enter(exchange, EXCHANGE_IDLE, limits_of(exchange)->idle_ms);
        stream_resume(exchange->stream);
    } else {
        finish(exchange);
    }
}

static void on_deadline(void *owner)
{
    struct exchange *exchange = owner;
    exchange->server->group.counters.timeouts += exchange->state != EXCHANGE_IDLE;
    if (exchange->state == EXCHANGE_READING) {
        exchange_refuse(exchange, NET_PROBLEM_REQUEST_TIMEOUT);
    } else if (exchange->state == EXCHANGE_WAITING) {
        exchange_refuse(exchange, NET_PROBLEM_REPLY_TIMEOUT);
    } else {
        cut(exchange);
    }
}

static void release(struct exchange *exchange)
{
    exchange->connection->exchange = NULL;
    http_parser_release(&exchange->parser);
    free(exchange);
}

static void on_closed(void *owner, int error)
{
    (void)error;
    struct exchange *exchange = owner;
    struct connection *connection = exchange->connection;
    release(exchange);
    connection_remove(connection);
}

void exchange_start(struct connection *connection)
{
    static const struct stream_handlers handlers = {
        .on_bytes = on_bytes,
        .on_end = on_end,
        .on_drained = on_drained,
        .on_deadline = on_deadline,
        .on_closed = on_closed,
    };
    struct exchange *exchange = net_allocate(sizeof *exchange);
    connection->exchange = exchange;
    exchange->connection = connection;
    exchange->server = connection->server;
    exchange->stream = connection->stream;
    listener_name_peer(stream_tcp(exchange->stream), exchange->peer);
    init_parser(exchange);
    stream_start(exchange->stream, &handlers, exchange);
    enter(exchange, EXCHANGE_IDLE, limits_of(exchange)->request_ms);
}

void exchange_wind_down(struct exchange *exchange)
{
    exchange->manner.keep_alive = false;
    if (exchange->state == EXCHANGE_IDLE) {
        cut(exchange);
    } else if (exchange->state == EXCHANGE_READING) {
        exchange_refuse(exchange, NET_PROBLEM_SHUTTING_DOWN);
    }
}

bool exchange_upgrade(struct exchange *exchange)
{
    if (exchange->state != EXCHANGE_WAITING || !stream_is_open(exchange->stream)) {
        return false;
    }
    enum net_problem problem =
        exchange->server->closing ? NET_PROBLEM_SHUTTING_DOWN : exchange->handshake_problem;
    if (problem != NET_PROBLEM_NONE) {
        exchange_refuse(exchange, problem);
        return false;
    }
    handshake_write_response(stream_output(exchange->stream), exchange->handshake_answer);
    release(exchange);
    return true;
}
