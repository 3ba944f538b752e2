/* A connection ends in one of four ways:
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
    struct frame_event deferred; /* a message that waits for its turn, if it is FRAME_WHOLE */
    uint16_t code;
    bool paused;
    bool close_sent;
};

static bool is_open(const struct ws_conn *conn)
{
    return !conn->close_sent && stream_is_open(conn->stream);
}

static const uint8_t *choose_mask(const struct ws_conn *conn, uint8_t mask[FRAME_MASK_BYTES])
{
    if (!conn->options->is_client) {
        return NULL;
    }
    random_fill(mask, FRAME_MASK_BYTES);
    return mask;
}

void ws_conn_pause(struct ws_conn *conn)
{
    if (is_open(conn)) {
        conn->paused = true;
        stream_pause(conn->stream);
    }
}

void ws_conn_resume(struct ws_conn *conn)
{
    conn->paused = false;
    stream_resume(conn->stream);
}

void ws_conn_close(struct ws_conn *conn, uint16_t code, const char *reason)
{
    if (!is_open(conn)) {
        return;
    }
    conn->close_sent = true;
    conn->code = code;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write_close(stream_output(conn->stream), code, reason, choose_mask(conn, mask));
    stream_set_deadline(conn->stream, conn->options->close_ms);
    ws_conn_resume(conn);
}

static void close_and_end(struct ws_conn *conn, uint16_t code, const char *reason)
{
    ws_conn_close(conn, code, reason);
    stream_finish(conn->stream);
}

void ws_conn_send(struct ws_conn *conn, enum frame_opcode opcode, const void *data, size_t bytes)
{
    if (!is_open(conn)) {
        return;
    }
    const struct ws_conn_options *options = conn->options;
    if (stream_is_behind(conn->stream, options->queued_bytes)) {
        options->counters->slow_readers++;
        ws_conn_close(conn, WEBSOCKET_POLICY, "reading too slowly");
        return;
    }
    options->counters->messages_out += opcode != FRAME_PONG;
    uint8_t mask[FRAME_MASK_BYTES];
    frame_write(stream_output(conn->stream), opcode, data, bytes, choose_mask(conn, mask));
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

static void handle_frame(struct ws_conn *conn, const struct frame_event *event)
{
    const struct ws_conn_options *options = conn->options;
    bool is_whole = event->result == FRAME_WHOLE;
    if (event->result == FRAME_FAULT) {
        options->counters->bad_frames++;
        close_and_end(conn, event->code, event->fault);
    } else if (is_whole && event->opcode == FRAME_CLOSE) {
        close_and_end(conn, event->code, NULL);
    } else if (is_open(conn) && is_message(event)) {
        struct websocket_message message = message_of(event);
        options->counters->messages_in++;
        options->on_message(conn->owner, &message);
    } else if (is_open(conn) && conn->reader.header_bytes == 0) {
        if (is_whole && event->opcode == FRAME_PING) {
            ws_conn_send(conn, FRAME_PONG, event->payload.data, event->payload.bytes);
        }
        if (options->on_frame != NULL) {
            options->on_frame(conn->owner);
        }
    }
}

static enum task_kind line_of(const struct ws_conn *conn, const struct frame_event *event)
{
    const struct ws_conn_options *options = conn->options;
    if (options->is_client || !is_message(event) || !is_open(conn)) {
        return TASK_AT_ONCE;
    }
    struct websocket_message message = message_of(event);
    if (message.bytes > STREAM_BULKY_BYTES) {
        return TASK_BULKY;
    }
    bool at_once = stream_has_share(conn->stream) ||
                   (options->is_urgent != NULL && options->is_urgent(&message));
    return at_once ? TASK_AT_ONCE : TASK_PROTECTED;
}

static void on_turn(void *owner)
{
    struct ws_conn *conn = owner;
    if (conn->deferred.result == FRAME_WHOLE) {
        handle_frame(conn, &conn->deferred);
        buffer_release(&conn->deferred.payload);
        conn->deferred.result = FRAME_MORE;
    }
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct ws_conn *conn = owner;
    struct stream *stream = conn->stream;
    bool only_urgent = !conn->options->is_client && !stream_has_share(stream);
    size_t used = 0;
    for (int frames = 0; frames < WS_CONN_BATCH_FRAMES && used < bytes; frames++) {
        if (only_urgent && frames == WS_CONN_URGENT_FRAMES) {
            stream_await_turn(stream, TASK_PROTECTED);
            break;
        }
        struct frame_event event;
        used += frame_read(&conn->reader, data + used, bytes - used, &event);
        enum task_kind line = line_of(conn, &event);
        if (line != TASK_AT_ONCE) {
            conn->deferred = event;
            stream_await_turn(stream, line);
            break;
        }
        handle_frame(conn, &event);
        buffer_release(&event.payload);
        if (conn->paused || !stream_is_open(stream) || stream_should_yield(stream)) {
            break;
        }
    }
    return used;
}

static void on_heard(void *owner)
{
    struct ws_conn *conn = owner;
    if (is_open(conn) && conn->options->on_heard != NULL) {
        conn->options->on_heard(conn->owner);
    }
}

static void on_end(void *owner)
{
    struct ws_conn *conn = owner;
    if (is_open(conn)) {
        stream_set_deadline(conn->stream, conn->options->close_ms);
    }
    stream_finish(conn->stream);
}

static void on_closed(void *owner, int error)
{
    struct ws_conn *conn = owner;
    conn->options->on_closed(conn->owner, conn->code, error);
    frame_reader_release(&conn->reader);
    buffer_release(&conn->deferred.payload);
    free(conn);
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
    struct ws_conn *conn = memory_zeroed(1, sizeof *conn);
    *conn = (struct ws_conn){
        .stream = stream,
        .options = options,
        .owner = owner,
        .reader = {.max_message_bytes = options->message_bytes, .masked = !options->is_client},
        .code = WEBSOCKET_LOST,
    };
    stream_start(stream, &handlers, conn);
    return conn;
}
