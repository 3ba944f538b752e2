#include "ledger/pg/session.h"

#include <stdlib.h>

#include <uv.h>

#include "ledger/pg/connect.h"
#include "ledger/pg/hosts.h"
#include "ledger/pg/result.h"
#include "ledger/pg/setup.h"

enum {
    POOLER_PROBES = 8
};

struct opening {
    struct pg_connector connector;
    PGconn *connection;
    struct pg_error *error;
};

static void on_connected(void *context, PGconn *connection, const char *message)
{
    struct opening *opening = context;
    opening->connection = connection;
    pg_error_set(opening->error, "%s", message);
    pg_connector_close(&opening->connector, NULL);
}

/* Connects as a pool does, on a loop of its own, so that a URL means the same to both. */
static PGconn *connect_once(const char *url, struct pg_session_options options,
                            struct pg_error *error)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status != 0) {
        pg_error_set(error, "cannot start to connect: %s", uv_strerror(status));
        return NULL;
    }
    struct pg_hosts hosts;
    pg_hosts_init(&hosts, url, "command");
    hosts.reads_only = options.reads_only;
    hosts.real_money = options.real_money;
    hosts.tries_once = true;
    struct opening opening = {.error = error};
    pg_connector_init(&opening.connector, &loop, &hosts, on_connected, &opening);
    pg_connector_start(&opening.connector, 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    pg_hosts_free(&hosts);
    return opening.connection;
}

/* 0 if it fails. */
static int64_t ask_backend_pid(PGconn *connection, struct pg_error *error)
{
    PGresult *result = PQexec(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                                          "SELECT pg_catalog.pg_backend_pid()");
    int64_t pid = 0;
    if (PQntuples(result) == 1) {
        pid = pg_int(result, 0, 0);
    } else {
        pg_error_describe(error, connection, result);
    }
    PQclear(result);
    return pid;
}

/* A pooler greets us with a pid of its own making, in any mode. One that shares backends either
 * moves us to another, or hands ours to a second client: which, depends on its load and on the
 * order of its idle list. */
static bool keeps_its_backend(PGconn *connection, const char *url,
                              struct pg_session_options options, struct pg_error *error)
{
    int64_t ours = ask_backend_pid(connection, error);
    if (ours == 0 || ours == PQbackendPID(connection)) {
        return ours != 0;
    }
    PGconn *second = connect_once(url, options, error);
    bool kept = second != NULL;
    for (int i = 0; kept && i < POOLER_PROBES; i++) {
        int64_t again = ask_backend_pid(connection, error);
        int64_t other = again != 0 ? ask_backend_pid(second, error) : 0;
        kept = again == ours && other != ours && other != 0;
        if (!kept && other != 0) {
            pg_error_set(
                error,
                "the database URL leads to a pooler in transaction or statement mode, which "
                "loses a session's settings, prepared statements and LISTEN; connect to PostgreSQL "
                "directly, or set PgBouncer's pool_mode to session");
        }
    }
    PQfinish(second);
    return kept;
}

PGconn *pg_session_open_with(const char *url, struct pg_session_options options,
                             struct pg_error *error)
{
    PGconn *connection = connect_once(url, options, error);
    if (connection == NULL) {
        return NULL;
    }
    char *setup = pg_setup_common(connection);
    bool ok = (options.pooler_checked || keeps_its_backend(connection, url, options, error)) &&
              pg_session_run(connection, setup, error);
    free(setup);
    if (!ok) {
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

PGconn *pg_session_open(const char *url, struct pg_error *error)
{
    return pg_session_open_with(url, (struct pg_session_options){0}, error);
}

PGconn *pg_session_open_to_read(const char *url, struct pg_error *error)
{
    return pg_session_open_with(url, (struct pg_session_options){.reads_only = true}, error);
}

/* Stops capturing notices, and passes `result` on if it can be trusted. */
static PGresult *checked_result(PGconn *connection, PGresult *result, bool unreplicated,
                                struct pg_error *error)
{
    pg_notices_capture(connection, NULL);
    if (unreplicated) {
        pg_error_set(error, PG_UNREPLICATED_MESSAGE);
    } else if (!pg_result_succeeded(result)) {
        pg_error_describe(error, connection, result);
    } else {
        return result;
    }
    PQclear(result);
    return NULL;
}

PGresult *pg_session_query(PGconn *connection, const char *sql, const char *const *params,
                           int count, struct pg_error *error)
{
    bool unreplicated = false;
    pg_notices_capture(connection, &unreplicated);
    PGresult *result = PQexecParams(connection, sql, count, NULL, params, NULL, NULL, 0);
    return checked_result(connection, result, unreplicated, error);
}

bool pg_session_run(PGconn *connection, const char *sql, struct pg_error *error)
{
    bool unreplicated = false;
    pg_notices_capture(connection, &unreplicated);
    PGresult *result = PQexec(connection, sql);
    result = checked_result(connection, result, unreplicated, error);
    bool succeeded = result != NULL;
    PQclear(result);
    return succeeded;
}

int pg_session_count(PGconn *connection, const char *sql, const char *const *params, int count,
                     struct pg_error *error)
{
    PGresult *result = pg_session_query(connection, sql, params, count, error);
    int rows = result != NULL ? PQntuples(result) : -1;
    PQclear(result);
    return rows;
}

bool pg_session_check(PGconn *connection, const char *sql, const char *const *params, int count,
                      struct pg_error *error)
{
    PGresult *problems = pg_session_query(connection, sql, params, count, error);
    bool ok = problems != NULL && PQntuples(problems) == 0;
    if (problems != NULL && !ok) {
        pg_error_set(error, "%s", PQgetvalue(problems, 0, 0));
    }
    PQclear(problems);
    return ok;
}
