/* The server's side of a WebSocket (RFC 6455). server.h has the rules on ids and handlers.
 * Pings are answered here. An open socket has no timeout: heartbeats belong to the caller. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum websocket_code {
    WEBSOCKET_NORMAL = 1000,
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_PROTOCOL_ERROR = 1002,
    WEBSOCKET_NO_CODE = 1005, /* never sent: the peer's close frame had no code */
    WEBSOCKET_LOST = 1006,    /* never sent: the connection ended without a close frame */
    WEBSOCKET_INVALID_TEXT = 1007,
    WEBSOCKET_POLICY = 1008,
    WEBSOCKET_TOO_BIG = 1009,
    WEBSOCKET_RESTARTING = 1012,
    WEBSOCKET_TRY_LATER = 1013,
};

/* Lives only as long as the callback it is given to. */
struct websocket_message {
    const char *data; /* followed by a NUL, but may hold some too; valid UTF-8 unless binary */
    size_t bytes;
    bool binary;
};

/* `context` is the server's, and `socket` is what websocket_accept was given. */
struct websocket_handlers {
    /* Bytes arrived, of any frame: once per read, before that read's messages. May be NULL. */
    void (*on_heard)(void *context, void *socket);
    void (*on_message)(void *context, void *socket, const struct websocket_message *message);
    /* Exactly once per accepted socket, last, and within close_ms of either side's close frame.
     * `code` is that of the side that closed first. */
    void (*on_closed)(void *context, void *socket, uint16_t code);
};

struct net_server;

/* Answers the request that waits on `id` by upgrading it. On false no handler will ever see
 * `socket`: the connection has gone, or the request could not be upgraded and has been told why. */
bool websocket_accept(struct net_server *server, uint64_t id, void *socket);

/* Queue one message; `text` must be UTF-8. They do nothing once the socket is closing. */
void websocket_send(struct net_server *server, uint64_t id, const char *text, size_t bytes);
void websocket_send_binary(struct net_server *server, uint64_t id, const void *data, size_t bytes);

/* While a socket is paused its frames wait in order, the peer's close among them. on_heard may
 * still fire, and so may on_closed if the connection breaks. Pauses do not nest. */
void websocket_pause(struct net_server *server, uint64_t id);
void websocket_resume(struct net_server *server, uint64_t id);

/* A full server makes room by closing sockets with 1013, but never a protected one. Nor do its
 * output and its urgent messages wait for a share of the loop. A socket starts unprotected, and
 * counts as new when it loses its protection. */
void websocket_protect(struct net_server *server, uint64_t id, bool on);

/* Sends what is queued and then a close frame. From here on only on_closed fires. `code` is one
 * that may be sent, such as 4000 to 4999; `reason` is UTF-8 or NULL, and is cut to 123 bytes. */
void websocket_close(struct net_server *server, uint64_t id, uint16_t code, const char *reason);
