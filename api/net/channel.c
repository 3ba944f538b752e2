/* A channel ends in one of four ways:
 *   we close         our close frame, then the peer's (frames before it are dropped), then TCP
 *   the peer closes  its code is echoed, then TCP
 *   a fault          a close frame that names it, then TCP, without reading any further
 *   the stream ends  no frames; the code is WEBSOCKET_LOST
 * One deadline, set with our close frame, bounds the rest. */
#include "api/net/channel.h"

#include <openssl/rand.h>
#include <stdlib.h>

struct channel {
    struct stream *stream;
    const struct channel_options *options;
    void *owner;
    struct frame_reader reader;
    struct frame_event bulky; /* a message that waits in line, if it has a payload */
    uint16_t code;
    bool paused;
    bool close_sent;
};

static bool is_open(const struct channel *channel)
{
    return !channel->close_sent && stream_is_open(channel->stream);
}

static const uint8_t *choose_mask(const struct channel *channel, uint8_t mask[FRAME_MASK_BYTES])
{
    if (!channel->options->is_client) {
        return NULL;
    }
    if (RAND_bytes(mask, FRAME_MASK_BYTES) != 1) {
        abort();
    }
    return mask;
}

void channel_pause(struct channel *channel)
{
    if (is_open(channel)) {
        channel->paused = true;
        stream_pause(channel->stream);
    }
}

void channel_resume(struct channel *channel)
{
    channel->paused = false;
    stream_resume(channel->stream);
}

void channel_close(struct channel *channel, uint16_t code, const char *reason)
{
    if (!is_open(channel)) {
        return;
    }
    channel->close_sent = true;
    channel->code = code;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write_close(stream_output(channel->stream), code, reason, choose_mask(channel, mask));
    stream_set_deadline(channel->stream, channel->options->close_ms);
    channel_resume(channel);
}

static void close_and_end(struct channel *channel, uint16_t code, const char *reason)
{
    channel_close(channel, code, reason);
    stream_finish(channel->stream);
}

void channel_send(struct channel *channel, enum frame_opcode opcode, const void *data, size_t bytes)
{
    if (!is_open(channel)) {
        return;
    }
    const struct channel_options *options = channel->options;
    if (stream_is_behind(channel->stream, options->queued_bytes)) {
        options->counters->slow_readers++;
        channel_close(channel, WEBSOCKET_POLICY, "reading too slowly");
        return;
    }
    options->counters->messages_out += opcode != FRAME_PONG;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write(stream_output(channel->stream), opcode, data, bytes, choose_mask(channel, mask));
}

static void handle_frame(struct channel *channel, const struct frame_event *event)
{
    if (event->opcode == FRAME_CLOSE) {
        close_and_end(channel, event->code, NULL);
    } else if (event->opcode == FRAME_PING) {
        channel_send(channel, FRAME_PONG, event->payload.data, event->payload.bytes);
    } else if (event->opcode != FRAME_PONG && is_open(channel)) {
        struct websocket_message message = {
            .data = buffer_text(&event->payload),
            .bytes = event->payload.bytes,
            .binary = event->opcode == FRAME_BINARY,
        };
        channel->options->counters->messages_in++;
        channel->options->on_message(channel->owner, &message);
    }
}

static bool is_bulky(const struct channel *channel, const struct frame_event *event)
{
    return event->result == FRAME_WHOLE && event->payload.bytes > STREAM_BULKY_BYTES &&
           !channel->options->is_client && is_open(channel);
}

static void on_turn(void *owner)
{
    struct channel *channel = owner;
    handle_frame(channel, &channel->bulky);
    buffer_release(&channel->bulky.payload);
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct channel *channel = owner;
    size_t used = 0;
    for (int frames = 0; frames < CHANNEL_BATCH_FRAMES && used < bytes; frames++) {
        struct frame_event event;
        used += frame_read(&channel->reader, data + used, bytes - used, &event);
        if (is_bulky(channel, &event)) {
            channel->bulky = event;
            stream_wait_in_line(channel->stream);
            break;
        }
        if (event.result == FRAME_WHOLE) {
            handle_frame(channel, &event);
        } else if (event.result == FRAME_FAULT) {
            channel->options->counters->bad_frames++;
            close_and_end(channel, event.code, event.fault);
        }
        buffer_release(&event.payload);
        if (channel->paused || !stream_is_open(channel->stream)) {
            break;
        }
    }
    return used;
}

static void on_heard(void *owner)
{
    struct channel *channel = owner;
    if (is_open(channel) && channel->options->on_heard != NULL) {
        channel->options->on_heard(channel->owner);
    }
}

static void on_end(void *owner)
{
    struct channel *channel = owner;
    if (is_open(channel)) {
        stream_set_deadline(channel->stream, channel->options->close_ms);
    }
    stream_finish(channel->stream);
}

static void on_closed(void *owner, int error)
{
    struct channel *channel = owner;
    channel->options->on_closed(channel->owner, channel->code, error);
    frame_reader_release(&channel->reader);
    buffer_release(&channel->bulky.payload);
    free(channel);
}

struct channel *channel_open(struct stream *stream, const struct channel_options *options,
                             void *owner)
{
    static const struct stream_handlers handlers = {
        .on_heard = on_heard,
        .on_bytes = on_bytes,
        .on_end = on_end,
        .on_turn = on_turn,
        .on_closed = on_closed,
    };
    struct channel *channel = net_allocate(sizeof *channel);
    *channel = (struct channel){
        .stream = stream,
        .options = options,
        .owner = owner,
        .reader = {.max_message_bytes = options->message_bytes, .masked = !options->is_client},
        .code = WEBSOCKET_LOST,
    };
    stream_start(stream, &handlers, channel);
    return channel;
}
