/* Blocking PostgreSQL, for commands and start-up. Never use it on a running event loop. */
#pragma once

#include <stdbool.h>

#include <libpq-fe.h>

#include "ledger/pg/result.h"

/* Returns a connection for PQfinish, or NULL. */
PGconn *pg_session_open(const char *url, struct pg_error *error);

/* The same, but it also accepts a user whose transactions are read-only by default. */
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
