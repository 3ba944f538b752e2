#include "ledger/books/period.h"

#include "ledger/pg/call.h"
#include "ledger/pg/schema.h"

/* A close that nobody waits for any more must let go of its locks. */
static const char SETUP[] = "set client_connection_check_interval = '1s'";

PGresult *period_checks(PGconn *connection, const char *through, struct pg_error *error)
{
    return schema_check(connection, error)
               ? pg_session_query(connection, "select * from period_checks($1)", &through, 1, error)
               : NULL;
}

PGresult *period_close(PGconn *connection, const struct period_close *close, struct pg_error *error)
{
    if (!schema_check(connection, error) || !pg_session_run(connection, SETUP, error)) {
        return NULL;
    }
    const char *params[] = {close->idempotency, PG_INT(close->member_id), close->shell_user,
                            close->reason,      close->through,           close->override};
    return pg_session_query(
        connection,
        "select * from with_idempotency($1, close_period(nullif($2::bigint, 0), $3, $4, $5, $6))",
        params, sizeof params / sizeof *params, error);
}
