/* One set of books for a group of tests, each of which rolls back what it does. */
#pragma once

#include "ledger/audit/audit.h"
#include "tests/integration/ledger/books.h"

/* Group set-ups, with books_open and books_open_busy. */
int fixture_setup(void **state);
int fixture_setup_busy(void **state);
int fixture_teardown(void **state);

PGconn *fixture_connection(void **state);

/* Begins a transaction and runs `sql` in it as a superuser who has switched the triggers off. */
void fixture_forge(void **state, const char *sql);

/* An audit's `report`: one line for each finding, to the FILE that is its context. */
void fixture_print_finding(void *context, const struct audit_finding *finding);
