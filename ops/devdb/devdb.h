/*
 * A private PostgreSQL in a folder. It opens no TCP port, only its owner can reach its socket, and
 * it ends with the thread that started it, however that ends. Every call blocks.
 *
 *   DIR/lock            held by the one process that may start the server
 *   DIR/postgres.lock   held by every process of the server
 *   DIR/postgres.log
 *   DIR/postgres/       the socket, and the data in data/
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "ledger/pg/session.h"

enum {
    DEVDB_URL_SIZE = 512
};

/* The database that every devdb has. */
#define DEVDB_DATABASE "postgres"

struct devdb;

struct devdb_url {
    char text[DEVDB_URL_SIZE];
};

/* Creates `dir` if need be, takes it and starts its server. NULL if it fails or `dir` is taken. */
struct devdb *devdb_open(const char *dir, struct pg_error *error);

/* Uses the server that another process runs in `dir`, or else starts it. Creates nothing. */
struct devdb *devdb_visit(const char *dir, struct pg_error *error);

/* Stops the server if this process started it, and lets go of the folder. Keeps the data. */
void devdb_close(struct devdb *devdb);

/* Starts a server that stopped or died, and waits until it accepts connections. */
bool devdb_start(struct devdb *devdb, struct pg_error *error);

/* Shuts the server down cleanly and waits for it. Does nothing if it is not running. */
void devdb_stop(struct devdb *devdb);

/* The process that devdb_start started, or 0 once it has ended. */
pid_t devdb_pid(struct devdb *devdb);

/* Good in any process of this user until devdb_close. Holds no password. */
struct devdb_url devdb_url(const struct devdb *devdb, const char *database);
