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
    CLUSTER_URL_SIZE = 512
};

/* The database that every cluster has. */
#define CLUSTER_DATABASE "postgres"

struct cluster;

struct cluster_url {
    char text[CLUSTER_URL_SIZE];
};

/* Creates `dir` if need be, takes it and starts its server. NULL if it fails or `dir` is taken. */
struct cluster *cluster_open(const char *dir, struct pg_error *error);

/* Uses the server that another process runs in `dir`, or else starts it. Creates nothing. */
struct cluster *cluster_visit(const char *dir, struct pg_error *error);

/* Stops the server if this process started it, and lets go of the folder. Keeps the data. */
void cluster_close(struct cluster *cluster);

/* Starts a server that stopped or died, and waits until it accepts connections. */
bool cluster_start(struct cluster *cluster, struct pg_error *error);

/* Shuts the server down cleanly and waits for it. Does nothing if it is not running. */
void cluster_stop(struct cluster *cluster);

/* The process that cluster_start started, or 0 once it has ended. */
pid_t cluster_pid(struct cluster *cluster);

/* Good in any process of this user until cluster_close. Holds no password. */
struct cluster_url cluster_url(const struct cluster *cluster, const char *database);
