#include "tests/integration/ledger/books.h"

static void runs_once_when_two_nodes_race(void **state)
{
    PGconn *first = books_open(*state);
    PGconn *second = database_connect(*state);
    sql_run(first, "update jobs set period = '1 day'");
    sql_expect(first, "begin; select run_job('expire_tokens')", "t");
    sql_expect(second, "select run_job('expire_tokens')", "f");
    sql_run(first, "commit");
    sql_expect(second, "select run_job('expire_tokens')", "f");
    sql_expect(second, "select runs from jobs where name = 'expire_tokens'", "1");
    PQfinish(second);
    PQfinish(first);
}

static void stays_due_if_its_node_fails(void **state)
{
    PGconn *connection = books_open(*state);
    sql_expect(connection, "begin; select run_job('expire_tokens')", "t");
    sql_expect(connection, "rollback; select run_job('expire_tokens')", "t");
    PQfinish(connection);
}

static void drops_only_what_nobody_can_use(void **state)
{
    PGconn *connection = books_open(*state);
    books_full_lobby(connection, 0, 1, 2);
    sql_run(connection,
            "update tokens set expires_at = now() - interval '25 h' where player_id in (1, 3);"
            "update tokens set expires_at = now() - interval '23 h' where player_id = 4;"
            "insert into remembered_replies values"
            " ('p_1', 'old', '', 200, '', now() - interval '25 h'),"
            " ('p_1', 'new', '', 200, '', now() - interval '23 h')");
    sql_expect(connection, "select bool_and(run_job(name)) from due_jobs", "t");
    sql_expect(connection, "select player_id from tokens order by 1", "1, 2, 4, 5, 6, 7, 8");
    sql_expect(connection, "select key from remembered_replies", "new");
    PQfinish(connection);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_once_when_two_nodes_race),
        cmocka_unit_test(stays_due_if_its_node_fails),
        cmocka_unit_test(drops_only_what_nobody_can_use),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
