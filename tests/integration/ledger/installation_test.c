#include "ledger/books/installation.h"
#include "tests/integration/ledger/books.h"

static void expect_refusal(PGconn *connection, const char *currency, bool sandbox, const char *why)
{
    struct pg_error error;
    assert_false(installation_claim(connection, currency, sandbox, &error));
    assert_string_equal(error.text, why);
}

static void a_sandbox_keeps_its_currency_and_stays_a_sandbox(void **state)
{
    struct pg_error error;
    PGconn *connection = books_open(*state);
    expect_refusal(connection, "EUR", true, "this database counts in USD, but --currency is EUR");
    expect_refusal(connection, "USD", false,
                   "this database holds play money, so it needs --sandbox");
    assert_true(installation_claim(connection, "USD", true, &error));
    PQfinish(connection);
}

static void real_money_never_mixes_with_play_money(void **state)
{
    struct pg_error error;
    database_create_migrated(*state);
    PGconn *connection = database_connect(*state);
    assert_false(installation_claim(connection, "euro", false, &error));
    assert_true(installation_claim(connection, "EUR", false, &error));
    expect_refusal(connection, "EUR", true,
                   "this database holds real money, so it refuses --sandbox");
    sql_refused(connection, "select sandbox_sign_in('ada', sha256('a'), 1000, 100)",
                "needs a sandbox database");
    PQfinish(connection);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sandbox_keeps_its_currency_and_stays_a_sandbox),
        cmocka_unit_test(real_money_never_mixes_with_play_money),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
