/* The checks on money in and out, against a superuser who has switched the triggers off. */
#include <stdio.h>

#include "ledger/audit/audit.h"
#include "tests/integration/ledger/fixture.h"

/* Makes every balance agree with the postings again, as a careful forger would. */
#define REBALANCE                                                                   \
    ";update wallets set available = (select coalesce(sum(change), 0) from entries" \
    " where kind = 'wallet' and account_id = id),"                                  \
    " owed = (select coalesce(-sum(change), 0) from entries"                        \
    " where kind = 'owed' and account_id = id)"

/* After the play money of t_1 to t_8. It leaves p_2 owing 300, and 400 in suspense. */
static const char *const HISTORY[] = {
    "select add_staff('ada', 'finance', sha256('ada'), 1, 'test', 'test')",
    "select add_staff('bob', 'finance', sha256('bob'), 1, 'test', 'test')",
    "select receive_deposit('a', 'p_1', 1, 1000, '{\"*\": 18}')",   /* t_9 */
    "select receive_deposit('b', 'p_2', 2, 500, '{\"*\": 18}')",    /* t_10 */
    "select receive_deposit('c', 'nobody', 0, 400, '{\"*\": 18}')", /* t_11 */
    "select request_withdrawal(2, 10300, 99999, 0, '{\"*\": 18}')", /* t_12, w_1 */
    "select receive_outcome(1, true, 10300, 'out')",                /* t_13 */
    "select receive_chargeback('x', 'b', 500, false)",              /* t_14 */
    "select receive_chargeback('y', 'a', 100, true)",               /* t_15, t_16 */
    "select request_withdrawal(3, 70, 99999, 0, '{\"*\": 18}')",    /* t_17, w_2 */
    "select request_withdrawal(4, 80, 99999, 0, '{\"*\": 18}')",    /* t_18, w_3 */
    "select receive_outcome(3, false, 80, null)",                   /* t_19 */
    "select receive_chargeback('z', 'not yet', 60, false)",         /* waits */
    ("select staff_propose(1, 'why', json_build_object('kind', 'transfer', 'debit', 'house',"
     " 'credit', 'wallet', 'player_id', 5, 'amount', 25))"),
    "select staff_decide_proposal(2, 'why', 1, true)", /* t_20 */
};

static int setup(void **state)
{
    fixture_setup(state);
    for (size_t i = 0; i < sizeof HISTORY / sizeof HISTORY[0]; i++) {
        sql_run(fixture_connection(state), HISTORY[i]);
    }
    return 0;
}

/* Audits what `sql` did, then undoes it. */
static void tamper(void **state, const char *sql, const char *expected)
{
    PGconn *connection = fixture_connection(state);
    fixture_forge(state, sql);

    char text[2048] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    struct audit audit = {
        .connection = connection, .report = fixture_print_finding, .context = out};
    struct pg_error error = {""};
    bool ran = audit_check(&audit, audit_book_checks(), &error);
    fclose(out);
    sql_run(connection, "rollback");
    assert_string_equal(ran ? text : error.text, expected);
}

static void honest_books_pass(void **state)
{
    sql_expect(fixture_connection(state),
               "select available, owed from wallets where id <= 5 order by id",
               "11000 0, 0 300, 9930 0, 10000 0, 10025 0");
    tamper(state, "select" REBALANCE, "");
}

static void a_debt_is_moved(void **state)
{
    tamper(state, "update wallets set owed = 300 - owed where id in (1, 2)",
           "debt_balance p_1: the player owes 300, but the postings come to 0\n"
           "debt_balance p_2: the player owes 0, but the postings come to 300\n");
}

static void open_items_are_hidden(void **state)
{
    tamper(state, "update deposits set in_suspense = 399 where reference = 'c'",
           "clearing_balance books: suspense holds 400, but its open items come to 399\n");
    tamper(state, "update withdrawals set status = 'paid', ended_at = now() where id = 2",
           "clearing_balance books: withdrawals holds 70, but its open items come to 0\n"
           "payment_records books: \"withdrawn:2\" of 70 is on record, but not booked\n");
}

static void amounts_are_changed(void **state)
{
    tamper(
        state, "update transfers set amount = amount + 1 where transaction_id in (9, 20)" REBALANCE,
        "payment_records t_9: a deposit of 1001 is booked, but the record has a deposit of 1000\n"
        "payment_records t_20: a manual of 26 is booked, but the record has a manual of 25\n");
}

static void an_outcome_is_changed(void **state)
{
    tamper(state, "update withdrawals set status = 'paid' where id = 3",
           "payment_records t_19: a withdrawal_returned of 80 is booked, but the record has a "
           "withdrawal_paid of 80\n");
}

static void a_chargeback_is_deleted(void **state)
{
    tamper(state,
           "delete from transfers where transaction_id = 14;"
           "delete from transactions where id = 14" REBALANCE,
           "payment_records books: \"chargeback:x\" of 500 is on record, but not booked\n");
}

static void a_deposit_is_made_up(void **state)
{
    tamper(state,
           "select post_one('deposit', 'deposit:d', array[transfer('cash', 'wallet', 9, "
           "6)])" REBALANCE,
           "payment_records t_21: a deposit of 9 is booked, but not on record\n");
}

static void money_goes_to_another_player(void **state)
{
    tamper(
        state,
        "update transfers set credit_id = 6 where transaction_id in (9, 16, 19, 20);"
        "update transfers set debit_id = 7 where transaction_id in (15, 17)" REBALANCE,
        "payment_parties t_9: line 1 moves 1000 from cash to wallet 6, but the record is of p_1\n"
        "payment_parties t_15: line 1 moves 100 from wallet 7 to cash, but the record is of p_1\n"
        "payment_parties t_16: line 1 moves 100 from cash to wallet 6, but the record is of p_1\n"
        "payment_parties t_17: line 1 moves 70 from wallet 7 to withdrawals, but the record is of "
        "p_3\n"
        "payment_parties t_19: line 1 moves 80 from withdrawals to wallet 6, but the record is of "
        "p_4\n"
        "payment_parties t_20: line 1 moves 25 from house to wallet 6, but the record is of house "
        "to wallet for p_5\n");
}

static void suspense_goes_to_a_player(void **state)
{
    tamper(state,
           "update deposits set in_suspense = 0;"
           "update transfers set credit_kind = 'wallet', credit_id = 6 where transaction_id = "
           "11" REBALANCE,
           "payment_parties t_11: line 1 moves 400 from cash to wallet 6, but the record is of no "
           "player\n");
}

static void a_proposal_is_not_what_two_agreed_on(void **state)
{
    tamper(state, "update transfers set debit_kind = 'fees' where transaction_id = 20",
           "payment_parties t_20: line 1 moves 25 from fees to wallet 5, but the record is of "
           "house to wallet for p_5\n");
    tamper(state, "update proposals set decider = null",
           "payment_parties t_20: a_1 has no approver but its proposer\n");
}

static void a_deposit_comes_from_fees(void **state)
{
    tamper(state, "update transfers set debit_kind = 'fees' where transaction_id = 9",
           "transfer_route t_9: line 1 moves 1000 from fees to wallet 1, which a deposit "
           "transaction may not\n");
}

static void a_chargeback_differs_from_its_events(void **state)
{
    tamper(state, "update chargebacks set amount = 61, reversed = 1 where reference = 'z'",
           "chargeback_totals books: the chargeback \"z\" has 61 taken and 1 reversed, but its "
           "events give 60 and 0\n");
    tamper(state, "update chargeback_events set counted = false where reference = 'x'",
           "chargeback_totals books: the chargeback \"x\" has 500 taken and 0 reversed, but its "
           "events give 0 and 0\n");
}

/* The wallet of `payer` pays `amount` of what p_2 owes, as t_1000. */
#define REPAY(source, payer, amount)                                                  \
    "select setval('transaction_ids', 999);"                                          \
    "select post_one('debt_repayment', 'repay:" #source "', array[('wallet', " #payer \
    ", 'owed', 2, " #amount ")::transfer])" REBALANCE

static void a_debt_is_repaid_out_of_other_money(void **state)
{
    tamper(state, REPAY(19, 4, 80), "");
    tamper(state, REPAY(19, 4, 81),
           "debt_repayment t_1000: 81 of p_4 repays debts, but 80 came in\n");
    tamper(state, REPAY(19, 6, 80),
           "debt_repayment t_1000: 80 of p_6 repays debts, but 0 came in\n");
    tamper(state, REPAY(20, 5, 25),
           "debt_repayment t_1000: 25 of p_5 repays debts, but 0 came in\n");
}

static void postgres_keeps_the_records(void **state)
{
    PGconn *connection = fixture_connection(state);
    sql_refused(connection, "delete from deposits", "credits once");
    sql_refused(connection, "delete from chargebacks", "booked once");
    sql_refused(connection, "update withdrawals set status = 'failed' where id = 1", "has ended");
    sql_refused(connection, "update proposals set amount = 26", "make another");
    sql_refused(connection,
                "select end_withdrawal(w, 'failed', null, null) from withdrawals w where id = 1",
                "has ended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_books_pass),
        cmocka_unit_test(a_debt_is_moved),
        cmocka_unit_test(open_items_are_hidden),
        cmocka_unit_test(amounts_are_changed),
        cmocka_unit_test(an_outcome_is_changed),
        cmocka_unit_test(a_chargeback_is_deleted),
        cmocka_unit_test(a_deposit_is_made_up),
        cmocka_unit_test(money_goes_to_another_player),
        cmocka_unit_test(suspense_goes_to_a_player),
        cmocka_unit_test(a_proposal_is_not_what_two_agreed_on),
        cmocka_unit_test(a_deposit_comes_from_fees),
        cmocka_unit_test(a_chargeback_differs_from_its_events),
        cmocka_unit_test(a_debt_is_repaid_out_of_other_money),
        cmocka_unit_test(postgres_keeps_the_records),
    };
    return cmocka_run_group_tests(tests, setup, fixture_teardown);
}
