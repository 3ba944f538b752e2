/* Forward-only migrations, each recorded with its checksum in schema_migrations. Blocking. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* Two parallel arrays in name order, each ending with NULL. A text holds no BEGIN or COMMIT. */
struct migrate_list {
    const char *const *names;
    const char *const *texts;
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
enum migrate_state migrate_check(PGconn *connection, struct migrate_list list,
                                 struct pg_error *error);

/*
 * Applies what is missing in one transaction, all or nothing, and counts it in `applied`. Callers
 * on several nodes take turns. Refuses a database that is MIGRATE_NEWER or MIGRATE_EDITED.
 * `last_sql`, unless NULL, ends that transaction, even if nothing was missing.
 */
bool migrate_run(PGconn *connection, struct migrate_list list, const char *last_sql, int *applied,
                 struct pg_error *error);
