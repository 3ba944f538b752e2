/* Staff: their roles and tokens, and adding, listing and revoking them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"
#include "ledger/pg/session.h"

enum role {
    ROLE_FINANCE,
    ROLE_AUDITOR,
    ROLE_OPS,
    ROLE_SUPPORT,
};

enum {
    STAFF_NAME_SIZE = 65,
    STAFF_REASON_MAX = 1000,
};

struct member {
    int64_t id;
    char name[STAFF_NAME_SIZE];
    enum role role;
    bool expired;
};

const char *role_name(enum role role);

/* The role, or -1. */
int role_named(const char *name);

bool staff_name_valid(const char *name);

/* One line of text that says something. */
bool staff_reason_valid(const char *reason);

void staff_look_up(struct pg_call call, const char *token);

/* False if no current member has the token. */
bool staff_read_member(const PGresult *rows, struct member *member);

/* Who is changed, by whom and why, for the staff log. */
struct staff_change {
    const char *name;
    const char *shell_user;
    const char *reason;
};

/* The rest block: they are for commands, never for a node. */
bool staff_add(PGconn *connection, const struct staff_change *change, enum role role,
               const char *token, int64_t ttl_ms, struct pg_error *error);
bool staff_revoke(PGconn *connection, const struct staff_change *change, struct pg_error *error);

struct staff_entry {
    const char *name;
    const char *role;
    const char *state; /* active, expired or revoked */
    const char *added_at;
    const char *until;
};

/* Rows for PQclear, oldest first, or NULL. */
PGresult *staff_list(PGconn *connection, struct pg_error *error);
struct staff_entry staff_read_entry(const PGresult *rows, int row);
