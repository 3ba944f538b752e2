/* An HTTP/1.1 and WebSocket server on a libuv loop. Several may share one loop.
 *
 * A connection is named by an id that is never 0 and that its server never uses again, so any
 * call about a connection that has gone does nothing. No handler ever runs inside a call to this
 * layer, and any handler may call anything but net_server_free. Output is copied, and written
 * before the loop next sleeps. Starting a server makes the process ignore SIGPIPE.
 *
 * A turn of the loop gives connections a bounded time, which their clients share: see scheduler.h.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/counters.h"
#include "api/net/http/http.h"
#include "api/net/ws/websocket.h"

enum {
    NET_DEFAULT_HEADER_BYTES = 16 * 1024,
    NET_DEFAULT_HEADER_COUNT = 100,
    NET_DEFAULT_BODY_BYTES = 64 * 1024,
    NET_DEFAULT_MESSAGE_BYTES = 16 * 1024,
    NET_DEFAULT_QUEUED_BYTES = 256 * 1024,
    NET_DEFAULT_CONNECTIONS = 50000,
    NET_DEFAULT_REQUEST_MS = 10000,
    NET_DEFAULT_REPLY_MS = 60000,
    NET_DEFAULT_IDLE_MS = 75000, /* above the minute for which proxies tend to keep a connection */
    NET_DEFAULT_CLOSE_MS = 2000,

    NET_SPARE_DESCRIPTORS = 256, /* kept back from connections, for the rest of the process */
    NET_REFUSALS_AT_ONCE = 64,   /* waiting to read a 503; more are closed unanswered */
    NET_ARRIVALS_PER_TURN = 64,  /* accepted, after which open connections get a turn */
    NET_OPENING_FRAMES = 8,      /* a socket's first, which wait behind no older socket's */
    NET_ERROR_BYTES = 256,
};

/* A field left 0 takes its default. Time during which the process stood still is not counted. */
struct net_limits {
    size_t header_bytes;  /* request line and headers: 414 or 431 */
    size_t header_count;  /* 431 */
    size_t body_bytes;    /* 413 */
    size_t message_bytes; /* one incoming WebSocket message: close code 1009 */
    size_t queued_bytes;  /* WebSocket output that the kernel has no room for: close code 1008 */
    size_t
        connections; /* eviction.h says who goes, else 503; lowered to fit the descriptor limit */
    uint32_t request_ms; /* to send a whole request (408), and for the TLS handshake */
    uint32_t reply_ms;   /* for the handler to reply (503), and again for the peer to take it */
    uint32_t idle_ms;    /* between requests: closed without a word */
    uint32_t close_ms;   /* for an orderly close, after which the connection is cut */
};

/* Whose work is whose. A client is any number. Each of these may be NULL. */
struct net_sharing {
    /* A new connection's client, until net_set_client. */
    uint64_t (*client_of)(void *context, const char *peer);
    void (*on_cost)(void *context, uint64_t client, uint64_t cpu_us);
    /* For a connection's first client: a TLS handshake, a request that never reached on_request, or
     * a connection that brought none. */
    void (*on_overhead)(void *context, uint64_t client);
    /* A ping, a pong, or a fragment that ends no message. `opening` is among the socket's first. */
    void (*on_frame)(void *context, void *socket, bool opening);
    /* Whether a protected socket's message is handled at once. That must cost little. */
    bool (*is_urgent)(const struct websocket_message *message);
};

struct net_server_options {
    const char *listen; /* "127.0.0.1:8080", "[::1]:8080" or "localhost:8080"; port 0 picks one */
    /* PEM files: a certificate with its chain after it, and its key, unencrypted. With them the
     * server speaks only TLS, 1.2 and later. Both NULL for plain HTTP. The paths are copied. */
    const char *tls_cert;
    const char *tls_key;
    struct net_limits limits;
    void *context; /* the first argument of every handler */

    /* Answer once, now or later, with http_reply or websocket_accept. The connection's next
     * request waits until then. */
    void (*on_request)(void *context, uint64_t id, const struct http_request *request);
    struct websocket_handlers websocket; /* needed only if websocket_accept is called */
    struct net_sharing sharing;
};

struct net_server;

/* Returns NULL with the reason in `error`, and nothing left on the loop, if it cannot listen or
 * cannot use the certificate. */
struct net_server *net_server_start(uv_loop_t *loop, const struct net_server_options *options,
                                    char error[NET_ERROR_BYTES]);

/* Reads tls_cert and tls_key again, for the handshakes to come. Open connections carry on. On
 * false the old certificate stays, and `error` says why. Without TLS it just succeeds. */
bool net_server_reload_tls(struct net_server *server, char error[NET_ERROR_BYTES]);

/* The address as bound, such as "127.0.0.1:40123" or "[::1]:8080". */
const char *net_server_address(const struct net_server *server);
uint16_t net_server_port(const struct net_server *server);

/* The limits in force, with defaults filled in. */
const struct net_limits *net_server_limits(const struct net_server *server);
const struct net_counters *net_server_counters(const struct net_server *server);

/* Whose share of the loop the connection's work takes from now on, and who pays for this task. */
void net_set_client(struct net_server *server, uint64_t id, uint64_t client);

/* Runs costly work for the request that waits on `id` later, in `client`'s share of the loop. `run`
 * fires once, with `connected` false if the connection went first. Returns false, and `run` never
 * fires, if it has gone already or has such work waiting. */
bool net_defer(struct net_server *server, uint64_t id, uint64_t client,
               void (*run)(void *context, bool connected), void *context);

/* Since when input of this connection, or of any, has waited for its share of the loop, if that is
 * a first request, a socket's first frames or a protected socket's. Otherwise INT64_MAX. */
int64_t net_backlog_ms(struct net_server *server, uint64_t id);
int64_t net_server_backlog_ms(const struct net_server *server);

/* Answers the request that waits on `id`, if one does. A response with a header that is not
 * plain text on one line, or that frames the message (Content-Length, Transfer-Encoding,
 * Connection), is replaced by a 500. */
void http_reply(struct net_server *server, uint64_t id, const struct http_response *response);

/* `on_taken` fires whenever the kernel has all that was sent so far, and never after http_end. */
struct http_flow {
    void (*on_taken)(void *context);
    void *context;
};

/* Answers with a body that comes in pieces: begin, continue after each on_taken, and end. Each
 * piece has reply_ms to come and be taken. If the body is not `whole`, the connection is cut in a
 * way that the peer cannot mistake for its end. A HEAD request is over once it has begun. */
void http_begin(struct net_server *server, uint64_t id, const struct http_response *response,
                struct http_flow flow);
void http_continue(struct net_server *server, uint64_t id, const char *data, size_t bytes);
void http_end(struct net_server *server, uint64_t id, bool whole);

/* Whether a peer that has not hung up still waits on `id` for a reply, or for the rest of one. */
bool http_is_awaited(struct net_server *server, uint64_t id);

/* Closes the listening socket. Open connections carry on. Idempotent. */
void net_server_stop_accepting(struct net_server *server);

/* Stops accepting, closes WebSockets with 1001, and gives queued output and the replies still
 * owed close_ms to go out. `on_closed` (or NULL) gets the options' context, after every other
 * handler. Calls after the first do nothing. */
void net_server_close(struct net_server *server, void (*on_closed)(void *context));

/* In or after `on_closed`. Until then a late reply or send is harmless. Accepts NULL. */
void net_server_free(struct net_server *server);
