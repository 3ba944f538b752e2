/* Forward-only migrations, each recorded with its checksum in schema_migrations. Blocking. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* Two parallel arrays in name order. A text holds no BEGIN or COMMIT. */
struct sql_files {
    const char *const *names;
    const char *const *texts;
    int count;
};

enum migrate_state {
    MIGRATE_CURRENT,
    MIGRATE_EMPTY,  /* never migrated */
    MIGRATE_BEHIND, /* lacks the list's last migrations */
    MIGRATE_NEWER,  /* has a migration that the list does not */
    MIGRATE_EDITED, /* ran other text than the list has */
    MIGRATE_FAILED, /* a statement failed */
};

/* Changes nothing. For any state but MIGRATE_CURRENT, `error` says what to do about it. */
enum migrate_state migrate_check(PGconn *connection, struct sql_files list, struct pg_error *error);

/* Opens the transaction that the calls below need. Callers on several nodes take turns. */
bool migrate_begin(PGconn *connection, struct pg_error *error);

/* Applies what is missing, and counts it in `applied`. Refuses a database that is MIGRATE_NEWER or
 * MIGRATE_EDITED. */
bool migrate_apply(PGconn *connection, struct sql_files list, int *applied, struct pg_error *error);

/* Records the list as applied, without running it. */
bool migrate_record(PGconn *connection, struct sql_files list, struct pg_error *error);

/* Commits if `ok`, and else rolls back. True if it committed. */
bool migrate_end(PGconn *connection, bool ok, struct pg_error *error);

/* The database's functions, views, triggers and argument types. They hold no data, so a change
 * drops them all and loads them again. The table schema_functions says which objects are ours, and
 * which schema they came with. Blocking, and for a transaction of migrate_begin. */

/* Makes the table, if it is not there yet. */
bool functions_prepare(PGconn *connection, struct pg_error *error);

/* Takes these objects as ours. White space separates them, and stands as _ within one. Each is a
 * function's signature, a view's or type's name, or TRIGGER@TABLE. */
bool functions_claim(PGconn *connection, const char *names, struct pg_error *error);

/* Fails, and names it, if an object that is not ours depends on one that is. */
bool functions_drop(PGconn *connection, struct pg_error *error);

/* Loads the files, in whatever order works, and gives views back the grants that they had. */
bool functions_load(PGconn *connection, struct sql_files files, const char *checksum,
                    struct pg_error *error);
