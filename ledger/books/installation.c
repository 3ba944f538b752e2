#include "ledger/books/installation.h"

#include <stdio.h>
#include <string.h>

static bool agrees(const PGresult *rows, const char *currency, bool sandbox, struct pg_error *error)
{
    if (pg_bool(rows, 0, 1) != sandbox) {
        (void)snprintf(error->text, sizeof error->text, "%s",
                       sandbox ? "this database holds real money, so it refuses --sandbox"
                               : "this database holds play money, so it needs --sandbox");
        return false;
    }
    if (strcmp(pg_text(rows, 0, 0), currency) != 0) {
        (void)snprintf(error->text, sizeof error->text,
                       "this database counts in %s, but --currency is %s", pg_text(rows, 0, 0),
                       currency);
        return false;
    }
    return true;
}

bool installation_check(PGconn *connection, const char *currency, bool sandbox,
                        struct pg_error *error)
{
    PGresult *rows =
        pg_session_query(connection, "select currency, sandbox from installation", NULL, 0, error);
    bool ok = rows != NULL && (PQntuples(rows) == 0 || agrees(rows, currency, sandbox, error));
    PQclear(rows);
    return ok;
}

bool installation_claim(PGconn *connection, const char *currency, bool sandbox,
                        struct pg_error *error)
{
    const char *params[] = {currency, sandbox ? "true" : "false"};
    PGresult *rows = pg_session_query(
        connection,
        "insert into installation (currency, sandbox) values ($1, $2) on conflict do nothing",
        params, 2, error);
    if (rows == NULL) {
        return false;
    }
    PQclear(rows);
    return installation_check(connection, currency, sandbox, error);
}

bool preflight_check_durability(PGconn *connection, struct pg_error *error)
{
    /* reset_val is what the session had before it turned synchronous_commit on for itself. */
    return pg_session_check(
        connection,
        "select format('the database has %s off, so a crash could lose real money; "
        "turn each of fsync, full_page_writes and synchronous_commit on', "
        "              string_agg(name, ' and ' order by name)) "
        "from pg_settings "
        "where name in ('fsync', 'full_page_writes', 'synchronous_commit') and reset_val = 'off' "
        "having count(*) > 0",
        NULL, 0, error);
}

bool preflight_check_role(PGconn *connection, struct pg_error *error)
{
    return pg_session_check(
        connection,
        "select format('the role %I %s, so a node could rewrite the books; serve real money '"
        "  || 'under a role from `barricade migrate --serve-role NAME`', session_user, power) "
        "from excess_power(session_user) power where power is not null",
        NULL, 0, error);
}
