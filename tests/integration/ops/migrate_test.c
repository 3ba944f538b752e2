#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <uv.h>

#include "ledger/pg/migrate.h"
#include "ledger/pg/schema.h"
#include "tests/integration/support/await.h"
#include "tests/integration/support/database.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__})
#define FIRST "CREATE TABLE a (n int);\nINSERT INTO a VALUES (1);"
#define SECOND "INSERT INTO a VALUES (2)"

static const struct sql_files one = {LIST("0001_a.sql"), LIST(FIRST), 1};
static const struct sql_files two = {LIST("0001_a.sql", "0002_b.sql"), LIST(FIRST, SECOND), 2};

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

static bool migrate_run(PGconn *connection, struct sql_files list, int *applied,
                        struct pg_error *error)
{
    bool ok = migrate_begin(connection, error) && migrate_apply(connection, list, applied, error);
    return migrate_end(connection, ok, error);
}

static int run(PGconn *connection, struct sql_files list)
{
    struct pg_error error;
    int applied = -1;
    if (!migrate_run(connection, list, &applied, &error)) {
        fail_msg("%s", error.text);
    }
    return applied;
}

static void expect_state(PGconn *connection, struct sql_files list, enum migrate_state state,
                         const char *words)
{
    struct pg_error error = {""};
    assert_int_equal(migrate_check(connection, list, &error), state);
    assert_non_null(strstr(error.text, words));
}

static void expect_refusal(PGconn *connection, struct sql_files list, const char *words)
{
    struct pg_error error;
    int applied = 0;
    assert_false(migrate_run(connection, list, &applied, &error));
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
    const struct sql_files edited = {LIST("0001_a.sql", "0002_b.sql", "0003_c.sql"),
                                     LIST(FIRST, "INSERT INTO a VALUES (7)", "DELETE FROM a"), 3};
    const struct sql_files renamed = {LIST("0001_a.sql", "0002_z.sql"), LIST(FIRST, SECOND), 2};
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
    const struct sql_files crlf = {LIST("0001_a.sql"),
                                   LIST("CREATE TABLE a (n int);\r\nINSERT INTO a VALUES (1);"), 1};
    PGconn *connection = connect_to_empty(state);
    run(connection, one);
    expect_state(connection, crlf, MIGRATE_CURRENT, "");
    PQfinish(connection);
}

static void a_failure_leaves_nothing(void **state)
{
    const struct sql_files failing = {LIST("0001_a.sql", "0002_b.sql"),
                                      LIST(FIRST, "CREATE TABLE b (); SELECT 1 / 0"), 2};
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
    const struct sql_files gated = {LIST("0001_a.sql", "0002_b.sql"),
                                    LIST(FIRST, "LOCK TABLE gate"), 2};
    struct node *node = context;
    struct pg_error error;
    node->ok = migrate_run(node->connection, gated, &node->applied, &error);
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
    struct schema_change change;
    const char *url = database_create_empty(*state);
    PGconn *connection = database_connect(*state);
    assert_false(schema_check(connection, &error));
    assert_true(schema_migrate(url, NULL, &change, &error));
    assert_true(change.migrations > 0 && change.functions);
    assert_true(schema_check(connection, &error));
    assert_true(schema_migrate(url, NULL, &change, &error));
    assert_true(change.migrations == 0 && !change.functions);
    PQfinish(connection);
}

static bool reload(PGconn *connection, struct sql_files files, struct pg_error *error)
{
    bool ok = migrate_begin(connection, error) && functions_prepare(connection, error) &&
              functions_drop(connection, error) && functions_load(connection, files, "", error);
    return migrate_end(connection, ok, error);
}

#define VIEW "CREATE VIEW answers AS SELECT answer()"
#define ANSWER(body) "CREATE FUNCTION answer() RETURNS int LANGUAGE sql AS 'SELECT " body "';"
#define HALF "CREATE FUNCTION half() RETURNS int LANGUAGE sql AS 'SELECT 21'"

static const struct sql_files before = {LIST("a", "b", "c"), LIST(VIEW, ANSWER("2 * half()"), HALF),
                                        3};
static const struct sql_files after = {LIST("a", "b"), LIST(VIEW, ANSWER("7")), 2};

static void functions_load_in_any_order_and_leave_no_stale_copy(void **state)
{
    struct pg_error error;
    PGconn *connection = connect_to_empty(state);
    assert_true(reload(connection, before, &error));
    assert_int_equal(ask(connection, "SELECT * FROM answers"), 42);
    assert_true(reload(connection, after, &error));
    assert_int_equal(ask(connection, "SELECT * FROM answers"), 7);
    assert_int_equal(ask(connection, "SELECT count(*) FROM pg_proc WHERE proname = 'half'"), 0);
    PQfinish(connection);
}

static void a_broken_function_is_named_and_changes_nothing(void **state)
{
    const struct sql_files no_such_call = {LIST("b"), LIST(ANSWER("missing()")), 1};
    const struct sql_files no_such_view = {LIST("a.sql"), LIST(VIEW), 1};
    struct pg_error error;
    PGconn *connection = connect_to_empty(state);
    assert_true(reload(connection, before, &error));
    assert_false(reload(connection, no_such_call, &error));
    assert_non_null(strstr(error.text, "missing()"));
    assert_false(reload(connection, no_such_view, &error));
    assert_non_null(strstr(error.text, "a.sql failed"));
    assert_int_equal(ask(connection, "SELECT * FROM answers"), 42);
    PQfinish(connection);
}

static void an_operators_own_objects_and_grants_are_kept(void **state)
{
    struct pg_error error;
    PGconn *connection = connect_to_empty(state);
    assert_true(reload(connection, before, &error));
    assert_true(
        pg_session_run(connection,
                       "CREATE VIEW theirs AS SELECT 5; GRANT SELECT ON answers TO pg_monitor;"
                       "CREATE VIEW on_ours AS SELECT * FROM answers",
                       &error));
    assert_false(reload(connection, after, &error));
    assert_non_null(strstr(error.text, "view on_ours depends on view answers"));

    assert_true(pg_session_run(connection, "DROP VIEW on_ours", &error));
    assert_true(reload(connection, after, &error) && reload(connection, before, &error));
    assert_int_equal(ask(connection, "SELECT * FROM theirs"), 5);
    assert_int_equal(
        ask(connection, "SELECT has_table_privilege('pg_monitor', 'answers', 'select')::int"), 1);
    PQfinish(connection);
}

static void a_claim_goes_by_signature_and_table_and_not_by_name(void **state)
{
    struct pg_error error;
    PGconn *connection = connect_to_empty(state);
    assert_true(
        pg_session_run(connection,
                       "CREATE TABLE ours (); CREATE TABLE theirs ();"
                       "CREATE FUNCTION f(timestamptz) RETURNS int LANGUAGE sql AS 'SELECT 1';"
                       "CREATE FUNCTION f(date) RETURNS int LANGUAGE sql AS 'SELECT 2';"
                       "CREATE TRIGGER kept BEFORE UPDATE ON ours EXECUTE FUNCTION "
                       "suppress_redundant_updates_trigger();"
                       "CREATE TRIGGER kept BEFORE UPDATE ON theirs EXECUTE FUNCTION "
                       "suppress_redundant_updates_trigger()",
                       &error));
    assert_true(migrate_begin(connection, &error) && functions_prepare(connection, &error) &&
                functions_claim(connection, "f(timestamp_with_time_zone)\nkept@ours", &error) &&
                functions_drop(connection, &error) && migrate_end(connection, true, &error));
    assert_int_equal(ask(connection, "SELECT sum(f(now()::date)) FROM pg_proc WHERE proname = 'f'"),
                     2);
    assert_int_equal(
        ask(connection, "SELECT sum((tgrelid = 'theirs'::regclass)::int * 2 - 1) FROM pg_trigger"),
        1);
    PQfinish(connection);
}

/* Either would tie a function to the columns that its tables have today. */
static void no_function_has_a_parsed_body_or_a_positional_insert(void **state)
{
    database_create_migrated(*state);
    PGconn *connection = database_connect(*state);
    struct pg_error error = {""};
    pg_session_check(
        connection,
        "SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND"
        " (prosqlbody IS NOT NULL OR prosrc ~* 'insert into \\w+( as \\w+)?\\s+(select|values)')",
        NULL, 0, &error);
    assert_string_equal(error.text, "");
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
        cmocka_unit_test(functions_load_in_any_order_and_leave_no_stale_copy),
        cmocka_unit_test(a_broken_function_is_named_and_changes_nothing),
        cmocka_unit_test(an_operators_own_objects_and_grants_are_kept),
        cmocka_unit_test(a_claim_goes_by_signature_and_table_and_not_by_name),
        cmocka_unit_test(no_function_has_a_parsed_body_or_a_positional_insert),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
