/* WebSocket framing (RFC 6455, no extensions), for either end. Pure: bytes in, events out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/net/buffer.h"

enum {
    FRAME_HEADER_BYTES = 14,
    FRAME_MASK_BYTES = 4,
    FRAME_CONTROL_BYTES = 125,
};

enum frame_opcode {
    FRAME_CONTINUATION = 0,
    FRAME_TEXT = 1,
    FRAME_BINARY = 2,
    FRAME_CLOSE = 8,
    FRAME_PING = 9,
    FRAME_PONG = 10,
};

/* Set the first two fields and zero the rest. Between messages a reader holds no memory. */
struct frame_reader {
    size_t max_message_bytes;
    bool masked; /* frames from a client are masked, and frames from a server are not */

    uint8_t header[FRAME_HEADER_BYTES];
    uint8_t header_bytes;
    uint8_t message_opcode; /* FRAME_CONTINUATION between messages */
    size_t valid_bytes;     /* how much of a text message is known to be whole characters */
    size_t payload_bytes;
    size_t payload_read_bytes;
    struct buffer message;
    struct buffer control; /* may arrive between the fragments of a message */
};

enum frame_result {
    FRAME_MORE,  /* nothing to act on yet */
    FRAME_WHOLE, /* a message or a control frame */
    FRAME_FAULT, /* the peer broke a rule; the reader must not be fed again */
};

struct frame_event {
    enum frame_result result;
    enum frame_opcode opcode;
    struct buffer payload; /* the caller releases it */
    uint16_t code;         /* a close frame's, or the one to answer a fault with */
    const char *fault;
};

/* Reads as far as the end of one frame, and returns how many bytes that took. */
size_t frame_read(struct frame_reader *reader, const char *data, size_t bytes,
                  struct frame_event *event);
void frame_reader_release(struct frame_reader *reader);

/* Each appends one final frame. `mask` is NULL at a server, and fresh random bytes at a client. */
void frame_write(struct buffer *output, enum frame_opcode opcode, const void *payload, size_t bytes,
                 const uint8_t *mask);
void frame_write_close(struct buffer *output, uint16_t code, const char *reason,
                       const uint8_t *mask);

/* Whether a close frame may carry `code`. */
bool frame_code_is_valid(uint16_t code);
