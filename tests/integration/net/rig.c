#include "tests/integration/net/rig.h"

#include <openssl/ssl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

static uint64_t now_ms(void)
{
    return uv_hrtime() / 1000000;
}

void rig_turn(struct rig *rig)
{
    if (now_ms() > rig->give_up_ms) {
        fail_msg("waited in vain; the trace is \"%.200s\"", buffer_text(&rig->trace));
    }
    if (uv_backend_timeout(&rig->loop) != 0) {
        struct pollfd events = {.fd = uv_backend_fd(&rig->loop), .events = POLLIN};
        poll(&events, 1, 1);
    }
    uv_run(&rig->loop, UV_RUN_NOWAIT);
}

void rig_reply(struct rig *rig, uint64_t id, const char *body)
{
    const struct http_response response = {
        .status = 200,
        .content_type = "text/plain",
        .body = body,
        .body_bytes = strlen(body),
    };
    http_reply(rig->server, id, &response);
}

static void upgrade(struct rig *rig, uint64_t id, bool paused)
{
    uint64_t *socket = memory_zeroed(1, sizeof *socket);
    *socket = id;
    if (!websocket_accept(rig->server, id, socket)) {
        free(socket);
    } else if (paused) {
        websocket_pause(rig->server, id);
    }
}

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct rig *rig = context;
    rig->id = id;
    struct buffer body = {0};
    if (strcmp(request->path, "/ws") == 0 || strcmp(request->path, "/paused") == 0) {
        upgrade(rig, id, strcmp(request->path, "/paused") == 0);
    } else if (strcmp(request->path, "/big") == 0) {
        memset(buffer_extend(&body, RIG_BIG_BYTES), 'x', RIG_BIG_BYTES);
        rig_reply(rig, id, body.data);
    } else if (strcmp(request->path, "/later") != 0) {
        buffer_printf(&body, "%s %s?%s %s.", request->method, request->path, request->query,
                      request->body);
        rig_reply(rig, id, body.data);
    }
    buffer_release(&body);
    /* Last, to show that the request outlives its answer. */
    snprintf(rig->peer_address, sizeof rig->peer_address, "%s", request->peer);
}

static void on_heard(void *context, void *socket)
{
    (void)socket;
    struct rig *rig = context;
    buffer_append_text(&rig->trace, "heard ");
}

static void on_message(void *context, void *socket, const struct websocket_message *message)
{
    struct rig *rig = context;
    const uint64_t *id = socket;
    buffer_printf(&rig->trace, "%.16s ", message->data);
    if (message->binary) {
        websocket_send_binary(rig->server, *id, message->data, message->bytes);
    } else if (strcmp(message->data, "pause") == 0) {
        websocket_pause(rig->server, *id);
    } else if (strcmp(message->data, "close") == 0) {
        websocket_close(rig->server, *id, 4000, "bye");
    } else {
        websocket_send(rig->server, *id, message->data, message->bytes);
    }
}

static void on_closed(void *context, void *socket, uint16_t code)
{
    struct rig *rig = context;
    uint64_t *id = socket;
    assert_false(rig->server_closed);
    buffer_printf(&rig->trace, "closed:%d ", code);
    websocket_send(rig->server, *id, "late", 4);
    websocket_close(rig->server, *id, WEBSOCKET_NORMAL, NULL);
    free(id);
}

int rig_setup(void **state)
{
    struct rig *rig = memory_zeroed(1, sizeof *rig);
    rig->give_up_ms = now_ms() + RIG_PATIENCE_MS;
    *state = rig;
    return uv_loop_init(&rig->loop);
}

struct rig *rig_start_at(void **state, const char *listen, struct net_limits limits)
{
    struct rig *rig = *state;
    rig->options = (struct net_server_options){
        .listen = listen,
        .tls_cert = rig->certificates != NULL ? rig->certificates->chain : NULL,
        .tls_key = rig->certificates != NULL ? rig->certificates->key : NULL,
        .limits = limits,
        .context = rig,
        .on_request = on_request,
        .websocket = {on_heard, on_message, on_closed},
    };
    char error[NET_ERROR_BYTES];
    rig->server = net_server_start(&rig->loop, &rig->options, error);
    if (rig->server == NULL) {
        fail_msg("%s", error);
    }
    return rig;
}

struct rig *rig_start(void **state, struct net_limits limits)
{
    return rig_start_at(state, "127.0.0.1:0", limits);
}

struct rig *rig_start_tls(void **state, struct net_limits limits)
{
    struct rig *rig = *state;
    rig->certificates = certificates_new();
    rig->peer_tls = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_verify(rig->peer_tls, SSL_VERIFY_PEER, NULL);
    assert_int_equal(SSL_CTX_load_verify_file(rig->peer_tls, rig->certificates->root), 1);
    return rig_start(state, limits);
}

static void on_server_closed(void *context)
{
    struct rig *rig = context;
    assert_false(rig->server_closed);
    rig->server_closed = true;
}

void rig_close_server(struct rig *rig)
{
    net_server_close(rig->server, on_server_closed);
}

const struct net_counters *rig_counters(const struct rig *rig)
{
    return net_server_counters(rig->server);
}

void rig_expect_trace(struct rig *rig, const char *expected)
{
    RIG_AWAIT(rig, rig_counters(rig)->websockets == 0);
    assert_string_equal(buffer_text(&rig->trace), expected);
    buffer_release(&rig->trace);
}

int rig_teardown(void **state)
{
    struct rig *rig = *state;
    for (size_t i = 0; i < RIG_PEERS; i++) {
        peer_close(&rig->peers[i]);
    }
    rig->give_up_ms = now_ms() + RIG_PATIENCE_MS;
    if (rig->server != NULL) {
        rig_close_server(rig);
        RIG_AWAIT(rig, rig->server_closed);
        assert_int_equal(rig_counters(rig)->connections, 0);
        net_server_free(rig->server);
    }
    RIG_AWAIT(rig, !uv_loop_alive(&rig->loop));
    int error = uv_loop_close(&rig->loop);
    buffer_release(&rig->trace);
    SSL_CTX_free(rig->peer_tls);
    certificates_free(rig->certificates);
    free(rig);
    return error;
}
