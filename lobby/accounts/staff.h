/* Staff: their roles and tokens. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"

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
