/* Each check against a superuser who has switched the triggers off. The ids are in books.h. */
#include <stdio.h>
#include <stdlib.h>

#include "lobby/audit/match_audit.h"
#include "tests/integration/ledger/fixture.h"

/* Makes every balance agree with the postings again, as a careful forger would. */
#define REBALANCE                                                                   \
    ";update wallets set available = (select coalesce(sum(change), 0) from entries" \
    " where kind = 'wallet' and account_id = id);"                                  \
    "update pots set held = (select coalesce(sum(change), 0) from entries"          \
    " where kind = 'escrow' and account_id = id)"

/* Audits inside the open transaction, then undoes it. */
static void expect_findings(PGconn *connection, const char *expected)
{
    char text[2048] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    struct audit audit = {
        .connection = connection, .report = fixture_print_finding, .context = out};
    struct pg_error error = {""};
    bool ran = audit_check(&audit, audit_book_checks(), &error) &&
               audit_check(&audit, audit_match_checks(), &error);
    fclose(out);
    sql_run(connection, "rollback");
    assert_string_equal(ran ? text : error.text, expected);
}

static void tamper(void **state, const char *sql, const char *expected)
{
    PGconn *connection = fixture_connection(state);
    fixture_forge(state, sql);
    expect_findings(connection, expected);
}

static void busy_books_pass(void **state)
{
    tamper(state, "select" REBALANCE, "");
}

static void odd_stakes_and_extreme_fees_pass(void **state)
{
    static const int64_t STAKES[] = {1, 6, 7, 333, INT64_C(1125899906842623)};
    static const int FEES_BPS[] = {0, 1, 800, 9999, 10000};
    PGconn *connection = fixture_connection(state);
    sql_run(connection, "begin; select sandbox_sign_in('rich' || n, sha256(('r' || n)::bytea), 1,"
                        " 7000000000000000) from generate_series(1, 2) n");
    for (unsigned i = 0; i < 25; i++) {
        struct roster roster = books_lobby(connection, STAKES[i % 5]);
        roster.terms.fee_bps = FEES_BPS[i / 5];
        assert_true(books_join(connection, &roster, 9) && books_join(connection, &roster, 10));
        books_commit(connection, books_start(connection, &roster), "");
        books_commit(connection, books_end(&roster, 2, 1 + i % 2), "");
    }
    expect_findings(connection, "");
}

static void partners_split_in_seat_order(void **state)
{
    PGconn *connection = fixture_connection(state);
    struct roster roster = {.id = 99, .terms = {.stake = 99, .fee_bps = 800}, .count = 4};
    for (int seat = 0; seat < roster.count; seat++) {
        roster.seats[seat].id = 4 - seat;
    }
    sql_run(connection,
            "begin; select open_lobbies(array[jsonb_populate_record(m, '{\"id\": 99,"
            " \"version\": 0, \"stake\": 99, \"seat_count\": 4, \"players\": [4, 3, 2, 1]}')])"
            " from matches m where id = 6");
    books_commit(connection, books_start(connection, &roster), "");
    books_commit(connection, books_end(&roster, 2, 0xa), "");
    sql_expect(connection,
               "select credit_id, amount from transfers where debit_id = 99 order by line",
               "3 183, 1 182,  31");
    expect_findings(connection, "");
}

static void wallet_balance(void **state)
{
    tamper(state, "update wallets set available = available + 3 - 2 * id where id in (1, 2)",
           "wallet_balance p_1: the wallet holds 10322, but its postings come to 10321\n"
           "wallet_balance p_2: the wallet holds 9583, but its postings come to 9584\n");
}

static void trial_balance(void **state)
{
    tamper(state, "insert into wallets overriding system value values (99, 5)",
           "trial_balance books: 80000 came in, but the other accounts hold 80005\n"
           "wallet_balance p_99: the wallet holds 5, but its postings come to 0\n");
}

static void escrow_balance(void **state)
{
    tamper(state, "update pots set held = 499 where id = 4",
           "escrow_balance m_4: escrow holds 499, but its postings come to 500\n"
           "pot_state m_4: the pot is open and holds 499, but its stakes come to 500\n"
           "trial_balance books: 80000 came in, but the other accounts hold 79999\n");
}

static void pot_state(void **state)
{
    tamper(state, "update pots set closed = false where id = 1",
           "pot_state m_1: the pot is open, but has 1 settlements\n"
           "match_pot m_1: the match is ended, but its pot is open\n");
    tamper(state,
           "alter table pots drop constraint closed_pot_is_empty;"
           "delete from transfers where transaction_id = 14 and line = 2" REBALANCE,
           "pot_state m_3: the pot is closed, but holds 300\n"
           "activity_totals p_4: the totals before m_4 are 1 matches, 300 staked and 0 net,"
           " but should be 1, 300 and -300\n"
           "match_payouts m_3: p_4 got a refund of 0, but was due 300\n");
}

static void fee(void **state)
{
    tamper(
        state,
        "update transfers set amount = amount + 2 * line - 3 where transaction_id = 12" REBALANCE,
        "fee t_12: the fee of m_2 is 16, but 800 bps of 198 is 15\n"
        "match_payouts m_2: p_2 got a payout of 182, but was due 183\n");
    tamper(state,
           "update transfers set credit_kind = 'fees', credit_id = null"
           " where transaction_id = 14 and line = 2" REBALANCE,
           "fee t_14: the refund of m_3 bears a fee of 300\n"
           "activity_totals p_4: the totals before m_4 are 1 matches, 300 staked and 0 net,"
           " but should be 1, 300 and -300\n"
           "match_payouts m_3: p_4 got a refund of 0, but was due 300\n");
}

static void empty_transaction(void **state)
{
    tamper(state, "delete from transfers where transaction_id = 8" REBALANCE,
           "empty_transaction t_8: the transaction has no transfers\n");
}

static void stray_transfer(void **state)
{
    tamper(state, "delete from transactions where id = 8",
           "stray_transfer t_8: line 1 moves 10000, but the transaction does not exist\n");
}

static void unknown_account(void **state)
{
    tamper(state, "delete from wallets where id = 8",
           "trial_balance books: 80000 came in, but the other accounts hold 70000\n"
           "unknown_account t_8: line 1 names the wallet of p_8, which does not exist\n");
    tamper(state, "delete from pots where id = 3",
           "unknown_account t_13: line 1 names the pot of m_3, which does not exist\n"
           "unknown_account t_13: line 2 names the pot of m_3, which does not exist\n"
           "unknown_account t_14: line 1 names the pot of m_3, which does not exist\n"
           "unknown_account t_14: line 2 names the pot of m_3, which does not exist\n"
           "match_pot m_3: the match is ended with a stake of 300, but has no pot\n");
}

static void transfer_route(void **state)
{
    tamper(state, "insert into transfers values (8, 7, 8, 5, 'wallet', 'wallet', 2)" REBALANCE,
           "transfer_route t_8: line 2 moves 5 from wallet 7 to wallet 8, "
           "which a play_money transaction may not\n");
    tamper(state,
           "update transfers set debit_id = 3 - debit_id, amount = 15 where credit_kind = 'fees';"
           "insert into transfers values (10, 1, null, 65, 'escrow', 'fees', 3)",
           "transfer_route t_10: line 2 moves 15 from escrow 2 to fees, "
           "which a payout transaction of m_1 may not\n"
           "transfer_route t_12: line 2 moves 15 from escrow 1 to fees, "
           "which a payout transaction of m_2 may not\n");
}

static void play_money(void **state)
{
    tamper(state,
           "update installation set sandbox = false;"
           "update transfers set transaction_id = 1, line = credit_id where transaction_id <= 8;"
           "delete from transactions where id between 2 and 8",
           "play_money t_1: play money was issued, but the database is not a sandbox\n");
}

static void match_pot(void **state)
{
    tamper(state, "update pots set fee_bps = 900 where id = 4",
           "match_pot m_4: the match has a fee of 800 bps, but its pot has 900\n");
    tamper(state, "insert into pots values (6, 800)",
           "pot_state m_6: the pot has 0 stake transactions\n"
           "match_pot m_6: the match is readying with a stake of 100, but has a pot\n");
    tamper(state,
           "update matches set status = 'ended' where id = 4;"
           "delete from engagements where match_id = 4;"
           "update match_events set kind = 'ended' where match_id = 4 and seq = 2",
           "match_payouts m_4: p_3 got a refund of 0, but was due 250\n"
           "match_payouts m_4: p_4 got a refund of 0, but was due 250\n"
           "match_pot m_4: the match is ended, but its pot is open\n");
}

static void match_void(void **state)
{
    tamper(state,
           "update match_events set reason = 'operator' where match_id = 1 and kind = 'ended'",
           "match_void m_1: it was voided by hand, but no order from two members is on record\n");
}

static void match_void_by_no_restore(void **state)
{
    tamper(state,
           "update match_events set reason = 'operator' where match_id = 1 and kind = 'ended';"
           "insert into restores (at) values (now() - interval '1 day');"
           "insert into interventions (kind, match_id, reason, began_at)"
           " values ('void', 1, 'Restored', now())",
           "match_void m_1: it was voided by hand, but no order from two members is on record\n");
}

static void stray_pot(void **state)
{
    tamper(state, "insert into pots values (99, 800)",
           "pot_state m_99: the pot has 0 stake transactions\n"
           "stray_pot m_99: there is a pot, but no match\n");
}

static void match_stakes(void **state)
{
    tamper(state,
           "update transfers set debit_id = 8 where transaction_id = 15 and line = 2" REBALANCE,
           "match_stakes m_4: p_4 staked 0, but should have staked 250\n"
           "match_stakes m_4: p_8 staked 250, but should have staked 0\n");
}

static void match_payouts(void **state)
{
    tamper(state, "update transfers set credit_id = 2 where amount = 920" REBALANCE,
           "activity_totals p_1: the totals before m_2 are 1 matches, 500 staked and 420 net,"
           " but should be 1, 500 and -500\n"
           "activity_totals p_2: the totals before m_2 are 1 matches, 500 staked and -500 net,"
           " but should be 1, 500 and 420\n"
           "match_payouts m_1: p_1 got a payout of 0, but was due 920\n"
           "match_payouts m_1: p_2 got a payout of 920, but was due 0\n");
    tamper(state, "update match_events set winners = '{2}' where match_id = 1",
           "match_payouts m_1: p_1 got a payout of 920, but was due 0\n"
           "match_payouts m_1: an empty seat got a payout of 0, but was due 920\n");
    tamper(state, "update match_events set outcome = 'void' where match_id = 2",
           "match_payouts m_2: p_1 got a refund of 0, but was due 99\n"
           "match_payouts m_2: p_2 got a payout of 183, but was due 0\n"
           "match_payouts m_2: p_2 got a refund of 0, but was due 99\n");
}

static void match_events(void **state)
{
    tamper(state, "update match_events set seq = 3 where match_id = 4 and seq = 2",
           "match_events m_4: the events run to seq 3, but there are 2\n");
    tamper(state, "delete from match_events where match_id = 4",
           "match_events m_4: the match is playing, but its events do not begin with one start\n");
    tamper(state, "delete from match_events where match_id = 5 and seq = 2",
           "match_events m_5: the match is ended, but its events do not finish with the ending\n");
    tamper(state,
           "update matches set status = 'playing' where id = 5;"
           "update matches set status = 'closed', players = '{}' where id = 6;"
           "update engagements set match_id = 5 where match_id = 6",
           "match_events m_5: the match is playing, but has an ended event\n");
    tamper(state, "insert into match_events values (6, now(), 1, 1, 'started')",
           "match_events m_6: the match is readying, but has events\n");
    tamper(state, "delete from matches where id = 5",
           "match_events m_5: there are events, but no match\n");
}

static void engagements(void **state)
{
    tamper(state, "update engagements set match_id = 1 where player_id = 7",
           "engagements p_7: the account is engaged in m_1, but holds no live seat there\n"
           "engagements p_7: the account holds a seat in m_7, but is not engaged there\n");
    tamper(state,
           "update matches set players = '{5,5}' where id = 6;"
           "delete from engagements where player_id = 6",
           "engagements p_5: the account holds more than one seat in m_6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(busy_books_pass),
        cmocka_unit_test(odd_stakes_and_extreme_fees_pass),
        cmocka_unit_test(partners_split_in_seat_order),
        cmocka_unit_test(wallet_balance),
        cmocka_unit_test(trial_balance),
        cmocka_unit_test(escrow_balance),
        cmocka_unit_test(pot_state),
        cmocka_unit_test(fee),
        cmocka_unit_test(empty_transaction),
        cmocka_unit_test(stray_transfer),
        cmocka_unit_test(unknown_account),
        cmocka_unit_test(transfer_route),
        cmocka_unit_test(play_money),
        cmocka_unit_test(match_pot),
        cmocka_unit_test(match_void),
        cmocka_unit_test(match_void_by_no_restore),
        cmocka_unit_test(stray_pot),
        cmocka_unit_test(match_stakes),
        cmocka_unit_test(match_payouts),
        cmocka_unit_test(match_events),
        cmocka_unit_test(engagements),
    };
    return cmocka_run_group_tests(tests, fixture_setup_busy, fixture_teardown);
}
