/* Several clients' items in one statement. */
#include "tests/integration/pg/rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "ledger/pg/batch.h"

/* Each number's reciprocal and the size of its batch. It declines a batch that holds a 7. */
static const char SQL[] = "SELECT 1 / item::numeric, json_array_length($1), null "
                          "FROM json_array_elements_text($1) item "
                          "WHERE json_array_length($1) = 1 OR NOT $1::jsonb @> '7'";

struct item {
    uint64_t client;
    const char *json;
    const char *expected; /* "reciprocal in batch size", or the SQLSTATE */
    struct rig *rig;
};

static void on_reply(void *context, const struct pg_reply *reply)
{
    struct item *item = context;
    char text[RIG_TEXT_SIZE];
    if (reply->status == PG_OK) {
        assert_int_equal(PQntuples(reply->rows), 1);
        assert_null(pg_text(reply->rows, 0, 2));
        snprintf(text, sizeof text, "%g in %s", strtod(pg_text(reply->rows, 0, 0), NULL),
                 pg_text(reply->rows, 0, 1));
    }
    assert_string_equal(reply->status == PG_OK ? text : reply->sqlstate, item->expected);
    item->rig->replies++;
}

/* The first goes at once, and the others come during its window. */
static void run(struct rig *rig, int64_t window_ms, struct item *items, int count)
{
    struct pg_batch batch;
    rig_open(rig);
    pg_batch_init(&batch, &rig->loop, SQL, window_ms);
    for (int i = 0; i < count; i++) {
        items[i].rig = rig;
        pg_batch_send(&batch, (struct pg_call){rig->pool, on_reply, &items[i], items[i].client},
                      items[i].json);
    }
    assert_int_equal(rig->replies, 0);
    rig_wait(rig, &rig->replies, count);
    pg_batch_close(&batch);
    rig_close(rig);
}

static void items_gather_while_a_batch_is_unanswered(void **state)
{
    struct rig *rig = *state;
    struct item items[] = {
        {1, "1", "1 in 1", rig}, {2, "1", "1 in 2", rig}, {3, "1", "1 in 2", rig},
        {4, "1", "1 in 3", rig}, {5, "1", "1 in 3", rig}, {6, "1", "1 in 3", rig},
    };
    struct pg_batch batch;
    struct rig_reply blocked;
    rig_sql(rig, "SELECT pg_advisory_lock(1)");
    rig_open(rig);
    rig_send(rig, &blocked, "SELECT pg_advisory_lock(1)", NULL, 0);
    pg_batch_init(&batch, &rig->loop, SQL, 1);
    for (int i = 0; i < 6; i++) {
        pg_batch_send(&batch, (struct pg_call){rig->pool, on_reply, &items[i], items[i].client},
                      items[i].json);
        while (i >= 2 && uv_is_active((uv_handle_t *)&batch.window)) {
            uv_run(&rig->loop, UV_RUN_ONCE);
        }
    }
    rig_sql(rig, "SELECT pg_advisory_unlock(1)");
    rig_wait(rig, &rig->replies, 7);
    pg_batch_close(&batch);
    rig_close(rig);
}

static void each_gets_its_own_row(void **state)
{
    struct item items[] = {
        {1, "1", "1 in 1", NULL},    {1, "2", "0.5 in 3", NULL}, {2, "4", "0.25 in 3", NULL},
        {2, "5", "0.2 in 1", NULL}, /* a client has one place in a batch */
        {3, "10", "0.1 in 3", NULL},
    };
    run(*state, 1, items, 5);
}

static void a_rejected_item_fails_no_other(void **state)
{
    struct item items[] = {
        {1, "1", "1 in 1", NULL}, {2, "0", "22012", NULL}, {3, "2", "0.5 in 1", NULL}};
    run(*state, 1, items, 3);
}

static void a_declined_batch_goes_one_by_one(void **state)
{
    struct item items[] = {
        {1, "1", "1 in 1", NULL}, {2, "7", "0.142857 in 1", NULL}, {3, "2", "0.5 in 1", NULL}};
    run(*state, 1, items, 3);
}

static void a_full_batch_does_not_wait(void **state)
{
    struct item items[1 + PG_BATCH_MAX];
    for (int i = 0; i <= PG_BATCH_MAX; i++) {
        items[i] = (struct item){(uint64_t)i + 1, "1", i == 0 ? "1 in 1" : "1 in 64", NULL};
    }
    run(*state, INT64_C(10) * RIG_PATIENCE_MS, items, 1 + PG_BATCH_MAX);
}

static void without_a_window_none_waits(void **state)
{
    struct item items[] = {
        {1, "1", "1 in 1", NULL}, {2, "1", "1 in 1", NULL}, {3, "1", "1 in 1", NULL}};
    run(*state, 0, items, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(items_gather_while_a_batch_is_unanswered),
        RIG_TEST(each_gets_its_own_row),
        RIG_TEST(a_rejected_item_fails_no_other),
        RIG_TEST(a_declined_batch_goes_one_by_one),
        RIG_TEST(a_full_batch_does_not_wait),
        RIG_TEST(without_a_window_none_waits),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
