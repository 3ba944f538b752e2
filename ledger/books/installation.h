/* What a node checks of its database before it serves. Blocking.
 *
 * A database holds one currency, as play money or as real money, from its first start on. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* Fails unless the database is new, or holds these. */
bool installation_check(PGconn *connection, const char *currency, bool sandbox,
                        struct pg_error *error);

/* The same, and fixes both on a new database. */
bool installation_claim(PGconn *connection, const char *currency, bool sandbox,
                        struct pg_error *error);

/* These two say whether the database, and the role that we connect as, are safe for real money. */

/* False if a setting of the server, database or role lets a crash lose or corrupt a commit. */
bool preflight_check_durability(PGconn *connection, struct pg_error *error);

/* False unless the role is barred from altering the schema and the postings. Needs our schema. */
bool preflight_check_role(PGconn *connection, struct pg_error *error);
