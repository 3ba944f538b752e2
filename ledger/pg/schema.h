/* This program's own schema: the files of migrations/, built in. */
#pragma once

#include "ledger/pg/migrate.h"

struct migrate_list schema_migrations(void);

/* Whether the database has exactly this schema. If not, `error` says what to do about it. */
bool schema_check(PGconn *connection, struct pg_error *error);

/* Connects to `url` and runs migrate_run with this schema. It also renews the privileges of the
 * roles that nodes serve under, which `serve_role` joins unless it is NULL. */
bool schema_migrate(const char *url, const char *serve_role, int *applied, struct pg_error *error);
