/* Opens a connection without blocking, and says what it must run first. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <libpq-fe.h>
#include <uv.h>

#include "ledger/pg/hosts.h"
#include "ledger/pg/result.h"

/* Polls a socket that libpq owns. libpq may close or replace it in any call, even under the same
 * number, so a poll is cheap to drop and never outlives one socket. */

/* Starts zeroed. */
struct pg_poll {
    uv_poll_t *handle; /* on the heap, since closing it takes a turn of the loop */
    int events;
};

/* Polls `socket` for `events`, with `context` as the handle's data. Asking again for the same
 * events costs nothing. False if the socket cannot be polled. */
bool pg_poll_set(struct pg_poll *poller, uv_loop_t *loop, int socket, int events,
                 uv_poll_cb on_ready, void *context);

/* Safe to repeat. */
void pg_poll_drop(struct pg_poll *poller);

/* A connector makes one round of attempts. From the host that last worked on, each name is resolved
 * and each of its addresses tried, until one accepts. A lookup or attempt that fails, or outlasts
 * attempt_ms, leads to the next. */

enum {
    PG_ATTEMPT_MS = 2000
};

/* Hands over `connection`. If that is NULL, `message` says how each attempt failed. */
typedef void (*pg_connected_fn)(void *context, PGconn *connection, const char *message);

struct pg_connector {
    struct pg_hosts *hosts;
    uint64_t attempt_ms; /* PG_ATTEMPT_MS, unless changed after pg_connector_init */
    pg_connected_fn done;
    void (*closed)(void *context);
    void *context;
    uv_timer_t timer;

    size_t host; /* the one being tried */
    size_t hosts_left;
    uv_getaddrinfo_t *lookup;
    struct addrinfo *addresses;
    const struct addrinfo *next_address;
    PGconn *attempt;
    struct pg_poll poll;
    struct pg_error failures;
};

/* `hosts` must outlive the connector, and may be shared. */
void pg_connector_init(struct pg_connector *connector, uv_loop_t *loop, struct pg_hosts *hosts,
                       pg_connected_fn done, void *context);

/* Starts a round after `delay_ms`. `done` fires once, never inside this call. */
void pg_connector_start(struct pg_connector *connector, uint64_t delay_ms);

/* Drops any round without calling `done`. `closed` may be NULL. */
void pg_connector_close(struct pg_connector *connector, void (*closed)(void *context));

/* What a new connection runs first, so that no setting of the server, database or role can weaken
 * what callers rely on. */

extern const char pg_setup_common[];

/* The common settings, those of a pool, and a LISTEN unless `channel` is NULL. For free.
 * It fails while the backend `predecessor_pid`, if not 0, is stuck in a commit, and with
 * `needs_durability` on a server that could lose one. */
char *pg_setup_pooled(PGconn *connection, uint64_t answer_ms, const char *channel,
                      int predecessor_pid, bool needs_durability);
