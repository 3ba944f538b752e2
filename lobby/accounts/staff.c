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

void staff_log(struct pg_call call, int64_t before, int most)
{
    PG_SEND(call,
            "select id, rfc3339(at), actor, action, subject, reason from staff_log "
            "where id < $1 order by id desc limit $2",
            PG_INT(before), PG_INT(most));
}

struct log_entry staff_read_log(const PGresult *rows, int row)
{
    return (struct log_entry){
        .id = pg_int(rows, row, 0),
        .at = pg_text(rows, row, 1),
        .actor = pg_text(rows, row, 2),
        .action = pg_text(rows, row, 3),
        .subject = pg_text(rows, row, 4),
        .reason = pg_text(rows, row, 5),
    };
}

void staff_verify(struct staff_action staff_action, const struct verification *verification)
{
    ACTION_SEND(staff_action.action, "staff_verify($2, $3, $4, $5, nullif($6, ''))",
                PG_INT(staff_action.member_id), staff_action.reason,
                PG_INT(verification->player_id), verification->birth_date, verification->region);
}

void staff_suspend(struct staff_action staff_action, int64_t player_id, bool suspended)
{
    ACTION_SEND(staff_action.action, "staff_suspend($2, $3, $4, $5)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(player_id),
                PG_BOOL(suspended));
}

void staff_pause_staking(struct staff_action staff_action, bool paused)
{
    ACTION_SEND(staff_action.action, "staff_pause_staking($2, $3, $4)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_BOOL(paused));
}
