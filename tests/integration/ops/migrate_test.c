#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <uv.h>

#include "ledger/pg/schema.h"
#include "tests/integration/support/await.h"
#include "tests/integration/support/database.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIRST "CREATE TABLE a (n int);\nINSERT INTO a VALUES (1);"
#define SECOND "INSERT INTO a VALUES (2)"

static const struct migrate_list one = {LIST("0001_a.sql"), LIST(FIRST)};
static const struct migrate_list two = {LIST("0001_a.sql", "0002_b.sql"), LIST(FIRST, SECOND)};

static PGconn *connect_to_empty(void **state)
{
    database_create_empty(*state);
    return database_connect(*state);
}

static long ask(PGconn *connection, const char *sql)
{
    struct pg_error error;
    PGresult *result = pg_session_query(connection, sql, NULL, 0, &error);
    assert_non_null(result);
    long number = strtol(PQgetvalue(result, 0, 0), NULL, 10);
    PQclear(result);
    return number;
}

static int run(PGconn *connection, struct migrate_list list)
{
    struct pg_error error;
    int applied = -1;
    if (!migrate_run(connection, list, NULL, &applied, &error)) {
        fail_msg("%s", error.text);
    }
    return applied;
}

static void expect_state(PGconn *connection, struct migrate_list list, enum migrate_state state,
                         const char *words)
{
    struct pg_error error = {""};
    assert_int_equal(migrate_check(connection, list, &error), state);
    assert_non_null(strstr(error.text, words));
}

static void expect_refusal(PGconn *connection, struct migrate_list list, const char *words)
{
    struct pg_error error;
    int applied = -1;
    assert_false(migrate_run(connection, list, NULL, &applied, &error));
    assert_non_null(strstr(error.text, words));
    assert_int_equal(applied, 0);
    assert_int_equal(PQtransactionStatus(connection), PQTRANS_IDLE);
}

static void applies_each_migration_once(void **state)
{
    PGconn *connection = connect_to_empty(state);
    expect_state(connection, two, MIGRATE_EMPTY, "run `barricade migrate`");
    assert_int_equal(run(connection, one), 1);
    expect_state(connection, two, MIGRATE_BEHIND, "0002_b.sql; run `barricade migrate`");
    assert_int_equal(run(connection, two), 1);
    assert_int_equal(run(connection, two), 0);
    expect_state(connection, two, MIGRATE_CURRENT, "");
    assert_int_equal(ask(connection, "SELECT sum(n) FROM a"), 3);
    PQfinish(connection);
}

static void refuses_a_schema_that_it_does_not_know(void **state)
{
    const struct migrate_list edited = {LIST("0001_a.sql", "0002_b.sql", "0003_c.sql"),
                                        LIST(FIRST, "INSERT INTO a VALUES (7)", "DELETE FROM a")};
    const struct migrate_list renamed = {LIST("0001_a.sql", "0002_z.sql"), LIST(FIRST, SECOND)};
    PGconn *connection = connect_to_empty(state);
    run(connection, two);

    expect_state(connection, one, MIGRATE_NEWER, "newer than this program");
    expect_refusal(connection, one, "0002_b.sql");
    expect_state(connection, edited, MIGRATE_EDITED, "0002_b.sql was edited");
    expect_refusal(connection, edited, "0002_b.sql was edited");
    expect_state(connection, renamed, MIGRATE_EDITED, "0002_z.sql");
    expect_refusal(connection, renamed, "0002_z.sql");
    assert_int_equal(ask(connection, "SELECT sum(n) FROM a"), 3);
    PQfinish(connection);
}

static void other_line_ends_are_no_edit(void **state)
{
    const struct migrate_list crlf = {LIST("0001_a.sql"),
                                      LIST("CREATE TABLE a (n int);\r\nINSERT INTO a VALUES (1);")};
    PGconn *connection = connect_to_empty(state);
    run(connection, one);
    expect_state(connection, crlf, MIGRATE_CURRENT, "");
    PQfinish(connection);
}

static void a_failure_leaves_nothing(void **state)
{
    const struct migrate_list failing = {LIST("0001_a.sql", "0002_b.sql"),
                                         LIST(FIRST, "CREATE TABLE b (); SELECT 1 / 0")};
    PGconn *connection = connect_to_empty(state);
    expect_refusal(connection, failing, "migration 0002_b.sql failed");
    assert_int_equal(ask(connection, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"),
                     0);
    assert_int_equal(run(connection, two), 2);
    PQfinish(connection);
}

struct node {
    uv_thread_t thread;
    PGconn *connection;
    bool ok;
    int applied;
};

static void run_node(void *context)
{
    const struct migrate_list gated = {LIST("0001_a.sql", "0002_b.sql"),
                                       LIST(FIRST, "LOCK TABLE gate")};
    struct node *node = context;
    struct pg_error error;
    node->ok = migrate_run(node->connection, gated, NULL, &node->applied, &error);
}

/* The gate holds one node in mid-migration until the other has begun too. */
static void two_nodes_at_once_take_turns(void **state)
{
    struct pg_error error;
    PGconn *gate = connect_to_empty(state);
    assert_true(pg_session_run(gate, "CREATE TABLE gate ()", &error));
    assert_true(pg_session_run(gate, "BEGIN; LOCK TABLE gate", &error));

    struct node nodes[2];
    for (int i = 0; i < 2; i++) {
        nodes[i].connection = database_connect(*state);
        assert_true(pg_session_run(nodes[i].connection,
                                   "SET default_transaction_isolation = serializable", &error));
        assert_int_equal(uv_thread_create(&nodes[i].thread, run_node, &nodes[i]), 0);
    }
    AWAIT(ask(gate, "SELECT count(*) FROM pg_locks WHERE NOT granted") == 2);
    assert_true(pg_session_run(gate, "COMMIT", &error));
    for (int i = 0; i < 2; i++) {
        uv_thread_join(&nodes[i].thread);
        PQfinish(nodes[i].connection);
    }

    assert_true(nodes[0].ok && nodes[1].ok);
    assert_int_equal(nodes[0].applied + nodes[1].applied, 2);
    assert_int_equal(ask(gate, "SELECT count(*) FROM a"), 1);
    PQfinish(gate);
}

static void the_built_in_schema_applies(void **state)
{
    struct pg_error error;
    PGconn *connection = connect_to_empty(state);
    assert_false(schema_check(connection, &error));
    assert_true(run(connection, schema_migrations()) > 0);
    assert_true(schema_check(connection, &error));
    PQfinish(connection);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(applies_each_migration_once),
        cmocka_unit_test(refuses_a_schema_that_it_does_not_know),
        cmocka_unit_test(other_line_ends_are_no_edit),
        cmocka_unit_test(a_failure_leaves_nothing),
        cmocka_unit_test(two_nodes_at_once_take_turns),
        cmocka_unit_test(the_built_in_schema_applies),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
