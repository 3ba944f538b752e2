/* One connection of a pool. It keeps itself connected, and runs one statement at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "ledger/pg/hosts.h"
#include "ledger/pg/queue.h"

struct pg_connection;

/* No callback fires inside a call of this module, or after pg_connection_close. */
struct pg_connection_options {
    struct pg_hosts *hosts; /* must outlive the connection */
    uint64_t answer_ms;
    const char *channel; /* or NULL */

    void (*on_idle)(void *context);
    /* Gives the statement back. */
    void (*on_answer)(void *context, struct pg_statement *statement, const struct pg_reply *reply);
    void (*on_notify)(void *context, const char *payload);
    /* A failure that no statement was there to report. */
    void (*on_error)(void *context, const char *message);
    void (*on_closed)(void *context);
    void *context;
};

struct pg_connection *pg_connection_open(uv_loop_t *loop,
                                         const struct pg_connection_options *options);

/* The socket that an answer is due on, or -1. */
int pg_connection_awaited_socket(const struct pg_connection *connection);

bool pg_connection_is_idle(const struct pg_connection *connection);

/* The connection must be idle. */
void pg_connection_send(struct pg_connection *connection, struct pg_statement *statement);

/* Gives back the unanswered statement, if any. Later frees the connection and calls `on_closed`,
 * the one callback that remains. Never call it from one of the others. */
struct pg_statement *pg_connection_close(struct pg_connection *connection);
