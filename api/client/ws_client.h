/* An asynchronous WebSocket client, for ws and wss URLs.
 * A server's certificate must be for the URL's host and lead to one of the system's roots, or to
 * those in SSL_CERT_FILE. The first secure URL reads the roots, which blocks.
 *
 * No callback ever runs inside a call to this layer, and any callback may call anything but
 * ws_client_free. Arguments are copied. An `error` is a sentence for a person, and
 * lives only as long as the callback. A client makes the process ignore SIGPIPE. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/ws/websocket.h"

enum {
    WS_CLIENT_DEFAULT_TIMEOUT_MS = 10000,
    WS_CLIENT_MESSAGE_BYTES = 1024 * 1024,
    WS_CLIENT_QUEUED_BYTES = 1024 * 1024,
    WS_CLIENT_CLOSE_MS = 2000,
};

struct ws_client_options {
    const char *url;
    uint32_t timeout_ms; /* from the call to on_open; 0 takes the default */
    void *context;

    void (*on_open)(void *context); /* may be NULL */
    void (*on_message)(void *context, const struct websocket_message *message);
    /* Exactly once and last, also if the socket never opened. `error` is NULL unless `code` is
     * WEBSOCKET_LOST. */
    void (*on_closed)(void *context, uint16_t code, const char *error);
};

struct ws_client;

struct ws_client *ws_client_new(uv_loop_t *loop);

/* Returns the socket's id, which is never 0 and which this client never uses again. */
uint64_t ws_client_connect(struct ws_client *client, const struct ws_client_options *options);

/* Queue one message. They do nothing before on_open, or once the socket is closing. */
void ws_client_send(struct ws_client *client, uint64_t id, const char *text, size_t bytes);
void ws_client_send_binary(struct ws_client *client, uint64_t id, const void *data, size_t bytes);

/* Closes with `code`. WEBSOCKET_LOST cuts the connection without a close frame. */
void ws_client_disconnect(struct ws_client *client, uint64_t id, uint16_t code);

/* Closes the sockets with 1001. `on_closed` (or NULL) fires after
 * every other callback, and until then anything newly started fails. Calls after the first do
 * nothing. */
void ws_client_close(struct ws_client *client, void (*on_closed)(void *context), void *context);

/* In or after `on_closed`. Accepts NULL. */
void ws_client_free(struct ws_client *client);
