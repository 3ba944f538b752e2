#include "tests/integration/support/database.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "ledger/pg/schema.h"
#include "ops/devdb/devdb.h"
#include "tests/integration/support/scratch.h"

struct database {
    char *dir;
    char *socket_dir;
    struct devdb *cluster;
    struct devdb_url url;
    int created;
};

static void require(bool ok, const struct pg_error *error)
{
    if (!ok) {
        fail_msg("%s", error->text);
    }
}

struct database *database_open(void)
{
    struct database *database = calloc(1, sizeof *database);
    if (database == NULL) {
        abort();
    }
    database->dir = scratch_create();
    assert_true(asprintf(&database->socket_dir, "%s/postgres", database->dir) > 0);
    struct pg_error error;
    database->cluster = devdb_open(database->dir, &error);
    require(database->cluster != NULL, &error);
    database->url = devdb_url(database->cluster, DEVDB_DATABASE);
    return database;
}

void database_close(struct database *database)
{
    devdb_close(database->cluster);
    scratch_remove(database->dir);
    free(database->socket_dir);
    free(database);
}

int database_setup(void **state)
{
    *state = database_open();
    return 0;
}

int database_teardown(void **state)
{
    if (*state != NULL) {
        database_close(*state);
    }
    return 0;
}

const char *database_create_empty(struct database *database)
{
    char name[32];
    char sql[64];
    snprintf(name, sizeof name, "test_%d", ++database->created);
    snprintf(sql, sizeof sql, "CREATE DATABASE %s", name);

    database->url = devdb_url(database->cluster, DEVDB_DATABASE);
    PGconn *connection = database_connect(database);
    struct pg_error error;
    bool ok = pg_session_run(connection, sql, &error);
    PQfinish(connection);
    require(ok, &error);
    database->url = devdb_url(database->cluster, name);
    return database_url(database);
}

const char *database_create_migrated(struct database *database)
{
    struct schema_change change;
    struct pg_error error;
    require(schema_migrate(database_create_empty(database), NULL, &change, &error), &error);
    return database_url(database);
}

const char *database_url(const struct database *database)
{
    return database->url.text;
}

PGconn *database_connect(const struct database *database)
{
    struct pg_error error;
    PGconn *connection = pg_session_open(database_url(database), &error);
    require(connection != NULL, &error);
    return connection;
}

void database_stop(struct database *database)
{
    devdb_stop(database->cluster);
}

void database_kill(struct database *database)
{
    pid_t pid = database_pid(database);
    if (pid != 0) {
        assert_int_equal(kill(pid, SIGKILL), 0);
    }
    devdb_stop(database->cluster);
}

void database_start(struct database *database)
{
    struct pg_error error;
    require(devdb_start(database->cluster, &error), &error);
}

void database_restart(struct database *database)
{
    database_stop(database);
    database_start(database);
}

pid_t database_pid(struct database *database)
{
    return devdb_pid(database->cluster);
}

const char *database_socket_dir(const struct database *database)
{
    return database->socket_dir;
}
