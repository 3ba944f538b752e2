/* What a player reads of the books, through a real pool. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ledger/books/lookup.h"
#include "tests/integration/ledger/books.h"
#include "tests/integration/support/await.h"

struct reader {
    struct database *database;
    uv_loop_t loop;
    struct pg_pool *pool;
    PGresult *rows;
};

static int setup(void **state)
{
    static struct reader reader;
    *state = &reader;
    reader.database = database_open();
    PQfinish(books_open_busy(reader.database));
    assert_int_equal(uv_loop_init(&reader.loop), 0);
    struct pg_pool_options options = {
        .url = database_url(reader.database),
        .name = "test",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = AWAIT_MS,
        .answer_ms = AWAIT_MS,
    };
    reader.pool = pg_pool_open(&reader.loop, &options);
    return 0;
}

static void on_closed(void *context)
{
    PQclear(((struct reader *)context)->rows);
}

static int teardown(void **state)
{
    struct reader *reader = *state;
    pg_pool_close(reader->pool, on_closed, reader);
    uv_run(&reader->loop, UV_RUN_DEFAULT);
    database_close(reader->database);
    return uv_loop_close(&reader->loop);
}

static void on_reply(void *context, const struct pg_reply *reply)
{
    struct reader *reader = context;
    assert_string_equal(reply->message, "");
    reader->rows = PQcopyResult(reply->rows, PG_COPYRES_TUPLES);
}

static struct pg_call call(struct reader *reader)
{
    PQclear(reader->rows);
    reader->rows = NULL;
    return (struct pg_call){reader->pool, on_reply, reader, PG_NODE};
}

static const PGresult *answer(struct reader *reader)
{
    while (reader->rows == NULL) {
        uv_run(&reader->loop, UV_RUN_ONCE);
    }
    return reader->rows;
}

static void expect_wallet(struct reader *reader, int64_t id, int64_t available, int64_t in_play)
{
    wallet_find(call(reader), id);
    struct wallet wallet = wallet_read(answer(reader));
    assert_int_equal(wallet.available, available);
    assert_int_equal(wallet.in_play, in_play);
}

static void only_a_match_under_way_has_money_in_play(void **state)
{
    expect_wallet(*state, 1, 10321, 0);
    expect_wallet(*state, 3, 9750, 250);
    expect_wallet(*state, 5, 10000, 0);
}

/* Reads the whole statement in pages of `most`, as a client would. */
static void expect_statement(struct reader *reader, int64_t id, int most, const char *expected)
{
    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    int64_t before = INT64_MAX;
    for (int count = most; count == most;) {
        wallet_statement(call(reader), id, before, most);
        count = PQntuples(answer(reader));
        assert_in_range(count, 0, most);
        for (int row = 0; row < count; row++) {
            struct wallet_line line = wallet_read_statement(reader->rows, row);
            fprintf(out, "t_%" PRId64 " %s m_%" PRId64 " %+" PRId64 " = %" PRId64 "\n",
                    line.transaction_id, line.kind, line.pot_id, line.change, line.balance);
            assert_int_equal(strlen(line.posted_at), TIMESTAMP_SIZE - 1);
            before = line.transaction_id;
        }
    }
    fclose(out);
    assert_string_equal(text, expected);
}

static void the_running_balance_is_the_same_at_any_page_size(void **state)
{
    for (int most = 1; most <= 5; most++) {
        expect_statement(*state, 1, most,
                         "t_11 stake m_2 -99 = 10321\n"
                         "t_10 payout m_1 +920 = 10420\n"
                         "t_9 stake m_1 -500 = 9500\n"
                         "t_1 play_money m_0 +10000 = 10000\n");
        expect_statement(*state, 4, most,
                         "t_15 stake m_4 -250 = 9750\n"
                         "t_14 refund m_3 +300 = 10000\n"
                         "t_13 stake m_3 -300 = 9700\n"
                         "t_4 play_money m_0 +10000 = 10000\n");
    }
    expect_statement(*state, 99, 5, "");
}

static void expect_pot(struct reader *reader, int64_t id, const char *expected)
{
    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    pot_lines(call(reader), id);
    for (int row = 0; row < PQntuples(answer(reader)); row++) {
        struct pot_line line = pot_read_line(reader->rows, row);
        fprintf(out, "t_%" PRId64 " %s: %s %" PRId64 " > %s %" PRId64 ", %" PRId64 "\n",
                line.transaction_id, line.kind, line.debit_kind, line.debit_id, line.credit_kind,
                line.credit_id, line.amount);
    }
    fclose(out);
    assert_string_equal(text, expected);
}

static void a_pot_lists_its_transfers_in_order(void **state)
{
    expect_pot(*state, 2,
               "t_11 stake: wallet 1 > escrow 2, 99\n"
               "t_11 stake: wallet 2 > escrow 2, 99\n"
               "t_12 payout: escrow 2 > wallet 2, 183\n"
               "t_12 payout: escrow 2 > fees 0, 15\n");
    expect_pot(*state, 5, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_match_under_way_has_money_in_play),
        cmocka_unit_test(the_running_balance_is_the_same_at_any_page_size),
        cmocka_unit_test(a_pot_lists_its_transfers_in_order),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
