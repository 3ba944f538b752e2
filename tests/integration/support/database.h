/*
 * A throwaway PostgreSQL for cmocka programs. Any trouble fails the running test.
 *
 *   return cmocka_run_group_tests(tests, database_setup, database_teardown);
 *
 * Each test then finds a `struct database *` in `*state`.
 */
#pragma once

#include <sys/types.h>

#include <libpq-fe.h>

struct database;

int database_setup(void **state);
int database_teardown(void **state);

/* What the two above do, for a fixture of your own. Closing removes every file. */
struct database *database_open(void);
void database_close(struct database *database);

/* Each makes a new database, which becomes the current one, and returns database_url. */
const char *database_create_empty(struct database *database);
const char *database_create_migrated(struct database *database);

/* The current database. The text changes with the next database_create_ call. */
const char *database_url(const struct database *database);

/* A connection to the current database, for PQfinish. */
PGconn *database_connect(const struct database *database);

/* A clean shutdown, kill -9 of the server and its backends, and the way back from either. */
void database_stop(struct database *database);
void database_kill(struct database *database);
void database_start(struct database *database);
void database_restart(struct database *database);

/* The server's first process, or 0 while it is down. */
pid_t database_pid(struct database *database);

/* The folder that holds the socket `.s.PGSQL.5432`. */
const char *database_socket_dir(const struct database *database);
