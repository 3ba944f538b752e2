/* An asynchronous client for http, https, ws and wss URLs, one connection per request or socket.
 * A server's certificate must be for the URL's host and lead to one of the system's roots, or to
 * those in SSL_CERT_FILE. The first secure URL reads the roots, which blocks.
 *
 * No callback ever runs inside a call to this layer, and any callback may call anything but
 * net_client_free. Arguments are copied. An `error` is a sentence for a person, and like a
 * response it lives only as long as the callback. A client makes the process ignore SIGPIPE. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/http/http.h"
#include "api/net/ws/websocket.h"

enum {
    NET_CLIENT_DEFAULT_TIMEOUT_MS = 10000,
    NET_CLIENT_HEADER_BYTES = 64 * 1024,
    NET_CLIENT_BODY_BYTES = 16 * 1024 * 1024,
    NET_CLIENT_MESSAGE_BYTES = 1024 * 1024,
    NET_CLIENT_QUEUED_BYTES = 1024 * 1024,
    NET_CLIENT_CLOSE_MS = 2000,
};

struct net_client_request {
    const char *method; /* NULL is "GET" */
    const char *url;
    const struct http_header *headers;
    size_t header_count;
    const char *content_type; /* or NULL */
    const char *body;
    size_t body_bytes;
    uint32_t timeout_ms; /* from the call to the response's last byte; 0 takes the default */
};

struct net_client_socket_options {
    const char *url;
    const struct http_header *headers; /* added to the handshake */
    size_t header_count;
    uint32_t timeout_ms; /* from the call to on_open; 0 takes the default */
    void *context;

    void (*on_open)(void *context); /* may be NULL */
    void (*on_message)(void *context, const struct websocket_message *message);
    /* Exactly once and last, also if the socket never opened. `error` is NULL unless `code` is
     * WEBSOCKET_LOST. */
    void (*on_closed)(void *context, uint16_t code, const char *error);
};

struct net_client;

struct net_client *net_client_new(uv_loop_t *loop);

/* `on_done` fires exactly once, with either a response of any status or an error.
 * The response's body is followed by a NUL. */
void net_client_fetch(struct net_client *client, const struct net_client_request *request,
                      void (*on_done)(void *context, const struct http_response *response,
                                      const char *error),
                      void *context);

/* Returns the socket's id, which is never 0 and which this client never uses again. */
uint64_t net_client_connect(struct net_client *client,
                            const struct net_client_socket_options *options);

/* Queue one message. They do nothing before on_open, or once the socket is closing. */
void net_client_send(struct net_client *client, uint64_t id, const char *text, size_t bytes);
void net_client_send_binary(struct net_client *client, uint64_t id, const void *data, size_t bytes);

/* Closes with `code`. WEBSOCKET_LOST cuts the connection without a close frame. */
void net_client_disconnect(struct net_client *client, uint64_t id, uint16_t code);

/* Fails the requests under way and closes the sockets with 1001. `on_closed` (or NULL) fires after
 * every other callback, and until then anything newly started fails. Calls after the first do
 * nothing. */
void net_client_close(struct net_client *client, void (*on_closed)(void *context), void *context);

/* In or after `on_closed`. Accepts NULL. */
void net_client_free(struct net_client *client);
