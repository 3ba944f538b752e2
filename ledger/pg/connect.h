/* Opens a connection without blocking. */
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
 * the string's connect_timeout, leads to the next. */

/* Without a connect_timeout. A pool is mostly brief, so that it soon leaves a host that is gone. */
enum {
    PG_BRIEF_ATTEMPT_MS = 2000,
    PG_PATIENT_ATTEMPT_MS = 8000,
};

/* Hands over `connection`. If that is NULL, `message` says how each attempt failed. */
typedef void (*pg_connected_fn)(void *context, PGconn *connection, const char *message);

struct pg_connector {
    struct pg_hosts *hosts;
    pg_connected_fn done;
    void (*closed)(void *context);
    void *context;
    uv_timer_t timer;

    unsigned failed_rounds;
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
