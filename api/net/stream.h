/* One TCP connection as a pair of byte streams, plain or through TLS. All socket reads and writes
 * are in stream.c. No handler runs inside a call. A stream frees itself after on_closed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

#include "api/net/buffer.h"
#include "api/net/stream_group.h"
#include "api/net/tls.h"

/* A body or message above this can take milliseconds to handle, and thousands may be completed in
 * one turn. Its owner waits for a turn as TASK_BULKY. */
enum {
    STREAM_BULKY_BYTES = 2 * 1024
};

/* on_heard, on_drained, on_deadline and on_turn may be NULL. */
struct stream_handlers {
    /* Bytes have arrived, whether or not the stream is paused. */
    void (*on_heard)(void *owner);
    /* Returns how many it took. The rest is offered again in a later turn. */
    size_t (*on_bytes)(void *owner, const char *data, size_t bytes);
    /* The peer will send no more, and all that it sent has been taken. */
    void (*on_end)(void *owner);
    /* The kernel has all of the output. */
    void (*on_drained)(void *owner);
    /* Without this handler, or once finishing, the deadline aborts the stream. */
    void (*on_deadline)(void *owner);
    /* The wait of stream_await_turn is over. */
    void (*on_turn)(void *owner);
    /* `error` is 0 or a libuv error. */
    void (*on_closed)(void *owner, int error);
};

struct stream;

/* Accept or connect on stream_tcp, then call stream_start. Until then it can only be aborted. */
struct stream *stream_new(struct stream_group *group);
uv_tcp_t *stream_tcp(struct stream *stream);

/* Before the first start. The stream takes the session over. The owner sees only plaintext: its
 * output waits for the handshake, and its deadline runs meanwhile. */
void stream_secure(struct stream *stream, struct tls *tls);

/* From here on all of its work, reads and writes included, waits as a task of `kind` for the share
 * of its client. A new stream's is done TASK_AT_ONCE, but for handshakes and stream_await_turn. */
void stream_set_task_kind(struct stream *stream, enum task_kind kind);
void stream_set_client(struct stream *stream, uint64_t client);

/* For a handler: whether it runs in its client's share, and whether that is used up for now. */
bool stream_has_share(const struct stream *stream);
bool stream_should_yield(const struct stream *stream);

/* The earliest that input which waits for its share may have come, or INT64_MAX. Input does not
 * count while it is paused, or TASK_ESTABLISHED. Accepts NULL. */
int64_t stream_backlog_ms(const struct stream *stream);

/* The same, or later if the kernel knows that the last of that input came later. */
int64_t stream_arrived_ms(const struct stream *stream);

/* Starts reading. Called again, it hands the stream and its unread bytes to a new owner, unpaused
 * and without a deadline. With NULL handlers it must be started again or aborted at once. */
void stream_start(struct stream *stream, const struct stream_handlers *handlers, void *owner);

/* Whether it has been neither finished nor aborted, by the owner or by an error. */
bool stream_is_open(const struct stream *stream);

/* Whether the peer has ended its side, even if a pause holds on_end back. */
bool stream_peer_has_ended(const struct stream *stream);

/* In on_closed: its error, for a person. */
const char *stream_explain(const struct stream *stream);

/* Holds back on_bytes, on_end and on_turn. */
void stream_pause(struct stream *stream);
void stream_resume(struct stream *stream);

/* Holds back on_bytes and on_end until after on_turn, which waits as a task of `kind`. */
void stream_await_turn(struct stream *stream, enum task_kind kind);

/* Append to the result at once. It is written before the loop next sleeps. */
struct buffer *stream_output(struct stream *stream);

/* Whether more than `bytes` of output wait even after the kernel has taken what it can. */
bool stream_is_behind(struct stream *stream, size_t bytes);

void stream_set_deadline(struct stream *stream, uint32_t delay_ms);

/* Writes what is queued, ends our side, and discards input until the peer ends its own: closing
 * with unread input would send a reset, which can destroy the last reply. Only on_closed fires
 * from here on, by the deadline at the latest, which must be set. */
void stream_finish(struct stream *stream);

/* Gives the kernel what it takes at once, close_notify included, and aborts. */
void stream_drop(struct stream *stream);

/* Drops what is queued and closes. Only on_closed fires from here on. Idempotent. */
void stream_abort(struct stream *stream, int error);
