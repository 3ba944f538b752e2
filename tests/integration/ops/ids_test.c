#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "api/json/ids.h"
#include "tests/integration/support/database.h"

static const struct {
    const char *function;
    enum id_kind kind;
} KINDS[] = {
    {"match_public_id", ID_MATCH},
    {"player_public_id", ID_PLAYER},
    {"transaction_public_id", ID_TRANSACTION},
    {"deposit_public_id", ID_DEPOSIT},
    {"withdrawal_public_id", ID_WITHDRAWAL},
    {"proposal_public_id", ID_PROPOSAL},
    {"audit_public_id", ID_AUDIT},
    {"node_public_id", ID_NODE},
    {"intervention_public_id", ID_INTERVENTION},
    {"arena_public_id", ID_ARENA},
    {"place_public_id", ID_PLACE},
    {"flag_public_id", ID_FLAG},
    {"report_public_id", ID_REPORT},
    {"refused_event_public_id", ID_REFUSED_EVENT},
    {"notice_public_id", ID_NOTICE},
    {"chat_line_public_id", ID_CHAT},
    {"staff_action_public_id", ID_STAFF_ACTION},
};

enum {
    KIND_COUNT = sizeof KINDS / sizeof *KINDS,
    SQL_SIZE = 256,
};

static PGresult *query(PGconn *connection, const char *sql)
{
    PGresult *rows = PQexec(connection, sql);
    assert_string_equal(PQresultErrorMessage(rows), "");
    return rows;
}

static void sql_writes_each_kind_of_id_as_c_does(void **state)
{
    database_create_migrated(*state);
    PGconn *connection = database_connect(*state);
    PGresult *rows = query(connection, "select from pg_proc where proname ~ '_public_id$'");
    assert_int_equal(PQntuples(rows), KIND_COUNT);
    PQclear(rows);

    for (size_t i = 0; i < KIND_COUNT; i++) {
        char sql[SQL_SIZE];
        char text[ID_TEXT_SIZE];
        (void)snprintf(sql, sizeof sql, "select %s(id) from unnest('{12,-3,null}'::bigint[]) id",
                       KINDS[i].function);
        rows = query(connection, sql);
        assert_string_equal(PQgetvalue(rows, 0, 0), id_format(KINDS[i].kind, 12, text));
        assert_string_equal(PQgetvalue(rows, 1, 0), id_format(KINDS[i].kind, -3, text));
        assert_true(PQgetisnull(rows, 2, 0));
        PQclear(rows);
    }
    PQfinish(connection);
}

static void the_planner_inlines_each_function(void **state)
{
    database_create_migrated(*state);
    PGconn *connection = database_connect(*state);
    for (size_t i = 0; i < KIND_COUNT; i++) {
        char sql[SQL_SIZE];
        (void)snprintf(sql, sizeof sql, "explain (verbose, format json) select %s(id) from players",
                       KINDS[i].function);
        PGresult *plan = query(connection, sql);
        assert_non_null(strstr(PQgetvalue(plan, 0, 0), "||"));
        assert_null(strstr(PQgetvalue(plan, 0, 0), KINDS[i].function));
        PQclear(plan);
    }
    PQfinish(connection);
}

static void no_other_function_writes_a_prefix(void **state)
{
    database_create_migrated(*state);
    PGconn *connection = database_connect(*state);
    PGresult *rows =
        query(connection, "select coalesce(string_agg(proname, ' '), '') from pg_proc"
                          " where pronamespace = current_schema()::regnamespace"
                          "   and prosrc ~ '\\m[a-z]_''' and proname !~ '_public_id$'");
    assert_string_equal(PQgetvalue(rows, 0, 0), "");
    PQclear(rows);
    PQfinish(connection);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sql_writes_each_kind_of_id_as_c_does),
        cmocka_unit_test(the_planner_inlines_each_function),
        cmocka_unit_test(no_other_function_writes_a_prefix),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
