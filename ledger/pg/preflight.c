#include "ledger/pg/preflight.h"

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
    return pg_session_check(connection,
                            "select format('the role %I %s', session_user, power) "
                            "from excess_power(session_user) power where power is not null",
                            NULL, 0, error);
}
