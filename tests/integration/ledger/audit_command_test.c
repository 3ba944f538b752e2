/* The audit as a whole: its snapshot, its output and its exit codes. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lobby/audit/match_audit.h"
#include "ops/cli/commands.h"
#include "tests/integration/ledger/books.h"

#define AS_SUPERUSER "set session_replication_role = replica;"

struct run {
    int code;
    char output[2048]; /* both streams */
};

static struct run run_audit(const char *url)
{
    FILE *capture = tmpfile();
    int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    struct run run = {.code = audit_run(&(struct settings){.database_url = url},
                                        &(struct arguments){.spec = &(struct argument_spec){0}})};
    for (int i = 0; i < 2; i++) {
        dup2(saved[i], STDOUT_FILENO + i);
        close(saved[i]);
    }
    assert_true(pread(fileno(capture), run.output, sizeof run.output - 1, 0) > 0);
    fclose(capture);
    return run;
}

static void expect_run(const char *url, int code, const char *words)
{
    struct run run = run_audit(url);
    if (run.code != code || strstr(run.output, words) == NULL) {
        fail_msg("exit %d:\n%s", run.code, run.output);
    }
}

static void sound_books_exit_0_with_a_summary(void **state)
{
    PGconn *connection = books_open(*state);
    books_play(connection, 500, 1, 2, 0x1);
    sql_run(connection, "select receive_deposit('a', 'p_3', 3, 700, '{\"*\": 18}'), "
                        "receive_deposit('b', 'x', null, 30, '{\"*\": 18}'),"
                        "       request_withdrawal(4, 4000, 100000, 0, '{\"*\": 18}')");
    PQfinish(connection);
    expect_run(database_url(*state), 0,
               "Currency      USD, play money, in minor units\n"
               "Wallets       8\n"
               "Pots          1 (0 open)\n"
               "Transactions  13\n"
               "Transfers     15\n\n"
               "Play money    80000\n"
               "Cash          730\n"
               "Bank          0\n"
               "Owed to us    0\n"
               "Provider fees 0\n"
               "House paid    0\n\n"
               "In wallets    76620\n"
               "In escrow     0\n"
               "In suspense   30\n"
               "Withdrawing   4000\n"
               "Equity        0\n"
               "Fees          80\n\n"
               "Replayed      1 match\n");
}

static void books_that_were_never_used_hold(void **state)
{
    expect_run(database_create_migrated(*state), 0, "Currency      none yet\nWallets       0\n");
}

static void a_finding_exits_1(void **state)
{
    PGconn *connection = books_open(*state);
    sql_run(connection, AS_SUPERUSER "delete from transactions where id = 8;"
                                     "delete from seal_queue where transaction_id = 8");
    expect_run(database_url(*state), 1,
               "t_8: line 1 moves 10000, but the transaction does not exist [stray_transfer]\n");
    expect_run(database_url(*state), 1, "The books do not hold: 1 finding.\n");
    PQfinish(connection);
}

static void an_audit_that_cannot_run_exits_2(void **state)
{
    expect_run(database_create_empty(*state), 2, "run `barricade migrate`");

    PGconn *connection = books_open(*state);
    sql_run(connection, "drop table pots cascade");
    expect_run(database_url(*state), 2, "the check escrow_balance could not run");
    PQfinish(connection);

    database_stop(*state);
    expect_run(database_url(*state), 2, "barricade: ");
    database_start(*state);
}

static void count(void *context, const struct audit_finding *finding)
{
    assert_string_equal(finding->check, "empty_transaction");
    ++*(int *)context;
}

static void sees_one_snapshot_and_every_page_of_findings(void **state)
{
    PGconn *writer = books_open(*state);
    char sql[128];
    snprintf(sql, sizeof sql,
             "insert into transactions select n, 'play_money', n from generate_series(101, %d) n",
             100 + 2 * AUDIT_PAGE_ROWS);
    sql_run(writer, sql);

    int found = 0;
    struct pg_error error;
    struct audit audit = {
        .connection = database_connect(*state), .report = count, .context = &found};
    assert_true(audit_begin(&audit, &error));
    books_play(writer, 500, 1, 2, 0x1);
    sql_run(writer, AS_SUPERUSER "update wallets set available = 0");

    struct audit_totals totals;
    assert_true(audit_check(&audit, audit_book_checks(), &error));
    assert_true(audit_check(&audit, audit_match_checks(), &error));
    assert_true(audit_read_totals(&audit, &totals, &error));
    assert_int_equal(found, 2 * AUDIT_PAGE_ROWS);
    assert_int_equal(audit.findings, found);
    assert_string_equal(totals.sums[AUDIT_WALLETS], "80000");
    assert_string_equal(totals.sums[AUDIT_FEES], "0");
    sql_refused(audit.connection, "delete from tokens", "read-only");
    PQfinish(audit.connection);
    PQfinish(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_books_exit_0_with_a_summary),
        cmocka_unit_test(books_that_were_never_used_hold),
        cmocka_unit_test(a_finding_exits_1),
        cmocka_unit_test(an_audit_that_cannot_run_exits_2),
        cmocka_unit_test(sees_one_snapshot_and_every_page_of_findings),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
