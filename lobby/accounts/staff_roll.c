#include "lobby/accounts/staff_roll.h"

#include <stdio.h>

#include "engine/base/digest.h"

/* Takes the rows of a function that says whether it did anything. */
static bool took_effect(PGresult *rows, const char *name, const char *otherwise,
                        struct pg_error *error)
{
    bool done = rows != NULL && pg_bool(rows, 0, 0);
    if (rows != NULL && !done) {
        (void)snprintf(error->text, sizeof error->text, "%s %s", name, otherwise);
    }
    PQclear(rows);
    return done;
}

bool staff_roll_add(PGconn *connection, const struct roll_change *change, enum role role,
                    const char *token, int64_t ttl_ms, struct pg_error *error)
{
    const char *params[] = {change->name,   role_name(role),    DIGEST_OF(token),
                            PG_INT(ttl_ms), change->shell_user, change->reason};
    PGresult *rows = pg_session_query(
        connection, "select add_staff($1, $2, decode($3, 'hex'), $4, $5, $6)", params, 6, error);
    return took_effect(rows, change->name,
                       "is on the staff already; for a new token or role, revoke them first",
                       error);
}

bool staff_roll_revoke(PGconn *connection, const struct roll_change *change, struct pg_error *error)
{
    const char *params[] = {change->name, change->shell_user, change->reason};
    PGresult *rows =
        pg_session_query(connection, "select revoke_staff($1, $2, $3)", params, 3, error);
    return took_effect(rows, change->name, "is not on the staff; see `barricade staff list`",
                       error);
}

PGresult *staff_roll_list(PGconn *connection, struct pg_error *error)
{
    return pg_session_query(connection,
                            "select name, role, case when revoked_at is not null then 'revoked' "
                            "when expires_at < now() then 'expired' else 'active' end, "
                            "rfc3339(created_at), rfc3339(least(revoked_at, expires_at)) "
                            "from staff order by id",
                            NULL, 0, error);
}

struct roll_entry staff_roll_read(const PGresult *rows, int row)
{
    return (struct roll_entry){pg_text(rows, row, 0), pg_text(rows, row, 1), pg_text(rows, row, 2),
                               pg_text(rows, row, 3), pg_text(rows, row, 4)};
}
