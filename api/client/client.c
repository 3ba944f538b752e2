/* A job is one fetch or one socket. Either begins as a call; a socket goes on as a channel. */
#include "api/client/client.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#include "api/client/call.h"
#include "api/net/http/http_writer.h"
#include "api/net/tls/tls_context.h"
#include "api/net/ws/handshake.h"
#include "api/net/ws/ws_conn.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"

enum {
    ERROR_BYTES = 128
};

struct job {
    uint64_t id;
    struct net_client *client;
    struct call *call;
    struct stream *stream; /* these two once a socket has opened */
    struct ws_conn *channel;
    void *context;
    void (*on_done)(void *context, const struct http_response *response, const char *error);
    struct net_client_socket_options socket; /* only its handlers stay valid */
    char handshake_answer[HANDSHAKE_ANSWER_BYTES];
    UT_hash_handle hh;
};

struct net_client {
    struct job *jobs;
    uint64_t last_id;
    struct tls_context *tls; /* NULL until it is needed */
    struct ws_conn_options ws_conn_options;
    void (*on_closed)(void *context);
    void *context;
    bool closing;
    bool scheduler_closed;
    struct stream_group group;
};

static void close_if_empty(struct net_client *client);

static void on_scheduler_closed(void *owner)
{
    struct net_client *client = owner;
    client->scheduler_closed = true;
    close_if_empty(client);
}

/* A job may still be started while the scheduler closes. It fails without needing one. */
static void close_if_empty(struct net_client *client)
{
    if (!client->closing || client->jobs != NULL) {
        return;
    }
    if (!client->scheduler_closed) {
        scheduler_close(&client->group.scheduler, on_scheduler_closed, client);
    } else if (client->on_closed != NULL) {
        client->on_closed(client->context);
    }
}

static struct job *add_job(struct net_client *client, void *context)
{
    struct job *job = memory_zeroed(1, sizeof *job);
    job->id = ++client->last_id;
    job->client = client;
    job->context = context;
    HASH_ADD(hh, client->jobs, id, sizeof job->id, job);
    return job;
}

static struct job *find_job(struct net_client *client, uint64_t id)
{
    struct job *job;
    HASH_FIND(hh, client->jobs, &id, sizeof id, job);
    return job;
}

static void remove_job(struct job *job)
{
    struct net_client *client = job->client;
    HASH_DELETE(hh, client->jobs, job);
    free(job);
    close_if_empty(client);
}

static void end_fetch(struct job *job, const struct http_response *response, const char *error)
{
    job->call = NULL;
    job->on_done(job->context, response, error);
    remove_job(job);
}

static void on_fetch_response(void *owner, const struct http_response *response,
                              struct stream *stream)
{
    stream_drop(stream);
    end_fetch(owner, response, NULL);
}

static void on_fetch_error(void *owner, const char *error)
{
    end_fetch(owner, NULL, error);
}

static void end_socket(struct job *job, uint16_t code, const char *error)
{
    job->call = NULL;
    job->channel = NULL;
    job->socket.on_closed(job->context, code, error);
    remove_job(job);
}

static void on_handshake_error(void *owner, const char *error)
{
    end_socket(owner, WEBSOCKET_LOST, error);
}

static void on_handshake_response(void *owner, const struct http_response *response,
                                  struct stream *stream)
{
    struct job *job = owner;
    if (!handshake_check_response(response, job->handshake_answer)) {
        char error[ERROR_BYTES];
        snprintf(error, sizeof error, "the server did not accept the WebSocket (status %d%s)",
                 response->status, response->status == 101 ? ", with a wrong handshake" : "");
        stream_abort(stream, 0);
        end_socket(job, WEBSOCKET_LOST, error);
        return;
    }
    job->call = NULL;
    job->stream = stream;
    job->channel = ws_conn_open(stream, &job->client->ws_conn_options, job);
    if (job->socket.on_open != NULL) {
        job->socket.on_open(job->context);
    }
}

static void on_channel_message(void *owner, const struct websocket_message *message)
{
    struct job *job = owner;
    job->socket.on_message(job->context, message);
}

static void on_channel_closed(void *owner, uint16_t code, int error)
{
    const char *reason = error < 0 ? uv_strerror(error) : "the connection ended without a close";
    end_socket(owner, code, code == WEBSOCKET_LOST ? reason : NULL);
}

struct net_client *net_client_new(uv_loop_t *loop)
{
    struct net_client *client = memory_zeroed(1, sizeof *client);
    stream_group_init(&client->group, loop);
    client->ws_conn_options = (struct ws_conn_options){
        .is_client = true,
        .message_bytes = NET_CLIENT_MESSAGE_BYTES,
        .queued_bytes = NET_CLIENT_QUEUED_BYTES,
        .close_ms = NET_CLIENT_CLOSE_MS,
        .counters = &client->group.counters,
        .on_message = on_channel_message,
        .on_closed = on_channel_closed,
    };
    return client;
}

/* Writes the request line and the caller's headers. Returns NULL, or why it cannot be sent. */
static const char *begin_request(struct net_client *client, const char *scheme,
                                 const struct net_client_request *request,
                                 struct call_options *call)
{
    const char *method = request->method != NULL ? request->method : "GET";
    struct url url;
    if (client->closing) {
        return "the client is closing";
    }
    if (!url_parse(request->url, scheme, &url)) {
        return strcmp(scheme, "ws") == 0 ? "expected a URL like ws://HOST:PORT/PATH, or wss://"
                                         : "expected a URL like http://HOST:PORT/PATH, or https://";
    }
    if (!http_is_token(method) ||
        !http_headers_are_safe(request->headers, request->header_count, request->content_type)) {
        return "the method or a header cannot be sent";
    }
    if (url.secure && client->tls == NULL) {
        client->tls = tls_context_for_client();
    }
    call->url = url;
    call->tls = client->tls;
    call->head_only = strcmp(method, "HEAD") == 0;
    call->timeout_ms =
        request->timeout_ms > 0 ? request->timeout_ms : NET_CLIENT_DEFAULT_TIMEOUT_MS;
    buffer_printf(&call->request, "%s %s%.*s HTTP/1.1\r\n", method, url.target[0] == '/' ? "" : "/",
                  url.target_bytes, url.target);
    if (http_headers_find(request->headers, request->header_count, "Host") == NULL) {
        buffer_printf(&call->request, "Host: %s\r\n", url.authority);
    }
    http_write_headers(&call->request, request->headers, request->header_count,
                       request->content_type);
    return NULL;
}

void net_client_fetch(struct net_client *client, const struct net_client_request *request,
                      void (*on_done)(void *context, const struct http_response *response,
                                      const char *error),
                      void *context)
{
    struct job *job = add_job(client, context);
    job->on_done = on_done;
    struct call_options call = {
        .owner = job,
        .on_response = on_fetch_response,
        .on_error = on_fetch_error,
    };
    const char *refusal = begin_request(client, "http", request, &call);
    bool only_reads =
        request->method == NULL || strcmp(request->method, "GET") == 0 || call.head_only;
    if (request->body_bytes > 0 || !only_reads) {
        buffer_printf(&call.request, "Content-Length: %zu\r\n", request->body_bytes);
    }
    buffer_append_text(&call.request, "Connection: close\r\n\r\n");
    buffer_append(&call.request, request->body, request->body_bytes);
    job->call = call_start(&client->group, &call, refusal);
}

uint64_t net_client_connect(struct net_client *client,
                            const struct net_client_socket_options *options)
{
    assert(options->on_message != NULL && options->on_closed != NULL);
    struct job *job = add_job(client, options->context);
    job->socket = *options;
    struct call_options call = {
        .owner = job,
        .on_response = on_handshake_response,
        .on_error = on_handshake_error,
    };
    const struct net_client_request request = {
        .url = options->url,
        .headers = options->headers,
        .header_count = options->header_count,
        .timeout_ms = options->timeout_ms,
    };
    const char *refusal = begin_request(client, "ws", &request, &call);
    uint8_t nonce[HANDSHAKE_NONCE_BYTES];
    random_fill(nonce, sizeof nonce);
    handshake_write_headers(&call.request, nonce, job->handshake_answer);
    buffer_append_text(&call.request, "\r\n");
    job->call = call_start(&client->group, &call, refusal);
    return job->id;
}

static void send_message(struct job *job, enum frame_opcode opcode, const void *data, size_t bytes)
{
    if (job != NULL && job->channel != NULL) {
        ws_conn_send(job->channel, opcode, data, bytes);
    }
}

void net_client_send(struct net_client *client, uint64_t id, const char *text, size_t bytes)
{
    send_message(find_job(client, id), FRAME_TEXT, text, bytes);
}

void net_client_send_binary(struct net_client *client, uint64_t id, const void *data, size_t bytes)
{
    send_message(find_job(client, id), FRAME_BINARY, data, bytes);
}

static void stop_job(struct job *job, uint16_t code)
{
    if (job->call != NULL) {
        call_fail(job->call, "cancelled");
    } else if (job->channel != NULL && code == WEBSOCKET_LOST) {
        stream_abort(job->stream, UV_ECANCELED);
    } else if (job->channel != NULL) {
        ws_conn_close(job->channel, code, NULL);
    }
}

void net_client_disconnect(struct net_client *client, uint64_t id, uint16_t code)
{
    struct job *job = find_job(client, id);
    if (job != NULL) {
        stop_job(job, code);
    }
}

void net_client_close(struct net_client *client, void (*on_closed)(void *context), void *context)
{
    if (client->closing) {
        return;
    }
    client->closing = true;
    client->on_closed = on_closed;
    client->context = context;
    for (struct job *job = client->jobs; job != NULL; job = job->hh.next) {
        stop_job(job, WEBSOCKET_GOING_AWAY);
    }
    close_if_empty(client);
}

void net_client_free(struct net_client *client)
{
    if (client != NULL) {
        assert(client->scheduler_closed && client->jobs == NULL);
        tls_context_free(client->tls);
        free(client);
    }
}
