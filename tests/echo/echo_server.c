/* An echo server over api/net, for outside test suites such as Autobahn.
 *
 *     echo_server [HOST:PORT [CERTIFICATE KEY]]
 *
 * Prints its address, then echoes WebSocket messages and HTTP bodies until SIGINT or SIGTERM. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/net/buffer.h"
#include "api/net/server.h"
#include "engine/base/memory.h"

/* Autobahn's largest message is 16 MiB. */
enum {
    MESSAGE_BYTES = 32 * 1024 * 1024
};

struct echo {
    struct net_server *server;
    uv_signal_t interrupt;
    uv_signal_t terminate;
};

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct echo *echo = context;
    if (http_headers_list(request->headers, request->header_count, "Upgrade", "websocket")) {
        uint64_t *socket = memory_zeroed(1, sizeof *socket);
        *socket = id;
        if (!websocket_accept(echo->server, id, socket)) {
            free(socket);
        }
        return;
    }
    const struct http_response response = {
        .status = 200,
        .content_type = "application/octet-stream",
        .body = request->body,
        .body_bytes = request->body_bytes,
    };
    http_reply(echo->server, id, &response);
}

static void on_message(void *context, void *socket, const struct websocket_message *message)
{
    struct echo *echo = context;
    const uint64_t *id = socket;
    if (message->binary) {
        websocket_send_binary(echo->server, *id, message->data, message->bytes);
    } else {
        websocket_send(echo->server, *id, message->data, message->bytes);
    }
}

static void on_closed(void *context, void *socket, uint16_t code)
{
    (void)context;
    (void)code;
    free(socket);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    struct echo *echo = handle->data;
    net_server_close(echo->server, NULL);
    uv_close((uv_handle_t *)&echo->interrupt, NULL);
    uv_close((uv_handle_t *)&echo->terminate, NULL);
}

static void stop_on(struct echo *echo, uv_loop_t *loop, uv_signal_t *handle, int number)
{
    uv_signal_init(loop, handle);
    handle->data = echo;
    uv_signal_start(handle, on_signal, number);
}

int main(int argc, char **argv)
{
    uv_loop_t *loop = uv_default_loop();
    struct echo echo;
    const struct net_server_options options = {
        .listen = argc > 1 ? argv[1] : "127.0.0.1:9001",
        .tls_cert = argc > 2 ? argv[2] : NULL,
        .tls_key = argc > 3 ? argv[3] : NULL,
        .limits = {.message_bytes = MESSAGE_BYTES, .queued_bytes = MESSAGE_BYTES},
        .context = &echo,
        .on_request = on_request,
        .websocket = {.on_message = on_message, .on_closed = on_closed},
    };
    char error[NET_ERROR_BYTES];
    echo.server = net_server_start(loop, &options, error);
    if (echo.server == NULL) {
        fprintf(stderr, "%s\n", error);
        return EXIT_FAILURE;
    }
    stop_on(&echo, loop, &echo.interrupt, SIGINT);
    stop_on(&echo, loop, &echo.terminate, SIGTERM);
    puts(net_server_address(echo.server));
    fflush(stdout);

    uv_run(loop, UV_RUN_DEFAULT);
    net_server_free(echo.server);
    return uv_loop_close(loop) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
