/* Each state has a deadline:
 *   IDLE     no request has begun          idle_ms, or request_ms before the first
 *   READING  a request is arriving         request_ms; a bulky one ends by waiting in line
 *   WAITING  the handler owes a reply      reply_ms
 *   DELAYED  the reply is held back        its delay_ms
 *   FLOWING  it owes the rest of one       reply_ms for each piece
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

enum dialogue_state {
    DIALOGUE_IDLE,
    DIALOGUE_READING,
    DIALOGUE_WAITING,
    DIALOGUE_DELAYED,
    DIALOGUE_FLOWING,
    DIALOGUE_WRITING,
    DIALOGUE_CLOSING,
};

struct dialogue {
    struct connection *connection;
    struct net_server *server;
    struct stream *stream;
    enum dialogue_state state;
    struct http_parser parser;
    char peer[INET6_ADDRSTRLEN];
    uint64_t client; /* of the peer */
    bool dispatched; /* a request has been, and no other has begun since */

    /* What is kept of a request for its reply. */
    struct http_manner manner;
    struct http_flow flow;
    struct buffer delayed;
    enum net_problem handshake_problem;
    char handshake_answer[HANDSHAKE_ANSWER_BYTES];
};

static const struct net_limits *limits_of(const struct dialogue *dialogue)
{
    return &dialogue->server->options.limits;
}

static void enter(struct dialogue *dialogue, enum dialogue_state state, uint32_t limit_ms)
{
    static const enum eviction_claim claims[] = {
        [DIALOGUE_IDLE] = EVICTION_HTTP,    [DIALOGUE_READING] = EVICTION_HTTP,
        [DIALOGUE_WAITING] = EVICTION_KEPT, [DIALOGUE_WRITING] = EVICTION_UNREAD,
        [DIALOGUE_FLOWING] = EVICTION_KEPT, [DIALOGUE_CLOSING] = EVICTION_HTTP,
        [DIALOGUE_DELAYED] = EVICTION_HTTP,
    };
    dialogue->state = state;
    connection_claim(dialogue->connection, claims[state]);
    stream_set_deadline(dialogue->stream, limit_ms);
}

static void init_parser(struct dialogue *dialogue)
{
    const struct net_limits *limits = limits_of(dialogue);
    http_parser_init(&dialogue->parser, HTTP_PARSE_REQUEST,
                     (struct http_limits){
                         .header_bytes = limits->header_bytes,
                         .header_count = limits->header_count,
                         .body_bytes = limits->body_bytes,
                     });
}

static void finish(struct dialogue *dialogue)
{
    enter(dialogue, DIALOGUE_CLOSING, limits_of(dialogue)->close_ms);
    stream_finish(dialogue->stream);
}

static void cut(struct dialogue *dialogue)
{
    bool in_mid_body = dialogue->state == DIALOGUE_FLOWING;
    dialogue->state = DIALOGUE_CLOSING;
    if (in_mid_body) {
        /* Without TLS's close_notify, which would vouch for the body's end. */
        stream_abort(dialogue->stream, 0);
    } else {
        stream_drop(dialogue->stream);
    }
}

static void respond(struct dialogue *dialogue, const struct http_response *response)
{
    bool delayed = response->delay_ms > 0 && !dialogue->server->closing;
    http_write_response(delayed ? &dialogue->delayed : stream_output(dialogue->stream), response,
                        dialogue->manner, time(NULL));
    stream_pause(dialogue->stream);
    enter(dialogue, delayed ? DIALOGUE_DELAYED : DIALOGUE_WRITING,
          delayed ? response->delay_ms : limits_of(dialogue)->reply_ms);
}

static void send_delayed(struct dialogue *dialogue)
{
    buffer_append(stream_output(dialogue->stream), dialogue->delayed.data, dialogue->delayed.bytes);
    buffer_release(&dialogue->delayed);
    enter(dialogue, DIALOGUE_WRITING, limits_of(dialogue)->reply_ms);
}

static void report_overhead(const struct dialogue *dialogue)
{
    const struct net_server_options *options = &dialogue->server->options;
    if (options->sharing.on_overhead != NULL) {
        options->sharing.on_overhead(options->context, dialogue->client);
    }
}

void http_conn_refuse(struct dialogue *dialogue, enum net_problem problem)
{
    if (dialogue->state != DIALOGUE_WAITING) {
        dialogue->manner = dialogue->parser.manner;
    }
    dialogue->manner.keep_alive = false;
    dialogue->server->group.counters.problems++;
    dialogue->server->group.counters.by_problem[problem]++;
    char body[NET_PROBLEM_BODY_BYTES];
    struct http_response response = net_problem_response(problem, body);
    respond(dialogue, &response);
}

static struct dialogue *find_in(struct net_server *server, uint64_t id, enum dialogue_state state)
{
    struct connection *connection = connection_find(server, id);
    struct dialogue *dialogue = connection != NULL ? connection->dialogue : NULL;
    return dialogue != NULL && dialogue->state == state ? dialogue : NULL;
}

void http_reply(struct net_server *server, uint64_t id, const struct http_response *response)
{
    struct dialogue *dialogue = find_in(server, id, DIALOGUE_WAITING);
    if (dialogue == NULL) {
        return;
    }
    if (http_headers_are_safe(response->headers, response->header_count, response->content_type)) {
        respond(dialogue, response);
    } else {
        http_conn_refuse(dialogue, NET_PROBLEM_BAD_REPLY);
    }
}

/* An HTTP/1.0 body ends with its connection, so there only a reset can say that it broke off. */
static void reset_if_cut(struct dialogue *dialogue, bool reset)
{
    struct linger linger = {.l_onoff = reset ? 1 : 0};
    uv_os_fd_t descriptor;
    if (dialogue->manner.old_version &&
        uv_fileno((uv_handle_t *)stream_tcp(dialogue->stream), &descriptor) == 0) {
        setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &linger, sizeof linger);
    }
}

void http_begin(struct net_server *server, uint64_t id, const struct http_response *response,
                struct http_flow flow)
{
    struct dialogue *dialogue = find_in(server, id, DIALOGUE_WAITING);
    if (dialogue == NULL) {
        return;
    }
    if (!http_headers_are_safe(response->headers, response->header_count, response->content_type)) {
        http_conn_refuse(dialogue, NET_PROBLEM_BAD_REPLY);
        return;
    }
    /* After a HEAD, the caller's later calls must not reach the connection's next request. */
    struct http_manner *manner = &dialogue->manner;
    manner->keep_alive = manner->keep_alive && !manner->old_version && !manner->head_only;
    dialogue->flow = flow;
    http_write_open_head(stream_output(dialogue->stream), response, *manner, time(NULL));
    reset_if_cut(dialogue, !manner->head_only);
    enter(dialogue, manner->head_only ? DIALOGUE_WRITING : DIALOGUE_FLOWING,
          limits_of(dialogue)->reply_ms);
}

void http_continue(struct net_server *server, uint64_t id, const char *data, size_t bytes)
{
    struct dialogue *dialogue = find_in(server, id, DIALOGUE_FLOWING);
    if (dialogue != NULL && bytes > 0) {
        http_write_piece(stream_output(dialogue->stream), data, bytes, dialogue->manner);
        enter(dialogue, DIALOGUE_FLOWING, limits_of(dialogue)->reply_ms);
    }
}

void http_end(struct net_server *server, uint64_t id, bool whole)
{
    struct dialogue *dialogue = find_in(server, id, DIALOGUE_FLOWING);
    if (dialogue != NULL && whole) {
        http_write_piece(stream_output(dialogue->stream), "", 0, dialogue->manner);
        enter(dialogue, DIALOGUE_WRITING, limits_of(dialogue)->reply_ms);
    } else if (dialogue != NULL) {
        cut(dialogue);
    }
}

bool http_is_awaited(struct net_server *server, uint64_t id)
{
    struct dialogue *dialogue = find_in(server, id, DIALOGUE_WAITING);
    dialogue = dialogue != NULL ? dialogue : find_in(server, id, DIALOGUE_FLOWING);
    return dialogue != NULL && !stream_peer_has_ended(dialogue->stream);
}

/* An upgrade frees the dialogue inside the handler, so the request is moved out of it first. */
static void dispatch(void *owner)
{
    struct dialogue *dialogue = owner;
    struct http_parser parser = dialogue->parser;
    init_parser(dialogue);
    char peer[sizeof dialogue->peer];
    memcpy(peer, dialogue->peer, sizeof peer);
    struct http_request request = http_parser_request(&parser);
    request.peer = peer;

    dialogue->dispatched = true;
    dialogue->manner = parser.manner;
    dialogue->handshake_problem =
        handshake_check_request(&request, parser.manner.old_version, dialogue->handshake_answer);
    stream_pause(dialogue->stream);
    enter(dialogue, DIALOGUE_WAITING, limits_of(dialogue)->reply_ms);

    struct net_server *server = dialogue->server;
    server->group.counters.requests++;
    server->options.on_request(server->options.context, dialogue->connection->id, &request);
    http_parser_release(&parser);
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct dialogue *dialogue = owner;
    struct http_parser *parser = &dialogue->parser;
    size_t used = http_parser_feed(parser, data, bytes);
    if (parser->begun || parser->problem != NET_PROBLEM_NONE) {
        dialogue->dispatched = false;
    }
    if (parser->problem != NET_PROBLEM_NONE) {
        http_conn_refuse(dialogue, parser->problem);
        return used;
    }
    if (parser->done && http_parser_request(parser).body_bytes <= STREAM_BULKY_BYTES) {
        dispatch(dialogue);
        return used;
    }
    if (parser->begun && dialogue->state == DIALOGUE_IDLE) {
        enter(dialogue, DIALOGUE_READING, limits_of(dialogue)->request_ms);
    }
    if (parser->done) {
        stream_wait_in_line(dialogue->stream, TASK_BULKY);
    } else if (parser->expects_continue) {
        parser->expects_continue = false;
        buffer_append_text(stream_output(dialogue->stream), "HTTP/1.1 100 Continue\r\n\r\n");
    }
    return used;
}

static void on_end(void *owner)
{
    struct dialogue *dialogue = owner;
    if (dialogue->state == DIALOGUE_READING) {
        http_conn_refuse(dialogue, NET_PROBLEM_TRUNCATED);
    } else {
        finish(dialogue);
    }
}

static void on_drained(void *owner)
{
    struct dialogue *dialogue = owner;
    if (dialogue->state == DIALOGUE_FLOWING) {
        dialogue->flow.on_taken(dialogue->flow.context);
        return;
    }
    if (dialogue->state != DIALOGUE_WRITING) {
        return;
    }
    reset_if_cut(dialogue, false);
    if (dialogue->manner.keep_alive) {
        enter(dialogue, DIALOGUE_IDLE, limits_of(dialogue)->idle_ms);
        stream_set_line(dialogue->stream, TASK_ESTABLISHED);
        stream_resume(dialogue->stream);
    } else {
        finish(dialogue);
    }
}

static void on_deadline(void *owner)
{
    struct dialogue *dialogue = owner;
    if (dialogue->state == DIALOGUE_DELAYED) {
        send_delayed(dialogue);
        return;
    }
    dialogue->server->group.counters.timeouts += dialogue->state != DIALOGUE_IDLE;
    if (dialogue->state == DIALOGUE_READING) {
        http_conn_refuse(dialogue, NET_PROBLEM_REQUEST_TIMEOUT);
    } else if (dialogue->state == DIALOGUE_WAITING) {
        http_conn_refuse(dialogue, NET_PROBLEM_REPLY_TIMEOUT);
    } else {
        cut(dialogue);
    }
}

static void release(struct dialogue *dialogue)
{
    dialogue->connection->dialogue = NULL;
    http_parser_release(&dialogue->parser);
    buffer_release(&dialogue->delayed);
    free(dialogue);
}

static void on_closed(void *owner, int error)
{
    (void)error;
    struct dialogue *dialogue = owner;
    struct connection *connection = dialogue->connection;
    if (!dialogue->dispatched) {
        report_overhead(dialogue);
    }
    release(dialogue);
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
    struct dialogue *dialogue = memory_zeroed(1, sizeof *dialogue);
    connection->dialogue = dialogue;
    dialogue->connection = connection;
    dialogue->server = connection->server;
    dialogue->stream = connection->stream;
    listener_name_peer(stream_tcp(dialogue->stream), dialogue->peer);
    init_parser(dialogue);
    const struct net_server_options *options = &dialogue->server->options;
    if (options->sharing.client_of != NULL) {
        dialogue->client = options->sharing.client_of(options->context, dialogue->peer);
    }
    if (dialogue->server->tls != NULL) {
        report_overhead(dialogue);
    }
    stream_set_client(dialogue->stream, dialogue->client);
    stream_set_line(dialogue->stream, TASK_OPENING);
    stream_start(dialogue->stream, &handlers, dialogue);
    enter(dialogue, DIALOGUE_IDLE, limits_of(dialogue)->request_ms);
}

void http_conn_wind_down(struct dialogue *dialogue)
{
    dialogue->manner.keep_alive = false;
    if (dialogue->state == DIALOGUE_IDLE) {
        cut(dialogue);
    } else if (dialogue->state == DIALOGUE_READING) {
        http_conn_refuse(dialogue, NET_PROBLEM_SHUTTING_DOWN);
    } else if (dialogue->state == DIALOGUE_DELAYED) {
        send_delayed(dialogue);
    }
}

void http_conn_evict(struct dialogue *dialogue)
{
    if (dialogue->state == DIALOGUE_READING) {
        http_conn_refuse(dialogue, NET_PROBLEM_CONNECTIONS);
    }
    cut(dialogue);
}

bool http_conn_upgrade(struct dialogue *dialogue)
{
    if (dialogue->state != DIALOGUE_WAITING || !stream_is_open(dialogue->stream)) {
        return false;
    }
    enum net_problem problem =
        dialogue->server->closing ? NET_PROBLEM_SHUTTING_DOWN : dialogue->handshake_problem;
    if (problem != NET_PROBLEM_NONE) {
        http_conn_refuse(dialogue, problem);
        return false;
    }
    handshake_write_response(stream_output(dialogue->stream), dialogue->handshake_answer);
    release(dialogue);
    return true;
}
