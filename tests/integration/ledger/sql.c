#include "tests/integration/ledger/sql.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/call.h"
#include "ledger/pg/result.h"
#include "tests/integration/support/await.h"

static PGresult *succeeded(PGresult *result)
{
    if (!pg_result_succeeded(result)) {
        fail_msg("%s", PQresultErrorMessage(result));
    }
    return result;
}

static void expect_rows(PGresult *result, const char *rows)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (int row = 0; row < PQntuples(result); row++) {
        for (int column = 0; column < PQnfields(result); column++) {
            fputs(column > 0 ? " " : row > 0 ? ", " : "", out);
            fputs(PQgetvalue(result, row, column), out);
        }
    }
    fclose(out);
    PQclear(result);
    assert_string_equal(text, rows);
    free(text);
}

void sql_run(PGconn *connection, const char *sql)
{
    PQclear(succeeded(PQexec(connection, sql)));
}

int64_t sql_number(PGconn *connection, const char *sql)
{
    PGresult *result = succeeded(PQexec(connection, sql));
    int64_t number = pg_int(result, 0, 0);
    PQclear(result);
    return number;
}

void sql_expect(PGconn *connection, const char *sql, const char *rows)
{
    expect_rows(succeeded(PQexec(connection, sql)), rows);
}

void sql_refused(PGconn *connection, const char *sql, const char *words)
{
    PGresult *result = PQexec(connection, sql);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (message == NULL || strstr(message, words) == NULL) {
        fail_msg("%s\nwanted \"%s\", got: %s", sql, words, message != NULL ? message : "success");
    }
    PQclear(result);
}

void sql_send_until_blocked(PGconn *connection, const char *sql, PGconn *watcher)
{
    char blockers[64];
    snprintf(blockers, sizeof blockers, "select cardinality(pg_blocking_pids(%d))",
             PQbackendPID(connection));
    assert_true(PQsendQuery(connection, sql));
    AWAIT(sql_number(watcher, blockers) > 0);
}

void sql_finish(PGconn *connection, const char *rows)
{
    expect_rows(succeeded(PQgetResult(connection)), rows);
    assert_null(PQgetResult(connection));
}
