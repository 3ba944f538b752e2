/* This program's own schema: the files of migrations/, built in. Blocking. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* Of every file. A node gives it with each renewal of its lease. */
const char *schema_checksum(void);

/* Whether the database can store any text. Commands that only read do without this. */
bool schema_check_encoding(const PGconn *connection, struct pg_error *error);

/* Whether the database has exactly this schema. If not, `error` says what to do about it. */
bool schema_check(PGconn *connection, struct pg_error *error);

struct schema_change {
    int migrations; /* the upgrade of a released schema counts as one */
    bool functions;
};

/* Connects to `url` and brings it to this schema in one transaction. If that changes anything, no
 * node may hold a lease. It always renews the privileges of the roles that nodes serve under, which
 * `serve_role` joins unless it is NULL. */
bool schema_migrate(const char *url, const char *serve_role, struct schema_change *change,
                    struct pg_error *error);
