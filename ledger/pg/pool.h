/* Asynchronous PostgreSQL: a few connections behind one fair queue, on a libuv loop.
 *
 * Each statement is its own transaction. The pool connects, and reconnects, by itself, to
 * whichever host of the URL accepts writes. It never repeats a statement: only the caller knows
 * whether that is safe. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <libpq-fe.h>
#include <uv.h>

#include "ledger/pg/result.h"

struct pg_pool_options {
    const char *url;  /* copied; any libpq connection string, several hosts included */
    const char *name; /* static; shown in application_name as "barricade NAME" */
    unsigned connections;
    size_t queue_max;
    uint64_t wait_ms;   /* how long a statement may wait to be sent */
    uint64_t answer_ms; /* how long a sent statement may go unanswered before we hang up */
    /* Refuses a server where a crash could lose a commit, and plaintext that was not asked for. */
    bool real_money;

    /* With a static `channel`, the pool's first connection listens on it. `on_notify` gets each
     * payload, and NULL whenever listening (re)starts, since some may have been missed. */
    const char *channel;
    void (*on_notify)(void *context, const char *payload);
    /* Optional. Hears of each failed statement and each lost or failed connection. */
    void (*on_error)(void *context, const char *pool_name, const char *message);
    void *context;
};

struct pg_pool;

struct pg_pool *pg_pool_open(uv_loop_t *loop, const struct pg_pool_options *options);

/* Runs `sql`, which must be static: it is prepared once per connection, keyed by its address.
 * Parameters are text, or NULL, and are copied. `done` fires exactly once, never inside this
 * call. */
void pg_pool_query(struct pg_pool *pool, const char *sql, const char *const *params, int count,
                   pg_reply_fn done, void *context);

/* The same, for a statement that is not the node's own. */
void pg_pool_query_for(struct pg_pool *pool, uint64_t owner, const char *sql,
                       const char *const *params, int count, pg_reply_fn done, void *context);

/* Lists up to `most` sockets that an answer is due on, for poll(). Returns how many. */
size_t pg_pool_awaited(const struct pg_pool *pool, struct pollfd *sockets, size_t most);

/* Fails whatever is pending with PG_UNAVAILABLE, as it does any query made from here on, then
 * frees the pool and calls `closed`. */
void pg_pool_close(struct pg_pool *pool, void (*closed)(void *context), void *context);
