#include "ledger/pg/session.h"

#include <uv.h>

#include "ledger/pg/connect.h"
#include "ledger/pg/hosts.h"
#include "ledger/pg/result.h"

enum {
    /* A pool tries again at once, but a command has only this one round. */
    ATTEMPT_MS = 8000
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
static PGconn *connect_once(const char *url, bool reads_only, struct pg_error *error)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status != 0) {
        pg_error_set(error, "cannot start to connect: %s", uv_strerror(status));
        return NULL;
    }
    struct pg_hosts hosts;
    pg_hosts_init(&hosts, url, "command");
    hosts.reads_only = reads_only;
    struct opening opening = {.error = error};
    pg_connector_init(&opening.connector, &loop, &hosts, on_connected, &opening);
    opening.connector.attempt_ms = ATTEMPT_MS;
    pg_connector_start(&opening.connector, 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    pg_hosts_free(&hosts);
    return opening.connection;
}

static PGconn *open_session(const char *url, bool reads_only, struct pg_error *error)
{
    PGconn *connection = connect_once(url, reads_only, error);
    if (connection != NULL && !pg_session_run(connection, pg_setup_common, error)) {
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

PGconn *pg_session_open(const char *url, struct pg_error *error)
{
    return open_session(url, false, error);
}

PGconn *pg_session_open_to_read(const char *url, struct pg_error *error)
{
    return open_session(url, true, error);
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
