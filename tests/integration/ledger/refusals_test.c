/* What PostgreSQL itself refuses, whatever the program above it does. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/integration/ledger/fixture.h"

#define POST(kind, key, pot, transfers)                                   \
    "select post(array[('" kind "', '" key "', " pot ", array[" transfers \
    "]::transfer[])::posting])"

#define EVERYTHING                                                                             \
    "select hashtext(concat(array(select w from wallets w order by 1),"                        \
    " array(select p from pots p order by 1), array(select t from transactions t order by 1)," \
    " array(select x from transfers x order by 1), array(select m from matches m order by 1)," \
    " array(select e from match_events e order by 1),"                                         \
    " array(select e from engagements e order by 1)))"

static void refused(void **state, const char *sql, const char *words)
{
    PGconn *connection = fixture_connection(state);
    int64_t before = sql_number(connection, EVERYTHING);
    sql_refused(connection, sql, words);
    assert_int_equal(sql_number(connection, EVERYTHING), before);
}

static void postings_are_append_only(void **state)
{
    const char *why = "post a correction instead";
    refused(state, "update transfers set amount = 921 where amount = 920", why);
    refused(state, "delete from transfers where transaction_id = 10", why);
    refused(state, "truncate transfers", why);
    refused(state, "update transactions set kind = 'refund' where id = 10", why);
    refused(state, "delete from transactions where id = 10", why);
    refused(state, "truncate transactions cascade", why);
    refused(state,
            "insert into transactions values (1, 'play_money', 'other') "
            "on conflict (id) do update set key = 'other'",
            why);
}

static void events_are_append_only(void **state)
{
    const char *why = "events are part of the books";
    refused(state, "update match_events set winners = '{1}' where match_id = 1", why);
    refused(state, "delete from match_events where match_id = 1", why);
    refused(state, "truncate match_events", why);
    refused(state, "delete from matches where id = 8", "matches are part of the books");
    refused(state, "truncate matches cascade", "matches are part of the books");
}

static void a_transfer_comes_only_with_its_transaction(void **state)
{
    const char *why = "together with its transaction";
    refused(state, "insert into transfers values (1, null, 1, 5, 'play_money', 'wallet', 2)", why);
    refused(state, "insert into transfers values (99, null, 1, 5, 'play_money', 'wallet', 1)", why);
}

static void only_a_posting_changes_a_balance(void **state)
{
    const char *why = "only a posting changes a balance";
    refused(state, "update wallets set available = available + 1 where id = 1", why);
    refused(state, "insert into wallets (available) values (1)", why);
    refused(state, "delete from wallets where id = 8", why);
    refused(state, "truncate wallets cascade", why);
    refused(state, "update pots set held = 0 where id = 4", why);
    refused(state, "update pots set closed = false where id = 1", why);
    refused(state, "update pots set fee_bps = 0 where id = 4", why);
    refused(state, "insert into pots values (99, 800, 1)", why);
    refused(state, "delete from pots where id = 4", why);
}

static void a_transfer_is_positive_and_between_real_accounts(void **state)
{
    refused(state, POST("play_money", "k", "null", "('play_money', null, 'wallet', 1, 0)"),
            "transfers_amount_check");
    refused(state, POST("play_money", "k", "null", "('play_money', null, 'wallet', 1, -1)"),
            "domain amount");
    refused(state, POST("play_money", "k", "null", "('play_money', null, 'wallet', 99, 1)"),
            "does not exist");
    refused(state, POST("play_money", "k", "null", "('play_money', null, 'wallet', null, 1)"),
            "check constraint");
    refused(state, POST("play_money", "welcome:1", "null", "('play_money', null, 'wallet', 1, 1)"),
            "transactions_key_key");
}

static void no_balance_goes_below_zero(void **state)
{
    refused(state,
            "insert into pots values (99, 800);" POST("stake", "open:99", "99",
                                                      "('wallet', 8, 'escrow', 99, 10001)"),
            "domain amount");
    refused(state, POST("payout", "close:4", "4", "('escrow', 4, 'wallet', 3, 501)"),
            "domain amount");
}

static void no_balance_wraps(void **state)
{
    PGconn *connection = fixture_connection(state);
    sql_run(connection, "begin;" POST("play_money", "k", "null",
                                      "('play_money', null, 'wallet', 8, 9007199254730991)"));
    sql_expect(connection, "select available from wallets where id = 8", "9007199254740991");
    sql_run(connection, "rollback");

    refused(state,
            POST("play_money", "k", "null", "('play_money', null, 'wallet', 8, 9007199254730992)"),
            "domain amount");
    refused(
        state,
        POST("play_money", "k", "null", "('play_money', null, 'wallet', 8, 9223372036854775807)"),
        "domain amount");
    /* 2,048 times the largest amount is just short of 2^64, so a wrapped sum would be small. */
    refused(state,
            "select post(array[('play_money', 'k', null, array_fill(('play_money', null, 'wallet',"
            " 8, 9007199254740991)::transfer, '{2048}'))::posting])",
            "out of range");
}

static void a_match_ends_once(void **state)
{
    refused(state,
            "insert into match_events (match_id, seq, epoch, kind) values (1, 3, 1, 'ended')",
            "one_ending_per_match");
    refused(state,
            "insert into match_events (match_id, seq, epoch, kind) values (4, 2, 2, 'moved')",
            "match_events_pkey");
    refused(state, "update matches set status = 'playing' where id = 1", "the match is over");
    refused(state, "update matches set status = 'open', players = '{8}' where id = 8",
            "the match is over");
}

static void a_pot_has_a_payout_or_a_refund_but_not_both(void **state)
{
    refused(state, POST("refund", "close:1", "1", "('escrow', 1, 'wallet', 2, 500)"),
            "transactions_key_key");
    refused(state, POST("payout", "close:3", "3", "('escrow', 3, 'wallet', 3, 552)"),
            "transactions_key_key");
    refused(state, POST("refund", "again:1", "1", "('escrow', 1, 'wallet', 2, 500)"),
            "pot_opens_and_closes_once");
    refused(state, POST("refund", "again:1", "null", "('escrow', 4, 'wallet', 2, 500)"),
            "pot_goes_with_kind");
    refused(state, POST("stake", "open:4", "4", "('wallet', 8, 'escrow', 4, 250)"),
            "transactions_key_key");
}

static void a_closed_pot_is_empty(void **state)
{
    refused(state, POST("payout", "close:4", "4", "('escrow', 4, 'wallet', 3, 460)"),
            "closed_pot_is_empty");
    refused(state, POST("play_money", "k", "null", "('play_money', null, 'escrow', 1, 1)"),
            "closed_pot_is_empty");
}

static void an_account_has_one_engagement(void **state)
{
    refused(state, "insert into engagements values (3, 7)", "engagements_pkey");
    refused(state, "insert into engagements values (7, 7)", "engagements_pkey");
}

static void a_lobby_is_never_overfull(void **state)
{
    refused(state, "update matches set players = '{5,6,8}' where id = 6", "seats_fit_status");
    refused(state, "update matches set players = '{7,8}' where id = 7", "seats_fit_status");
    refused(state, "update matches set status = 'playing' where id = 7", "seats_fit_status");
}

static void a_start_is_final(void **state)
{
    refused(state, "update matches set players = '{4,3}' where id = 4", "the match has started");
    refused(state, "update matches set status = 'readying' where id = 4", "the match has started");
}

static void terms_never_change(void **state)
{
    static const char *const CHANGES[] = {
        "id = 99",       "code = 'X'",         "created_at = now()",
        "stake = 1",     "mode = 'x'",         "format = 'x'",
        "clock = 'x'",   "seat_count = 4",     "rules_version = 2",
        "fee_bps = 0",   "turn_ms = 1",        "reconnect_ms = 1",
        "ready_ms = 1",  "rtt_max_ms = 1",     "silence_ms = 1",
        "return_ms = 1", "outage_void_ms = 1",
    };
    for (size_t i = 0; i < sizeof CHANGES / sizeof CHANGES[0]; i++) {
        char sql[80];
        snprintf(sql, sizeof sql, "update matches set %s where id = 7", CHANGES[i]);
        refused(state, sql, "the terms of a match never change");
    }
}

static void the_currency_never_changes(void **state)
{
    refused(state, "update installation set sandbox = false", "fixed at first start");
    refused(state, "delete from installation", "fixed at first start");
    refused(state, "insert into installation values (false, 'EUR', false)", "only_row");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(postings_are_append_only),
        cmocka_unit_test(events_are_append_only),
        cmocka_unit_test(a_transfer_comes_only_with_its_transaction),
        cmocka_unit_test(only_a_posting_changes_a_balance),
        cmocka_unit_test(a_transfer_is_positive_and_between_real_accounts),
        cmocka_unit_test(no_balance_goes_below_zero),
        cmocka_unit_test(no_balance_wraps),
        cmocka_unit_test(a_match_ends_once),
        cmocka_unit_test(a_pot_has_a_payout_or_a_refund_but_not_both),
        cmocka_unit_test(a_closed_pot_is_empty),
        cmocka_unit_test(an_account_has_one_engagement),
        cmocka_unit_test(a_lobby_is_never_overfull),
        cmocka_unit_test(a_start_is_final),
        cmocka_unit_test(terms_never_change),
        cmocka_unit_test(the_currency_never_changes),
    };
    return cmocka_run_group_tests(tests, fixture_setup_busy, fixture_teardown);
}
