/* One round of attempts to connect, without blocking.
 *
 * From the host that last worked on, each name is resolved and each of its addresses tried, until
 * one accepts. A lookup or attempt that fails, or outlasts attempt_ms, leads to the next. */
#pragma once

#include <stdint.h>

#include <libpq-fe.h>
#include <uv.h>

#include "ledger/pg/hosts.h"
#include "ledger/pg/session.h"
#include "ledger/pg/socket_poll.h"

enum {
    PG_ATTEMPT_MS = 2000
};

/* Hands over `connection`. If that is NULL, `message` says how each attempt failed. */
typedef void (*pg_dial_fn)(void *context, PGconn *connection, const char *message);

struct pg_dial {
    struct pg_hosts *hosts;
    uint64_t attempt_ms; /* PG_ATTEMPT_MS, unless changed after pg_dial_init */
    pg_dial_fn done;
    void (*closed)(void *context);
    void *context;
    uv_timer_t timer;

    size_t host; /* the one being tried */
    size_t hosts_left;
    uv_getaddrinfo_t *lookup;
    struct addrinfo *addresses;
    const struct addrinfo *next_address;
    PGconn *attempt;
    struct pg_watch watch;
    struct pg_error failures;
};

/* `hosts` must outlive the dial, and may be shared. */
void pg_dial_init(struct pg_dial *dial, uv_loop_t *loop, struct pg_hosts *hosts, pg_dial_fn done,
                  void *context);

/* Starts a round after `delay_ms`. `done` fires once, never inside this call. */
void pg_dial_start(struct pg_dial *dial, uint64_t delay_ms);

/* Drops any round without calling `done`. `closed` may be NULL. */
void pg_dial_close(struct pg_dial *dial, void (*closed)(void *context));
