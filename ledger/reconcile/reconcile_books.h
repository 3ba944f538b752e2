/* Our side of a reconciliation. It only reads, so a read-only user will do. */
#pragma once

#include "ledger/pg/session.h"
#include "ledger/reconcile/reconcile.h"

/* Checks the schema, and finds the currency of the books. */
bool reconcile_books_currency(PGconn *connection, char currency[CURRENCY_CODE_SIZE],
                              struct pg_error *error);

/* Adds every entry, from one snapshot and a page at a time. */
bool reconcile_books_load(PGconn *connection, struct reconciliation *reconciliation,
                          struct pg_error *error);
