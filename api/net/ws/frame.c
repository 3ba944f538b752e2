#include "api/net/ws/frame.h"

#include <assert.h>
#include <string.h>

#include "api/net/ws/websocket.h"
#include "engine/base/text.h"

enum {
    /* The first byte. */
    FINAL_BIT = 0x80,
    RESERVED_BITS = 0x70,
    OPCODE_BITS = 0x0F,
    CONTROL_BIT = 0x08,
    /* The second byte. */
    MASK_BIT = 0x80,
    LENGTH_BITS = 0x7F,
    LENGTH_IN_TWO = 126,
    LENGTH_IN_EIGHT = 127,

    START_BYTES = 2,
    CODE_BYTES = 2,
};

bool frame_code_is_valid(uint16_t code)
{
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
           (code >= 3000 && code <= 4999);
}

static void copy_masked(char *to, const char *from, size_t bytes, const uint8_t *mask,
                        size_t offset)
{
    if (mask == NULL) {
        memcpy(to, from, bytes);
        return;
    }
    for (size_t i = 0; i < bytes; i++) {
        to[i] = (char)(from[i] ^ mask[(offset + i) % FRAME_MASK_BYTES]);
    }
}

static size_t long_length_bytes(const uint8_t *header)
{
    int length = header[1] & LENGTH_BITS;
    return length == LENGTH_IN_EIGHT ? 8 : length == LENGTH_IN_TWO ? 2 : 0;
}

static bool header_is_whole(const struct frame_reader *reader)
{
    size_t mask_bytes = reader->masked ? FRAME_MASK_BYTES : 0;
    return reader->header_bytes == START_BYTES + long_length_bytes(reader->header) + mask_bytes;
}

static bool is_control(const struct frame_reader *reader)
{
    return (reader->header[0] & CONTROL_BIT) != 0;
}

static void fail(struct frame_event *event, uint16_t code, const char *fault)
{
    event->result = FRAME_FAULT;
    event->code = code;
    event->fault = fault;
}

static const char *find_fault_in_start(const struct frame_reader *reader)
{
    const uint8_t *header = reader->header;
    if ((header[0] & RESERVED_BITS) != 0) {
        return "a reserved bit is set";
    }
    if (((header[1] & MASK_BIT) != 0) != reader->masked) {
        return reader->masked ? "a client must mask its frames" : "a server must not mask frames";
    }
    bool in_message = reader->message_opcode != FRAME_CONTINUATION;
    switch (header[0] & OPCODE_BITS) {
    case FRAME_CONTINUATION:
        return in_message ? NULL : "there is no message to continue";
    case FRAME_TEXT:
    case FRAME_BINARY:
        return in_message ? "the last message is not finished" : NULL;
    case FRAME_CLOSE:
    case FRAME_PING:
    case FRAME_PONG:
        if ((header[0] & FINAL_BIT) == 0) {
            return "a control frame is fragmented";
        }
        return long_length_bytes(header) > 0 ? "a control frame is too long" : NULL;
    default:
        return "the opcode is unknown";
    }
}

static void begin_payload(struct frame_reader *reader, struct frame_event *event)
{
    size_t length_bytes = long_length_bytes(reader->header);
    uint64_t length = length_bytes == 0 ? reader->header[1] & LENGTH_BITS : 0;
    for (size_t i = 0; i < length_bytes; i++) {
        length = length << 8 | reader->header[START_BYTES + i];
    }
    uint64_t least = length_bytes == 8 ? UINT16_MAX + 1 : length_bytes == 2 ? LENGTH_IN_TWO : 0;
    if (length < least || length > INT64_MAX) {
        fail(event, WEBSOCKET_PROTOCOL_ERROR, "the length is badly encoded");
        return;
    }
    if (!is_control(reader) && length > reader->max_message_bytes - reader->message.bytes) {
        fail(event, WEBSOCKET_TOO_BIG, "the message is too big");
        return;
    }
    if (!is_control(reader) && reader->message_opcode == FRAME_CONTINUATION) {
        reader->message_opcode = reader->header[0] & OPCODE_BITS;
    }
    reader->payload_bytes = (size_t)length;
    reader->payload_read_bytes = 0;
}

static void read_header_byte(struct frame_reader *reader, char byte, struct frame_event *event)
{
    reader->header[reader->header_bytes++] = (uint8_t)byte;
    const char *fault = reader->header_bytes == START_BYTES ? find_fault_in_start(reader) : NULL;
    if (fault != NULL) {
        fail(event, WEBSOCKET_PROTOCOL_ERROR, fault);
    } else if (header_is_whole(reader)) {
        begin_payload(reader, event);
    }
}

/* Memory grows with the bytes that arrive, never with the length that a header claims. */
/* Checks the text as it arrives, so that a bad message fails without waiting for its end. */
static bool may_be_utf8(struct frame_reader *reader)
{
    const char *rest = reader->message.data + reader->valid_bytes;
    size_t bytes = reader->message.bytes - reader->valid_bytes;
    size_t valid = text_valid_bytes(rest, bytes);
    reader->valid_bytes += valid;
    return valid == bytes || text_is_partial_character(rest + valid, bytes - valid);
}

static size_t read_payload(struct frame_reader *reader, const char *data, size_t bytes,
                           struct frame_event *event)
{
    size_t left = reader->payload_bytes - reader->payload_read_bytes;
    size_t taken = bytes < left ? bytes : left;
    if (taken == 0) {
        return 0;
    }
    const uint8_t *mask =
        reader->masked ? reader->header + reader->header_bytes - FRAME_MASK_BYTES : NULL;
    char *added = buffer_extend(is_control(reader) ? &reader->control : &reader->message, taken);
    copy_masked(added, data, taken, mask, reader->payload_read_bytes);
    reader->payload_read_bytes += taken;

    bool is_text = !is_control(reader) && reader->message_opcode == FRAME_TEXT;
    if (is_text && !may_be_utf8(reader)) {
        fail(event, WEBSOCKET_INVALID_TEXT, "the text is not UTF-8");
    }
    return taken;
}

static void read_close_code(struct frame_event *event)
{
    const char *data = event->payload.data;
    size_t bytes = event->payload.bytes;
    if (bytes == 0) {
        event->code = WEBSOCKET_NO_CODE;
        return;
    }
    event->code = (uint16_t)((uint8_t)data[0] << 8 | (uint8_t)data[1]); /* or the buffer's NUL */
    if (bytes < CODE_BYTES || !frame_code_is_valid(event->code)) {
        fail(event, WEBSOCKET_PROTOCOL_ERROR, "the close code is not valid");
    } else if (!text_is_utf8(data + CODE_BYTES, bytes - CODE_BYTES)) {
        fail(event, WEBSOCKET_INVALID_TEXT, "the close reason is not UTF-8");
    }
}

static void end_frame(struct frame_reader *reader, struct frame_event *event)
{
    reader->header_bytes = 0;
    if ((reader->header[0] & FINAL_BIT) == 0) {
        return;
    }
    event->result = FRAME_WHOLE;
    if (is_control(reader)) {
        event->opcode = reader->header[0] & OPCODE_BITS;
        event->payload = buffer_take(&reader->control);
        if (event->opcode == FRAME_CLOSE) {
            read_close_code(event);
        }
    } else if (reader->message_opcode == FRAME_TEXT &&
               reader->valid_bytes < reader->message.bytes) {
        fail(event, WEBSOCKET_INVALID_TEXT, "the text ends inside a character");
    } else {
        event->opcode = reader->message_opcode;
        event->payload = buffer_take(&reader->message);
        reader->valid_bytes = 0;
        reader->message_opcode = FRAME_CONTINUATION;
    }
}

size_t frame_read(struct frame_reader *reader, const char *data, size_t bytes,
                  struct frame_event *event)
{
    *event = (struct frame_event){.result = FRAME_MORE};
    size_t used = 0;
    while (!header_is_whole(reader)) {
        if (used == bytes) {
            return used;
        }
        read_header_byte(reader, data[used++], event);
        if (event->result == FRAME_FAULT) {
            return used;
        }
    }
    used += read_payload(reader, data + used, bytes - used, event);
    if (event->result != FRAME_FAULT && reader->payload_read_bytes == reader->payload_bytes) {
        end_frame(reader, event);
    }
    return used;
}

void frame_reader_release(struct frame_reader *reader)
{
    buffer_release(&reader->message);
    buffer_release(&reader->control);
}

void frame_write(struct buffer *output, enum frame_opcode opcode, const void *payload, size_t bytes,
                 const uint8_t *mask)
{
    uint8_t header[FRAME_HEADER_BYTES] = {(uint8_t)(FINAL_BIT | opcode)};
    header[1] = bytes > UINT16_MAX       ? LENGTH_IN_EIGHT
                : bytes >= LENGTH_IN_TWO ? LENGTH_IN_TWO
                                         : (uint8_t)bytes;
    size_t header_bytes = START_BYTES;
    for (size_t i = long_length_bytes(header); i > 0; i--) {
        header[header_bytes++] = (uint8_t)((uint64_t)bytes >> (8 * (i - 1)));
    }
    if (mask != NULL) {
        header[1] |= MASK_BIT;
        memcpy(header + header_bytes, mask, FRAME_MASK_BYTES);
        header_bytes += FRAME_MASK_BYTES;
    }
    char *added = buffer_extend(output, header_bytes + bytes);
    memcpy(added, header, header_bytes);
    if (bytes > 0) {
        copy_masked(added + header_bytes, payload, bytes, mask, 0);
    }
}

void frame_write_close(struct buffer *output, uint16_t code, const char *reason,
                       const uint8_t *mask)
{
    if (code == WEBSOCKET_NO_CODE) {
        frame_write(output, FRAME_CLOSE, NULL, 0, mask);
        return;
    }
    assert(frame_code_is_valid(code));
    uint8_t payload[FRAME_CONTROL_BYTES] = {(uint8_t)(code >> 8), (uint8_t)code};
    size_t reason_bytes = 0;
    if (reason != NULL) {
        reason_bytes = text_fit(reason, sizeof payload - CODE_BYTES);
        memcpy(payload + CODE_BYTES, reason, reason_bytes);
    }
    frame_write(output, FRAME_CLOSE, payload, CODE_BYTES + reason_bytes, mask);
}
