/* Adding, listing and revoking staff. These block: they are for commands, never for a node. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/session.h"
#include "lobby/accounts/staff.h"

/* Who is changed, by whom and why, for the staff log. */
struct roll_change {
    const char *name;
    const char *shell_user;
    const char *reason;
};

bool staff_roll_add(PGconn *connection, const struct roll_change *change, enum role role,
                    const char *token, int64_t ttl_ms, struct pg_error *error);
bool staff_roll_revoke(PGconn *connection, const struct roll_change *change,
                       struct pg_error *error);

struct roll_entry {
    const char *name;
    const char *role;
    const char *state; /* active, expired or revoked */
    const char *added_at;
    const char *until;
};

/* Rows for PQclear, oldest first, or NULL. */
PGresult *staff_roll_list(PGconn *connection, struct pg_error *error);
struct roll_entry staff_roll_read(const PGresult *rows, int row);
