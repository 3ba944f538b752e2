/* Input is read into the group's one buffer and offered to the owner from there; only what the
 * owner leaves is copied. Output gathers until the loop is about to block and then goes out in
 * one write; only what the kernel leaves becomes a libuv request. An idle stream holds no buffer.
 *
 * With TLS, a read is decrypted whole and a write is encrypted as it goes out, so the buffers here
 * hold plaintext. A step of the handshake waits in the fair queue, and reading stops until it has
 * run.
 *
 * A stream in the fair queue is not read when the poll finds it readable, which would cost a system
 * call and a copy for each of any number. It waits for its share, and reads, handles and writes
 * then. */
#include "api/net/stream.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

#include "api/net/tcp.h"
#include "engine/base/memory.h"

enum stream_state {
    STREAM_OPEN,
    STREAM_FINISHING, /* writing the last output */
    STREAM_LINGERING, /* our side has ended */
    STREAM_CLOSING,
};

struct stream {
    uv_tcp_t tcp;
    struct stream_group *group;
    const struct stream_handlers *handlers;
    void *owner;
    struct tls *tls; /* or NULL */
    struct buffer input;
    struct buffer output;
    uint64_t client;
    int64_t backlog_ms;
    int64_t arrived_ms; /* the last bytes that were read in a share came no sooner */
    TAILQ_ENTRY(stream) in_backlog;
    struct task read;
    struct task catch_up;
    struct task flush;
    struct task deadline;
    struct task handshake;
    struct task turn;
    enum stream_state state;
    int error;
    bool reading;
    bool writing; /* a slow_write is under way */
    bool paused;
    bool turn_owed;
    bool unheard; /* the owner has not been told of the bytes in `input` */
    bool peer_ended;
    bool end_owed;
};

struct slow_write {
    uv_write_t request;
    struct buffer data;
};

static uv_stream_t *handle_of(struct stream *stream)
{
    return (uv_stream_t *)&stream->tcp;
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct stream *stream = handle->data;
    if (stream->handlers != NULL) {
        stream->handlers->on_closed(stream->owner, stream->error);
    }
    buffer_release(&stream->input);
    buffer_release(&stream->output);
    tls_free(stream->tls);
    free(stream);
}

static void update_backlog(struct stream *stream)
{
    bool waits = stream->state == STREAM_OPEN && !stream->paused &&
                 stream->read.kind != TASK_ESTABLISHED &&
                 (stream->read.waiting || stream->turn_owed || stream->input.bytes > 0);
    if (waits && stream->backlog_ms == INT64_MAX) {
        stream->backlog_ms = stream->group->scheduler.polled_through_ms;
        TAILQ_INSERT_TAIL(&stream->group->backlog, stream, in_backlog);
    } else if (!waits && stream->backlog_ms != INT64_MAX) {
        stream->backlog_ms = INT64_MAX;
        TAILQ_REMOVE(&stream->group->backlog, stream, in_backlog);
    }
}

void stream_abort(struct stream *stream, int error)
{
    if (stream->state == STREAM_CLOSING) {
        return;
    }
    stream->state = STREAM_CLOSING;
    stream->error = error;
    update_backlog(stream);
    task_cancel(&stream->read);
    task_cancel(&stream->catch_up);
    task_cancel(&stream->flush);
    task_cancel(&stream->deadline);
    task_cancel(&stream->handshake);
    task_cancel(&stream->turn);
    uv_close((uv_handle_t *)&stream->tcp, on_handle_closed);
}

static bool is_delivering(const struct stream *stream)
{
    return stream->state == STREAM_OPEN && !stream->paused && !stream->turn_owed;
}

static bool should_start_reading(const struct stream *stream)
{
    return !stream->reading && !stream->peer_ended && stream->state != STREAM_CLOSING &&
           !stream->handshake.waiting && !stream->read.waiting &&
           (stream->state != STREAM_OPEN || stream->input.bytes < STREAM_READ_BYTES);
}

static void plan_input(struct stream *stream)
{
    update_backlog(stream);
    bool owed = stream->input.bytes > 0 || stream->end_owed;
    if (!stream->catch_up.waiting &&
        ((owed && is_delivering(stream)) || should_start_reading(stream))) {
        scheduler_next_turn(&stream->group->scheduler, &stream->catch_up);
    }
}

static void plan_flush(struct stream *stream)
{
    if (stream->state != STREAM_CLOSING && !stream->flush.waiting) {
        scheduler_before_poll(&stream->group->scheduler, &stream->flush);
    }
}

static void stop_reading(struct stream *stream)
{
    uv_read_stop(handle_of(stream));
    stream->reading = false;
}

static void announce(struct stream *stream)
{
    stream->unheard = false;
    if (stream->state == STREAM_OPEN && stream->handlers->on_heard != NULL) {
        stream->handlers->on_heard(stream->owner);
    }
}

static void deliver(struct stream *stream, const char *data, size_t bytes)
{
    announce(stream);
    bool at_once = is_delivering(stream) && stream->input.bytes == 0;
    size_t used = at_once ? stream->handlers->on_bytes(stream->owner, data, bytes) : 0;
    if (stream->state == STREAM_OPEN) {
        buffer_append(&stream->input, data + used, bytes - used);
    }
}

static void note_end(struct stream *stream)
{
    stream->peer_ended = true;
    stream->end_owed = true;
    stop_reading(stream);
}

static void write_output(struct stream *stream);
static void end_task(struct stream *stream);

static void abort_after_alert(struct stream *stream)
{
    stream->group->counters.tls_failures++;
    write_output(stream);
    stream_abort(stream, UV_EPROTO);
}

static void decrypt(struct stream *stream)
{
    struct buffer plain = {0};
    enum tls_result result = tls_decrypt(stream->tls, &plain);
    if (result == TLS_FAILED) {
        abort_after_alert(stream);
    } else if (plain.bytes > 0) {
        deliver(stream, plain.data, plain.bytes);
    }
    if (result == TLS_ENDED) {
        note_end(stream);
    }
    buffer_release(&plain);
}

static void shake(void *owner)
{
    struct stream *stream = owner;
    enum tls_result result = tls_shake(stream->tls);
    if (result == TLS_FAILED && stream->deadline.waiting) {
        /* Without a reset, so that the peer gets to read the alert. */
        stream->group->counters.tls_failures++;
        stream_finish(stream);
    } else if (result == TLS_FAILED) {
        abort_after_alert(stream);
    } else if (tls_is_established(stream->tls)) {
        stream->group->counters.tls_handshakes++;
        decrypt(stream);
    }
    plan_flush(stream);
    end_task(stream);
}

static void receive_records(struct stream *stream, const char *data, size_t bytes)
{
    bool established = tls_is_established(stream->tls);
    if (stream->state != STREAM_OPEN || !tls_receive(stream->tls, data, bytes)) {
        return;
    }
    if (established) {
        decrypt(stream);
    } else {
        stop_reading(stream);
        scheduler_enqueue(&stream->group->scheduler, &stream->handshake);
    }
}

static void receive(struct stream *stream, const char *data, size_t bytes)
{
    stream->group->counters.bytes_in += bytes;
    if (stream->tls == NULL) {
        deliver(stream, data, bytes);
    } else {
        receive_records(stream, data, bytes);
    }
    /* After a full read libuv would read again at once, up to 32 times, while others wait. */
    if (bytes == STREAM_READ_BYTES || stream->input.bytes >= STREAM_READ_BYTES) {
        stop_reading(stream);
    }
}

static bool is_shaking(const struct stream *stream)
{
    return stream->tls != NULL && stream->state == STREAM_OPEN && !tls_is_established(stream->tls);
}

static void on_allocate(uv_handle_t *handle, size_t suggested_bytes, uv_buf_t *buffer)
{
    (void)suggested_bytes;
    struct stream *stream = handle->data;
    /* Given no room, libuv reads nothing and reports UV_ENOBUFS. */
    *buffer = uv_buf_init(stream->group->read_buffer,
                          stream->read.kind == TASK_AT_ONCE ? STREAM_READ_BYTES : 0);
}

static void take_read(struct stream *stream, ssize_t result)
{
    if (result > 0) {
        receive(stream, stream->group->read_buffer, (size_t)result);
    } else if (result == UV_EOF && stream->state == STREAM_LINGERING) {
        stream_abort(stream, 0);
    } else if (result == UV_EOF && !is_shaking(stream)) {
        note_end(stream);
    } else if (result < 0) {
        stream_abort(stream, (int)result);
    }
}

static void on_read(uv_stream_t *handle, ssize_t result, const uv_buf_t *buffer)
{
    struct stream *stream = handle->data;
    if (buffer->len > 0) {
        take_read(stream, result);
        plan_input(stream);
    } else if (stream->read.waiting) {
        stop_reading(stream);
    } else {
        scheduler_enqueue(&stream->group->scheduler, &stream->read);
        update_backlog(stream);
    }
    /* So a loop that has time to spare puts nothing off. */
    if (stream->read.waiting || stream->turn.waiting) {
        scheduler_serve(&stream->group->scheduler);
    }
}

static void start_reading(struct stream *stream)
{
    if (should_start_reading(stream)) {
        stream->reading = true;
        int error = uv_read_start(handle_of(stream), on_allocate, on_read);
        if (error < 0) {
            stream_abort(stream, error);
        }
    }
}

static void read_in_share(void *owner)
{
    struct stream *stream = owner;
    ssize_t result = tcp_receive(&stream->tcp, stream->group->read_buffer, STREAM_READ_BYTES);
    /* Or a client could lengthen its own wait, and pass off what it sent meanwhile as earlier. */
    if ((result > 0 || result == UV_EOF) && stream->backlog_ms != INT64_MAX) {
        tcp_last_arrival(&stream->tcp, &stream->arrived_ms);
    }
    take_read(stream, result);
    start_reading(stream);
    end_task(stream);
}

static void offer_input(struct stream *stream)
{
    struct buffer *input = &stream->input;
    buffer_consume(input, stream->handlers->on_bytes(stream->owner, input->data, input->bytes));
}

static void catch_up(void *owner)
{
    struct stream *stream = owner;
    if (stream->unheard && stream->input.bytes > 0) {
        announce(stream);
    }
    if (stream->state != STREAM_OPEN) {
        buffer_release(&stream->input);
    } else if (is_delivering(stream) && stream->input.bytes > 0) {
        offer_input(stream);
    } else if (is_delivering(stream) && stream->end_owed) {
        stream->end_owed = false;
        stream->handlers->on_end(stream->owner);
    }
    start_reading(stream);
    end_task(stream);
}

static void take_turn(void *owner)
{
    struct stream *stream = owner;
    if (stream->state == STREAM_OPEN && !stream->paused) {
        stream->turn_owed = false;
        stream->handlers->on_turn(stream->owner);
        if (is_delivering(stream) && stream->input.bytes > 0) {
            offer_input(stream);
        }
        end_task(stream);
    }
}

static void on_written(uv_write_t *request, int error)
{
    struct stream *stream = request->handle->data;
    struct slow_write *slow = request->data;
    buffer_release(&slow->data);
    free(slow);
    stream->writing = false;
    if (error < 0) {
        stream_abort(stream, error);
    }
    plan_flush(stream);
}

static void write_slowly(struct stream *stream, struct buffer *wire, size_t offset)
{
    struct slow_write *slow = memory_zeroed(1, sizeof *slow);
    slow->request.data = slow;
    slow->data = buffer_take(wire);
    uv_buf_t rest = {.base = slow->data.data + offset, .len = slow->data.bytes - offset};
    int error = uv_write(&slow->request, handle_of(stream), &rest, 1, on_written);
    if (error < 0) {
        buffer_release(&slow->data);
        free(slow);
        stream_abort(stream, error);
        return;
    }
    stream->writing = true;
}

static struct buffer *encrypt_output(struct stream *stream)
{
    tls_encrypt(stream->tls, &stream->output);
    if (stream->state == STREAM_FINISHING) {
        tls_end(stream->tls);
    }
    return tls_output(stream->tls);
}

static void write_output(struct stream *stream)
{
    if (stream->writing || stream->state == STREAM_CLOSING) {
        return;
    }
    struct buffer *wire = stream->tls == NULL ? &stream->output : encrypt_output(stream);
    if (wire->bytes == 0) {
        return;
    }
    stream->group->counters.writes++;
    stream->group->counters.bytes_out += wire->bytes;
    int result = tcp_send(&stream->tcp, wire->data, wire->bytes);
    size_t sent = result > 0 ? (size_t)result : 0;
    if (result < 0 && result != UV_EAGAIN) {
        stream_abort(stream, result);
    } else if (sent < wire->bytes) {
        write_slowly(stream, wire, sent);
    } else {
        buffer_release(wire);
    }
}

static void flush(void *owner)
{
    struct stream *stream = owner;
    write_output(stream);
    if (stream->writing) {
        return;
    }
    if (stream->state == STREAM_FINISHING) {
        stream->state = STREAM_LINGERING;
        if (stream->peer_ended || !tcp_end_output(&stream->tcp)) {
            stream_abort(stream, 0);
        }
    } else if (is_shaking(stream)) {
        if (tls_failure(stream->tls) != NULL && !stream->handshake.waiting) {
            abort_after_alert(stream);
        }
    } else if (stream->state == STREAM_OPEN && stream->handlers->on_drained != NULL) {
        stream->handlers->on_drained(stream->owner);
    }
}

/* In its client's share a task writes its own output, which saves a second wait in the queue. */
static void end_task(struct stream *stream)
{
    if (stream->flush.waiting && stream_has_share(stream)) {
        task_cancel(&stream->flush);
        flush(stream);
    }
    plan_input(stream);
}

static void on_deadline(void *owner)
{
    struct stream *stream = owner;
    if (stream->state == STREAM_OPEN && stream->handlers->on_deadline != NULL) {
        stream->handlers->on_deadline(stream->owner);
        end_task(stream);
        return;
    }
    stream->group->counters.timeouts++;
    stream_abort(stream, UV_ETIMEDOUT);
}

static struct task task_of(struct stream *stream, void (*run)(void *owner))
{
    return (struct task){.run = run, .owner = stream, .client = &stream->client};
}

struct stream *stream_new(struct stream_group *group)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->group = group;
    stream->backlog_ms = INT64_MAX;
    stream->catch_up = task_of(stream, catch_up);
    stream->flush = task_of(stream, flush);
    stream->deadline = task_of(stream, on_deadline);
    stream->handshake = task_of(stream, shake);
    stream->turn = task_of(stream, take_turn);
    stream->read = task_of(stream, read_in_share);
    stream->handshake.kind = TASK_HANDSHAKE;
    uv_tcp_init(group->loop, &stream->tcp);
    uv_tcp_nodelay(&stream->tcp, 1);
    stream->tcp.data = stream;
    return stream;
}

uv_tcp_t *stream_tcp(struct stream *stream)
{
    return &stream->tcp;
}

void stream_secure(struct stream *stream, struct tls *tls)
{
    stream->tls = tls;
    if (tls_receive(tls, NULL, 0)) {
        scheduler_enqueue(&stream->group->scheduler, &stream->handshake);
    }
}

void stream_set_task_kind(struct stream *stream, enum task_kind kind)
{
    stream->read.kind = stream->catch_up.kind = stream->flush.kind = stream->deadline.kind = kind;
    /* What waits keeps its place among its old kind, unless it need wait no longer. */
    if (kind != TASK_AT_ONCE) {
        update_backlog(stream);
        return;
    }
    task_cancel(&stream->read);
    task_cancel(&stream->catch_up);
    plan_input(stream);
    if (stream->flush.waiting) {
        task_cancel(&stream->flush);
        plan_flush(stream);
    }
}

void stream_set_client(struct stream *stream, uint64_t client)
{
    stream->client = client;
}

int64_t stream_backlog_ms(const struct stream *stream)
{
    return stream != NULL ? stream->backlog_ms : INT64_MAX;
}

int64_t stream_arrived_ms(const struct stream *stream)
{
    return stream != NULL ? MAX(stream->arrived_ms, stream->backlog_ms) : INT64_MAX;
}

bool stream_has_share(const struct stream *stream)
{
    return scheduler_is_serving(&stream->group->scheduler);
}

bool stream_should_yield(const struct stream *stream)
{
    return scheduler_is_overdue(&stream->group->scheduler);
}

void stream_start(struct stream *stream, const struct stream_handlers *handlers, void *owner)
{
    stream->handlers = handlers;
    stream->owner = owner;
    stream->unheard = true;
    task_cancel(&stream->deadline);
    stream_resume(stream);
}

bool stream_is_open(const struct stream *stream)
{
    return stream->state == STREAM_OPEN;
}

bool stream_peer_has_ended(const struct stream *stream)
{
    return stream->peer_ended;
}

const char *stream_explain(const struct stream *stream)
{
    const char *failure = stream->tls != NULL ? tls_failure(stream->tls) : NULL;
    if (failure != NULL) {
        return failure;
    }
    return stream->error == UV_EOF ? "the connection closed during the TLS handshake"
                                   : uv_strerror(stream->error);
}

void stream_pause(struct stream *stream)
{
    stream->paused = true;
    update_backlog(stream);
}

void stream_resume(struct stream *stream)
{
    stream->paused = false;
    if (stream->turn_owed) {
        stream_await_turn(stream, stream->turn.kind);
    }
    plan_input(stream);
}

void stream_await_turn(struct stream *stream, enum task_kind kind)
{
    stream->turn.kind = kind;
    stream->turn_owed = true;
    if (stream->state == STREAM_OPEN && !stream->turn.waiting) {
        scheduler_enqueue(&stream->group->scheduler, &stream->turn);
    }
}

struct buffer *stream_output(struct stream *stream)
{
    assert(stream->state == STREAM_OPEN || stream->state == STREAM_CLOSING);
    plan_flush(stream);
    return &stream->output;
}

static size_t queued_bytes(struct stream *stream)
{
    return stream->output.bytes + uv_stream_get_write_queue_size(handle_of(stream));
}

bool stream_is_behind(struct stream *stream, size_t bytes)
{
    if (queued_bytes(stream) > bytes) {
        write_output(stream);
    }
    return stream->state != STREAM_CLOSING && queued_bytes(stream) > bytes;
}

void stream_set_deadline(struct stream *stream, uint32_t delay_ms)
{
    if (stream->state != STREAM_CLOSING) {
        scheduler_after(&stream->group->scheduler, &stream->deadline, delay_ms);
    }
}

void stream_finish(struct stream *stream)
{
    if (stream->state != STREAM_OPEN) {
        return;
    }
    assert(stream->deadline.waiting);
    stream->state = STREAM_FINISHING;
    task_cancel(&stream->handshake);
    plan_flush(stream);
    plan_input(stream);
}

void stream_drop(struct stream *stream)
{
    if (stream->state == STREAM_OPEN) {
        stream->state = STREAM_FINISHING;
    }
    write_output(stream);
    stream_abort(stream, 0);
}
