/* A database holds one currency, as play money or as real money, from its first start on. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/session.h"

/* Fixes both on a new database. On any other, fails unless they are what it holds. */
bool installation_claim(PGconn *connection, const char *currency, bool sandbox,
                        struct pg_error *error);
