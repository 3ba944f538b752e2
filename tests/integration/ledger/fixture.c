#include "tests/integration/ledger/fixture.h"

#include <stdio.h>

struct fixture {
    struct database *database;
    PGconn *connection;
};

static int setup(void **state, PGconn *(*open_books)(struct database *database))
{
    static struct fixture fixture;
    *state = &fixture;
    fixture.database = database_open();
    fixture.connection = open_books(fixture.database);
    return 0;
}

int fixture_setup(void **state)
{
    return setup(state, books_open);
}

int fixture_setup_busy(void **state)
{
    return setup(state, books_open_busy);
}

int fixture_teardown(void **state)
{
    struct fixture *fixture = *state;
    PQfinish(fixture->connection);
    database_close(fixture->database);
    return 0;
}

PGconn *fixture_connection(void **state)
{
    return ((struct fixture *)*state)->connection;
}

void fixture_forge(void **state, const char *sql)
{
    sql_run(fixture_connection(state), "begin; set local session_replication_role = replica");
    sql_run(fixture_connection(state), sql);
}

void fixture_print_finding(void *context, const struct audit_finding *finding)
{
    fprintf(context, "%s %s: %s\n", finding->check, finding->subject, finding->detail);
}
