/* The audit as a whole: its snapshot, its output and its exit codes. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lobby/audit/checks.h"
#include "ops/audit_command.h"
#include "tests/integration/ledger/books.h"

#define AS_SUPERUSER "set session_replication_role = replica;"

struct run {
    int code;
    char output[1024]; /* both streams */
};

static struct run run_audit(const char *url)
{
    FILE *capture = tmpfile();
    int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    struct run run = {.code = audit_run(&(struct settings){.database_url = url})};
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
    PQfinish(books_open_busy(*state));
    expect_run(database_url(*state), 0,
               "Currency      USD, play money, in minor units\n"
               "Wallets       8\n"
               "Pots          4 (1 open)\n"
               "Transactions  15\n"
               "Transfers     22\n"
               "Issued        80000\n"
               "In wallets    79405\n"
               "In escrow     500\n"
               "Fees          95\n"
               "\nThe books hold: all 16 checks passed.\n");
}

static void books_that_were_never_used_hold(void **state)
{
    expect_run(database_create_migrated(*state), 0, "Currency      none yet\nWallets       0\n");
}

static void a_finding_exits_1(void **state)
{
    PGconn *connection = books_open(*state);
    sql_run(connection, AS_SUPERUSER "delete from transactions where id = 8");
    expect_run(database_url(*state), 1,
               "t_8: line 1 moves 10000, but the transaction does not exist [stray_transfer]\n");
    expect_run(database_url(*state), 1, "The books do not hold: 1 finding.\n");
    PQfinish(connection);
}

static void an_audit_that_cannot_run_exits_2(void **state)
{
    expect_run(database_create_empty(*state), 2, "run `barricade migrate`");

    PGconn *connection = books_open(*state);
    sql_run(connection, "drop view entries");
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
    assert_true(audit_total(&audit, &totals, &error));
    assert_int_equal(found, 2 * AUDIT_PAGE_ROWS);
    assert_int_equal(audit.findings, found);
    assert_string_equal(totals.in_wallets, "80000");
    assert_string_equal(totals.fees, "0");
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
