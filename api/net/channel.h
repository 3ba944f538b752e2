/* An open WebSocket over a stream, for either end: messages, pings and the closing handshake.
 * No handler runs inside a call. A channel frees itself after on_closed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/net/frame.h"
#include "api/net/stream.h"
#include "api/net/websocket.h"

/* Frames handled at a time, after which other sockets get a turn. */
enum {
    CHANNEL_BATCH_FRAMES = 32
};

/* Shared by many channels, and must outlive them. */
struct channel_options {
    bool is_client;
    size_t message_bytes;
    size_t queued_bytes;
    uint32_t close_ms;
    struct net_counters *counters;

    void (*on_heard)(void *owner); /* may be NULL */
    void (*on_message)(void *owner, const struct websocket_message *message);
    /* `error` is 0 or the libuv error that ended the stream. */
    void (*on_closed)(void *owner, uint16_t code, int error);
};

struct channel;

/* Takes over a stream on which the handshake has been read. */
struct channel *channel_open(struct stream *stream, const struct channel_options *options,
                             void *owner);

/* These do nothing once the channel is closing. */
void channel_send(struct channel *channel, enum frame_opcode opcode, const void *data,
                  size_t bytes);
void channel_pause(struct channel *channel);
void channel_resume(struct channel *channel);
void channel_close(struct channel *channel, uint16_t code, const char *reason);
