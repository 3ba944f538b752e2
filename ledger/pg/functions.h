/* The database's functions, views, triggers and argument types. They hold no data, so a change
 * drops them all and loads them again. The table schema_functions says which objects are ours, and
 * which schema they came with. Blocking, and for a transaction of migrate_begin. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/migrate.h"

/* Makes the table, if it is not there yet. */
bool functions_prepare(PGconn *connection, struct pg_error *error);

/* Takes the objects with these names, apart by white space, for ours. */
bool functions_claim(PGconn *connection, const char *names, struct pg_error *error);

/* Fails, and names it, if an object that is not ours depends on one that is. */
bool functions_drop(PGconn *connection, struct pg_error *error);

/* Loads the files, in whatever order works, and gives views back the grants that they had. */
bool functions_load(PGconn *connection, struct sql_files files, const char *checksum,
                    struct pg_error *error);
