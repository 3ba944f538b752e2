/* Whether a database, and the role that we reach it as, are fit for real money. Blocking. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* False if a setting of the server, database or role lets a crash lose or corrupt a commit. */
bool preflight_check_durability(PGconn *connection, struct pg_error *error);

/* False unless the role is barred from altering the schema and the postings. Needs our schema. */
bool preflight_check_role(PGconn *connection, struct pg_error *error);
