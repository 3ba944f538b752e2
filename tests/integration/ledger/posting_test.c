/* Money on its way into the books: starts, endings, repeats and races. */
#include "tests/integration/ledger/books.h"

#define WALLETS "select available from wallets where id <= 4 order by id"

#define CREDIT_BOTH(key, first, second)                                                    \
    "select post(array[('play_money', '" key "', null, array[('play_money', null, "        \
    "'wallet', " first ", 1), ('play_money', null, 'wallet', " second ", 1)]::transfer[])" \
    "::posting])"

static void two_stakes_of_500_pay_920_once(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster roster = books_full_lobby(connection, 500, 1, 2);
    sql_expect(connection, WALLETS, "10000, 10000, 10000, 10000");

    struct write start = books_start(connection, &roster);
    for (int sent = 0; sent < 2; sent++) {
        books_commit(connection, start, "");
        sql_expect(connection, WALLETS, "9500, 9500, 10000, 10000");
        sql_expect(connection, "select held, closed from pots", "1000 f");
    }
    for (int sent = 0; sent < 2; sent++) {
        books_commit(connection, books_end(&roster, 2, 0x2), "");
        sql_expect(connection, WALLETS, "9500, 10420, 10000, 10000");
        sql_expect(connection, "select held, closed from pots", "0 t");
    }
    sql_expect(connection, "select sum(change) from entries where kind = 'fees'", "80");
    sql_expect(connection, "select count(*) from engagements", "0");
    PQfinish(connection);
}

static void a_second_ending_or_an_old_owner_pays_nothing(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster roster = books_full_lobby(connection, 500, 1, 2);
    books_commit(connection, books_start(connection, &roster), "");
    sql_run(connection, "update matches set epoch = 2");
    books_commit(connection, books_end(&roster, 2, 0x2), "1 fenced");

    struct write end = books_end(&roster, 2, 0x1);
    end.epoch = 2;
    books_commit(connection, end, "");
    end = books_end(&roster, 3, 0);
    end.epoch = 2;
    books_commit(connection, end, "1 rejected");
    sql_expect(connection, WALLETS, "10420, 9500, 10000, 10000");
    PQfinish(connection);
}

static void a_start_on_an_old_snapshot_moves_nothing(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster roster = books_full_lobby(connection, 500, 1, 2);
    struct write start = books_start(connection, &roster);
    sql_run(connection, CREDIT_BOTH("a", "2", "3"));
    books_commit(connection, start, "1 stale");

    start = books_start(connection, &roster);
    assert_true(books_leave(connection, &roster, 2));
    books_commit(connection, start, "1 stale");
    sql_expect(connection, WALLETS, "10000, 10001, 10001, 10000");
    sql_expect(connection, "select count(*) from pots", "0");
    PQfinish(connection);
}

static void a_leave_after_the_start_changes_nothing(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster roster = books_full_lobby(connection, 500, 1, 2);
    books_commit(connection, books_start(connection, &roster), "");
    assert_false(books_leave(connection, &roster, 2));
    sql_expect(connection, "select status, players from matches", "playing {1,2}");
    sql_expect(connection, "select count(*) from engagements", "2");
    PQfinish(connection);
}

static void one_seat_goes_to_one_player_and_one_player_to_one_seat(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster seen = books_lobby(connection, 500);
    assert_true(books_join(connection, &seen, 1));
    struct roster also_seen = seen;
    assert_true(books_join(connection, &seen, 2));
    assert_false(books_join(connection, &also_seen, 3));

    struct roster other = books_lobby(connection, 500);
    assert_false(books_join(connection, &other, 2));
    sql_expect(connection, "select id, players from matches", "1 {1,2}");
    sql_expect(connection, "select player_id, match_id from engagements order by 1", "1 1, 2 1");
    PQfinish(connection);
}

static void neither_a_refusal_nor_a_lock_fails_the_batch(void **state)
{
    PGconn *connection = books_open(*state);
    struct roster rosters[] = {
        books_full_lobby(connection, 10001, 1, 2),
        books_full_lobby(connection, 500, 3, 4),
        books_full_lobby(connection, 500, 5, 6),
    };
    struct write starts[3];
    for (int i = 0; i < 3; i++) {
        starts[i] = books_start(connection, &rosters[i]);
    }
    PGconn *gate = database_connect(*state);
    sql_run(gate, "begin; select from wallets where id = 6 for no key update");
    sql_run(connection, "set client_min_messages = error");

    books_commit_batch(connection, (struct write *[]){&starts[0], &starts[1], &starts[2]}, 3,
                       "1 rejected, 3 busy");
    sql_expect(connection, WALLETS, "10000, 10000, 9500, 9500");
    sql_expect(connection, "select status from matches order by id", "readying, playing, readying");
    sql_run(gate, "commit");
    books_commit(connection, starts[2], "");
    sql_expect(connection, "select id, held from pots order by id", "2 1000, 3 1000");
    PQfinish(gate);
    PQfinish(connection);
}

/* A deadlock needs one posting to hold the higher wallet while it waits for the lower. */
static void postings_in_opposite_wallet_order_do_not_deadlock(void **state)
{
    PGconn *gate = books_open(*state);
    PGconn *down = database_connect(*state);
    PGconn *up = database_connect(*state);
    /* Puts wallet 1 behind wallet 2 on disk, where a plain scan would come to it second. */
    sql_run(gate, CREDIT_BOTH("a", "1", "3"));
    sql_run(down, "set enable_indexscan = off; set enable_bitmapscan = off");

    sql_run(gate, "begin; select from wallets where id = 1 for no key update");
    sql_send_until_blocked(down, CREDIT_BOTH("down", "2", "1"), gate);
    sql_send_until_blocked(up, CREDIT_BOTH("up", "1", "2"), gate);
    sql_expect(gate, "select id from wallets where id = 2 for no key update skip locked", "2");
    sql_run(gate, "commit");

    sql_finish(down, "");
    sql_finish(up, "");
    sql_expect(gate, WALLETS, "10003, 10002, 10001, 10000");
    PQfinish(up);
    PQfinish(down);
    PQfinish(gate);
}

static void two_first_sign_ins_get_one_wallet_and_one_welcome(void **state)
{
    PGconn *first = books_open(*state);
    PGconn *second = database_connect(*state);
    sql_expect(first, "begin; select id from sandbox_sign_in('Ada', sha256('a'), 1000, 70)", "9");
    sql_send_until_blocked(second, "select id from sandbox_sign_in('ADA', sha256('b'), 1000, 70)",
                           first);
    sql_run(first, "commit");
    sql_finish(second, "9");
    sql_expect(first, "select id, available from wallets where id > 8", "9 70");
    PQfinish(second);
    PQfinish(first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_stakes_of_500_pay_920_once),
        cmocka_unit_test(a_second_ending_or_an_old_owner_pays_nothing),
        cmocka_unit_test(a_start_on_an_old_snapshot_moves_nothing),
        cmocka_unit_test(a_leave_after_the_start_changes_nothing),
        cmocka_unit_test(one_seat_goes_to_one_player_and_one_player_to_one_seat),
        cmocka_unit_test(neither_a_refusal_nor_a_lock_fails_the_batch),
        cmocka_unit_test(postings_in_opposite_wallet_order_do_not_deadlock),
        cmocka_unit_test(two_first_sign_ins_get_one_wallet_and_one_welcome),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
