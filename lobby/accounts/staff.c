#include "lobby/accounts/staff.h"

#include <stdio.h>
#include <string.h>

#include "engine/base/digest.h"
#include "engine/base/names.h"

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
    return reason[length] == '\0' && length <= STAFF_REASON_MAX && strspn(reason, " ") < length;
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
