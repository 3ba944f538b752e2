#include "ledger/pg/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe(struct pg_error *error, const char *message)
{
    snprintf(error->text, sizeof error->text, "%.*s", (int)strcspn(message, "\n"), message);
}

PGconn *pg_session_open(const char *url, struct pg_error *error)
{
    /* libpq quotes a URL that it cannot parse, password and all. */
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (options == NULL) {
        describe(error, "the database URL is malformed");
        return NULL;
    }
    PQconninfoFree(options);

    /* What stands before dbname is a default, which the URL may override. */
    const char *keys[] = {"connect_timeout", "application_name", "dbname", "client_encoding", NULL};
    const char *values[] = {"10", "barricade", url, "UTF8", NULL};
    PGconn *connection = PQconnectdbParams(keys, values, 1);
    if (connection == NULL) {
        abort();
    }
    if (PQstatus(connection) != CONNECTION_OK) {
        describe(error, PQerrorMessage(connection));
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

static PGresult *keep_if_good(PGconn *connection, PGresult *result, struct pg_error *error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY) {
        return result;
    }
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    describe(error, primary != NULL ? primary : PQerrorMessage(connection));
    PQclear(result);
    return NULL;
}

PGresult *pg_session_query(PGconn *connection, const char *sql, const char *const *params,
                           int count, struct pg_error *error)
{
    PGresult *result = PQexecParams(connection, sql, count, NULL, params, NULL, NULL, 0);
    return keep_if_good(connection, result, error);
}

bool pg_session_run(PGconn *connection, const char *sql, struct pg_error *error)
{
    PGresult *result = keep_if_good(connection, PQexec(connection, sql), error);
    bool ok = result != NULL;
    PQclear(result);
    return ok;
}
