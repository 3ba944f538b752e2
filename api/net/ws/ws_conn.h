/* An open WebSocket over a stream, for either end: messages, pings and the closing handshake.
 * No handler runs inside a call. A connection frees itself after on_closed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/net/stream.h"
#include "api/net/ws/frame.h"
#include "api/net/ws/websocket.h"

enum {
    /* Handled at a time, after which other sockets get a turn. */
    WS_CONN_BATCH_FRAMES = 32,
    /* Of those, outside its client's share, on a server's stream that is TASK_AT_ONCE. */
    WS_CONN_URGENT_FRAMES = 4,
};

/* Shared by many connections, and must outlive them. */
struct ws_conn_options {
    bool is_client;
    size_t message_bytes;
    size_t queued_bytes;
    uint32_t close_ms;
    struct net_counters *counters;

    /* These three may be NULL. Any other message than an urgent one waits for its client's share.
     */
    bool (*is_urgent)(const struct websocket_message *message);
    void (*on_heard)(void *owner);
    void (*on_frame)(void *owner); /* a ping, a pong, or a fragment that ends no message */
    void (*on_message)(void *owner, const struct websocket_message *message);
    /* `error` is 0 or the libuv error that ended the stream. */
    void (*on_closed)(void *owner, uint16_t code, int error);
};

struct ws_conn;

/* Takes over a stream on which the handshake has been read. */
struct ws_conn *ws_conn_open(struct stream *stream, const struct ws_conn_options *options,
                             void *owner);

/* These do nothing once the connection is closing. */
void ws_conn_send(struct ws_conn *conn, enum frame_opcode opcode, const void *data, size_t bytes);
void ws_conn_pause(struct ws_conn *conn);
void ws_conn_resume(struct ws_conn *conn);
void ws_conn_close(struct ws_conn *conn, uint16_t code, const char *reason);
