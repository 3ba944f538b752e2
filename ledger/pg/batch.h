/* Sends several clients' calls of one statement as one. Its parameter is a JSON list of their
 * items, and it gives a row for each, in order.
 *
 * Batches take one client's share of the pool between them, so items gather while one is
 * unanswered. If it gives no rows for several items, or rejects them, each is sent again by itself.
 * So one item never fails another. An item that goes alone takes its own client's share of the
 * pool, as does any further one from a client who has one waiting. */
#pragma once

#include <uv.h>

#include "ledger/pg/call.h"

enum {
    PG_BATCH_MAX = 64
};

struct pg_batch {
    const char *sql; /* static */
    int64_t window_ms;
    uv_timer_t window; /* runs while items must wait */
    struct pg_batch_item *waiting[PG_BATCH_MAX];
    size_t count;
    int unanswered; /* batches of several */
};

/* `window_ms` is as in engine/base/batch_window.h. */
void pg_batch_init(struct pg_batch *batch, uv_loop_t *loop, const char *sql, int64_t window_ms);

/* `call.done` fires as for pg_send, with the item's own row. Every call names the same pool. */
void pg_batch_send(struct pg_batch *batch, struct pg_call call, const char *json);

/* Sends what waits. The batch must last until its pool has closed. */
void pg_batch_close(struct pg_batch *batch);
