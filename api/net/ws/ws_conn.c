/* A channel ends in one of four ways:
 *   we close         our close frame, then the peer's (frames before it are dropped), then TCP
 *   the peer closes  its code is echoed, then TCP
 *   a fault          a close frame that names it, then TCP, without reading any further
 *   the stream ends  no frames; the code is WEBSOCKET_LOST
 * One deadline, set with our close frame, bounds the rest. */
#include "api/net/ws/ws_conn.h"

#include <stdlib.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"

struct ws_conn {
    struct stream *stream;
    const struct ws_conn_options *options;
    void *owner;
    struct frame_reader reader;
    struct frame_event deferred; /* a message that waits in line, if it is FRAME_WHOLE */
    uint16_t code;
    bool paused;
    bool close_sent;
};

static bool is_open(const struct ws_conn *channel)
{
    return !channel->close_sent && stream_is_open(channel->stream);
}

static const uint8_t *choose_mask(const struct ws_conn *channel, uint8_t mask[FRAME_MASK_BYTES])
{
    if (!channel->options->is_client) {
        return NULL;
    }
    random_fill(mask, FRAME_MASK_BYTES);
    return mask;
}

void ws_conn_pause(struct ws_conn *channel)
{
    if (is_open(channel)) {
        channel->paused = true;
        stream_pause(channel->stream);
    }
}

void ws_conn_resume(struct ws_conn *channel)
{
    channel->paused = false;
    stream_resume(channel->stream);
}

void ws_conn_close(struct ws_conn *channel, uint16_t code, const char *reason)
{
    if (!is_open(channel)) {
        return;
    }
    channel->close_sent = true;
    channel->code = code;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write_close(stream_output(channel->stream), code, reason, choose_mask(channel, mask));
    stream_set_deadline(channel->stream, channel->options->close_ms);
    ws_conn_resume(channel);
}

static void close_and_end(struct ws_conn *channel, uint16_t code, const char *reason)
{
    ws_conn_close(channel, code, reason);
    stream_finish(channel->stream);
}

void ws_conn_send(struct ws_conn *channel, enum frame_opcode opcode, const void *data, size_t bytes)
{
    if (!is_open(channel)) {
        return;
    }
    const struct ws_conn_options *options = channel->options;
    if (stream_is_behind(channel->stream, options->queued_bytes)) {
        options->counters->slow_readers++;
        ws_conn_close(channel, WEBSOCKET_POLICY, "reading too slowly");
        return;
    }
    options->counters->messages_out += opcode != FRAME_PONG;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write(stream_output(channel->stream), opcode, data, bytes, choose_mask(channel, mask));
}

static bool is_message(const struct frame_event *event)
{
    return event->result == FRAME_WHOLE &&
           (event->opcode == FRAME_TEXT || event->opcode == FRAME_BINARY);
}

static struct websocket_message message_of(const struct frame_event *event)
{
    return (struct websocket_message){
        .data = buffer_text(&event->payload),
        .bytes = event->payload.bytes,
        .binary = event->opcode == FRAME_BINARY,
    };
}

static void handle_frame(struct ws_conn *channel, const struct frame_event *event)
{
    const struct ws_conn_options *options = channel->options;
    bool is_whole = event->result == FRAME_WHOLE;
    if (event->result == FRAME_FAULT) {
        options->counters->bad_frames++;
        close_and_end(channel, event->code, event->fault);
    } else if (is_whole && event->opcode == FRAME_CLOSE) {
        close_and_end(channel, event->code, NULL);
    } else if (is_open(channel) && is_message(event)) {
        struct websocket_message message = message_of(event);
        options->counters->messages_in++;
        options->on_message(channel->owner, &message);
    } else if (is_open(channel) && channel->reader.header_bytes == 0) {
        if (is_whole && event->opcode == FRAME_PING) {
            ws_conn_send(channel, FRAME_PONG, event->payload.data, event->payload.bytes);
        }
        if (options->on_frame != NULL) {
            options->on_frame(channel->owner);
        }
    }
}

static enum task_line line_of(const struct ws_conn *channel, const struct frame_event *event)
{
    const struct ws_conn_options *options = channel->options;
    if (options->is_client || !is_message(event) || !is_open(channel)) {
        return TASK_AT_ONCE;
    }
    struct websocket_message message = message_of(event);
    if (message.bytes > STREAM_BULKY_BYTES) {
        return TASK_BULKY;
    }
    bool at_once = stream_has_share(channel->stream) ||
                   (options->is_urgent != NULL && options->is_urgent(&message));
    return at_once ? TASK_AT_ONCE : TASK_PROTECTED;
}

static void on_turn(void *owner)
{
    struct ws_conn *channel = owner;
    if (channel->deferred.result == FRAME_WHOLE) {
        handle_frame(channel, &channel->deferred);
        buffer_release(&channel->deferred.payload);
        channel->deferred.result = FRAME_MORE;
    }
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct ws_conn *channel = owner;
    struct stream *stream = channel->stream;
    bool only_urgent = !channel->options->is_client && !stream_has_share(stream);
    size_t used = 0;
    for (int frames = 0; frames < WS_CONN_BATCH_FRAMES && used < bytes; frames++) {
        if (only_urgent && frames == WS_CONN_URGENT_FRAMES) {
            stream_wait_in_line(stream, TASK_PROTECTED);
            break;
        }
        struct frame_event event;
        used += frame_read(&channel->reader, data + used, bytes - used, &event);
        enum task_line line = line_of(channel, &event);
        if (line != TASK_AT_ONCE) {
            channel->deferred = event;
            stream_wait_in_line(stream, line);
            break;
        }
        handle_frame(channel, &event);
        buffer_release(&event.payload);
        if (channel->paused || !stream_is_open(stream) || stream_should_yield(stream)) {
            break;
        }
    }
    return used;
}

static void on_heard(void *owner)
{
    struct ws_conn *channel = owner;
    if (is_open(channel) && channel->options->on_heard != NULL) {
        channel->options->on_heard(channel->owner);
    }
}

static void on_end(void *owner)
{
    struct ws_conn *channel = owner;
    if (is_open(channel)) {
        stream_set_deadline(channel->stream, channel->options->close_ms);
    }
    stream_finish(channel->stream);
}

static void on_closed(void *owner, int error)
{
    struct ws_conn *channel = owner;
    channel->options->on_closed(channel->owner, channel->code, error);
    frame_reader_release(&channel->reader);
    buffer_release(&channel->deferred.payload);
    free(channel);
}

struct ws_conn *ws_conn_open(struct stream *stream, const struct ws_conn_options *options,
                             void *owner)
{
    static const struct stream_handlers handlers = {
        .on_heard = on_heard,
        .on_bytes = on_bytes,
        .on_end = on_end,
        .on_turn = on_turn,
        .on_closed = on_closed,
    };
    struct ws_conn *channel = memory_zeroed(1, sizeof *channel);
    *channel = (struct ws_conn){
        .stream = stream,
        .options = options,
        .owner = owner,
        .reader = {.max_message_bytes = options->message_bytes, .masked = !options->is_client},
        .code = WEBSOCKET_LOST,
    };
    stream_start(stream, &handlers, channel);
    return channel;
}
