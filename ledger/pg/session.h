/* Blocking PostgreSQL, for commands and start-up. Never use it on a running event loop. */
#pragma once

#include <stdbool.h>

#include <libpq-fe.h>

#include "ledger/pg/result.h"

struct pg_session_options {
    bool reads_only;     /* also accepts a user whose transactions are read-only by default */
    bool real_money;     /* refuses plaintext to a remote host, unless the URL names its sslmode */
    bool pooler_checked; /* by an earlier session, which saves this one a second connection */
};

/* Returns a connection for PQfinish, or NULL. Refuses a pooler that shares backends between its
 * clients. */
PGconn *pg_session_open_with(const char *url, struct pg_session_options options,
                             struct pg_error *error);

/* The same with no option, and with `reads_only`. */
PGconn *pg_session_open(const char *url, struct pg_error *error);
PGconn *pg_session_open_to_read(const char *url, struct pg_error *error);

/* Runs one statement. Returns its rows for PQclear, or NULL. */
PGresult *pg_session_query(PGconn *connection, const char *sql, const char *const *params,
                           int count, struct pg_error *error);

/* The same, but it returns how many rows the statement gave, or -1. */
int pg_session_count(PGconn *connection, const char *sql, const char *const *params, int count,
                     struct pg_error *error);

/* Runs a statement that gives a sentence for each problem that it finds. The first is the error. */
bool pg_session_check(PGconn *connection, const char *sql, const char *const *params, int count,
                      struct pg_error *error);

/* Runs any number of statements that take no parameters, and drops their rows. */
bool pg_session_run(PGconn *connection, const char *sql, struct pg_error *error);
