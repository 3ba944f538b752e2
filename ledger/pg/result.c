#include "ledger/pg/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/text.h"

#define READ_ONLY_TRANSACTION "25006"
#define UNKNOWN_STATEMENT "26000"
#define DATA_EXCEPTION_CLASS "22"

static const char *const unavailable_prefixes[] = {
    "08",    /* connection exception */
    "40",    /* deadlock or serialization failure */
    "53",    /* out of disk, memory or connections */
    "55P03", /* lock not available */
    "57",    /* cancelled, timed out or shutting down */
    "58",    /* system error */
    "XX",    /* internal error */
};

static bool raised_by(const PGresult *result, const char *function)
{
    const char *source = PQresultErrorField(result, PG_DIAG_SOURCE_FUNCTION);
    return source != NULL && strcmp(source, function) == 0;
}

void pg_error_set(struct pg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    for (char *at = error->text; *at != '\0'; at++) {
        if ((unsigned char)*at < ' ') {
            *at = ' ';
        }
    }
}

/* A data exception quotes the value at fault, which may be a parameter. */
static void describe_without_value(struct pg_error *error, const char *message)
{
    const char *first = strchr(message, '"');
    const char *last = strrchr(message, '"');
    if (first == last) {
        pg_error_set(error, "%s", message);
    } else {
        pg_error_set(error, "%.*s\"...%s", (int)(first - message), message, last);
    }
}

void pg_error_describe(struct pg_error *error, const PGconn *connection, const PGresult *result)
{
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (primary == NULL) {
        const char *message = PQerrorMessage(connection);
        message = message[0] != '\0' ? message : "the connection was lost or is out of step";
        pg_error_set(error, "%.*s", (int)strcspn(message, "\n"), message);
    } else if (text_starts_with(pg_result_sqlstate(result), DATA_EXCEPTION_CLASS)) {
        describe_without_value(error, primary);
    } else {
        pg_error_set(error, "%s", primary);
    }
}

bool pg_result_succeeded(const PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY;
}

const char *pg_result_sqlstate(const PGresult *result)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    return sqlstate != NULL ? sqlstate : "";
}

bool pg_failure_needs_reconnect(const PGresult *failure)
{
    const char *sqlstate = pg_result_sqlstate(failure);
    bool from_libpq = sqlstate[0] == '\0';
    bool demoted = strcmp(sqlstate, READ_ONLY_TRANSACTION) == 0;
    /* A migration changed the columns of a statement that we prepared before it. */
    bool outdated = raised_by(failure, "RevalidateCachedQuery");
    /* A pooler has moved us to another backend. */
    bool moved = strcmp(sqlstate, UNKNOWN_STATEMENT) == 0;
    return from_libpq || demoted || outdated || moved;
}

enum pg_status pg_failure_status(const PGresult *failure)
{
    for (size_t i = 0; i < sizeof unavailable_prefixes / sizeof *unavailable_prefixes; i++) {
        if (text_starts_with(pg_result_sqlstate(failure), unavailable_prefixes[i])) {
            return PG_UNAVAILABLE;
        }
    }
    return pg_failure_needs_reconnect(failure) ? PG_UNAVAILABLE : PG_REJECTED;
}

static void on_notice(void *context, const PGresult *notice)
{
    bool *unreplicated = context;
    if (unreplicated != NULL && raised_by(notice, "SyncRepWaitForLSN")) {
        *unreplicated = true;
    }
}

void pg_notices_capture(PGconn *connection, bool *unreplicated)
{
    PQsetNoticeReceiver(connection, on_notice, unreplicated);
}

int64_t pg_int(const PGresult *rows, int row, int column)
{
    return strtoll(PQgetvalue(rows, row, column), NULL, 10);
}

bool pg_bool(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column)[0] == 't';
}

const char *pg_text(const PGresult *rows, int row, int column)
{
    return PQgetisnull(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}
