#include "lobby/seating/eligibility.h"
#include "tests/integration/ledger/books.h"

static void the_database_gives_as_many_strikes_as_the_rule_needs(void **state)
{
    PGconn *connection = books_open_busy(*state);
    sql_run(connection, "insert into unseatings (match_id, version, player_id, code, strike)"
                        " select 8, 100 + n, 8, 'not_ready', true from generate_series(1, 100) n");
    assert_true(sql_number(connection,
                           "select json_array_length(player_status(8, '{}')"
                           "                         -> 'strike_ages_ms')") >= STRIKES_MAX);
    PQfinish(connection);
}

static void a_block_holds_both_ways(void **state)
{
    PGconn *connection = books_open(*state);
    sql_run(connection, "select set_block(1, 2, true)");
    sql_expect(
        connection,
        "select either_blocked(1, '{2,3}'), either_blocked(2, '{1}'), either_blocked(1, '{3}')",
        "t t f");
    PQfinish(connection);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_database_gives_as_many_strikes_as_the_rule_needs),
        cmocka_unit_test(a_block_holds_both_ways),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
