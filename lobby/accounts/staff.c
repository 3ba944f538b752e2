#include "lobby/accounts/staff.h"

#include <stdio.h>
#include <string.h>

#include "engine/base/digest.h"
#include "engine/base/names.h"
#include "engine/base/text.h"

static const char *const ROLES[] = {
    [ROLE_FINANCE] = "finance",
    [ROLE_AUDITOR] = "auditor",
    [ROLE_OPS] = "ops",
    [ROLE_SUPPORT] = "support",
};

const char *role_name(enum role role)
{
    return ROLES[role];
}

int role_named(const char *name)
{
    return NAMES_FIND(ROLES, name);
}

bool staff_name_valid(const char *name)
{
    size_t length =
        strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.@-");
    return name[length] == '\0' && length > 0 && length < STAFF_NAME_SIZE;
}

bool staff_reason_valid(const char *reason)
{
    size_t length = 0;
    while ((unsigned char)reason[length] >= ' ' && reason[length] != '\x7f') {
        length++;
    }
    return reason[length] == '\0' && length <= STAFF_REASON_MAX && !text_is_blank(reason);
}

void staff_look_up(struct pg_call call, const char *token)
{
    PG_SEND(call,
            "select id, name, role, expires_at < now() from staff "
            "where token_sha256 = decode($1, 'hex') and revoked_at is null",
            DIGEST_OF(token));
}

bool staff_read_member(const PGresult *rows, struct member *member)
{
    int role = PQntuples(rows) > 0 ? role_named(pg_text(rows, 0, 2)) : -1;
    if (role < 0) {
        return false;
    }
    *member = (struct member){pg_int(rows, 0, 0), "", (enum role)role, pg_bool(rows, 0, 3)};
    (void)snprintf(member->name, sizeof member->name, "%s", pg_text(rows, 0, 1));
    return true;
}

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

bool staff_add(PGconn *connection, const struct staff_change *change, enum role role,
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

bool staff_revoke(PGconn *connection, const struct staff_change *change, struct pg_error *error)
{
    const char *params[] = {change->name, change->shell_user, change->reason};
    PGresult *rows =
        pg_session_query(connection, "select revoke_staff($1, $2, $3)", params, 3, error);
    return took_effect(rows, change->name, "is not on the staff; see `barricade staff list`",
                       error);
}

PGresult *staff_list(PGconn *connection, struct pg_error *error)
{
    return pg_session_query(connection,
                            "select name, role, case when revoked_at is not null then 'revoked' "
                            "when expires_at < now() then 'expired' else 'active' end, "
                            "rfc3339(created_at), rfc3339(least(revoked_at, expires_at)) "
                            "from staff order by id",
                            NULL, 0, error);
}

struct staff_entry staff_read_entry(const PGresult *rows, int row)
{
    return (struct staff_entry){pg_text(rows, row, 0), pg_text(rows, row, 1), pg_text(rows, row, 2),
                                pg_text(rows, row, 3), pg_text(rows, row, 4)};
}
