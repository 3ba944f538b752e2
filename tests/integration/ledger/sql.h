/* Statements for tests. Any surprise fails the running test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <libpq-fe.h>

void sql_run(PGconn *connection, const char *sql);

/* The first value of the first row. */
int64_t sql_number(PGconn *connection, const char *sql);

/* `rows` has a space between columns, and ", " between rows. */
void sql_expect(PGconn *connection, const char *sql, const char *rows);

/* The statement must fail with `words` in its message. */
void sql_refused(PGconn *connection, const char *sql, const char *words);

/* Sends a statement, and returns once `watcher` sees it wait for a lock. */
void sql_send_until_blocked(PGconn *connection, const char *sql, PGconn *watcher);

/* Waits for that statement, and compares as sql_expect does. */
void sql_finish(PGconn *connection, const char *rows);
