#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/pg/queue.h"

enum {
    ADA = 1,
    BOB,
    CAT,
    MANY = 1000,
};

static void add(struct pg_queue *queue, uint64_t owner, int count)
{
    for (int i = 0; i < count; i++) {
        struct pg_statement *statement = test_calloc(1, sizeof *statement);
        statement->owner = owner;
        pg_queue_add(queue, statement);
    }
}

static struct pg_statement *take(struct pg_queue *queue, uint64_t owner)
{
    struct pg_statement *statement = pg_queue_take(queue);
    assert_non_null(statement);
    assert_int_equal(statement->owner, owner);
    return statement;
}

static void end(struct pg_queue *queue, struct pg_statement *statement, uint64_t cost_us)
{
    pg_queue_ran(queue, statement, cost_us);
    test_free(statement);
}

static void clear(struct pg_queue *queue)
{
    while (queue->length > 0) {
        test_free(pg_queue_drop_oldest(queue));
    }
    assert_null(queue->shares);
}

static void an_owner_leaves_a_connection_to_others_and_they_to_the_node(void **state)
{
    (void)state;
    struct pg_queue queue;
    pg_queue_init(&queue, 3);
    add(&queue, ADA, MANY);
    struct pg_statement *first = take(&queue, ADA);
    assert_null(pg_queue_take(&queue));
    add(&queue, BOB, MANY);
    add(&queue, CAT, 1);
    struct pg_statement *second = take(&queue, BOB);
    assert_null(pg_queue_take(&queue));

    add(&queue, PG_NODE, 2);
    end(&queue, take(&queue, PG_NODE), 0);
    end(&queue, first, 0);
    end(&queue, take(&queue, PG_NODE), 0);
    end(&queue, take(&queue, CAT), 0);
    end(&queue, second, 0);
    clear(&queue);
}

static void owners_get_equal_time_whatever_their_statements_cost(void **state)
{
    (void)state;
    struct pg_queue queue;
    pg_queue_init(&queue, 1);
    add(&queue, ADA, MANY);
    add(&queue, BOB, MANY);
    int counts[CAT] = {0};
    while (counts[BOB] < MANY) {
        struct pg_statement *statement = pg_queue_take(&queue);
        counts[statement->owner]++;
        end(&queue, statement, statement->owner == ADA ? 50000 : 1000);
    }
    assert_in_range(counts[ADA], MANY / 50 - 1, MANY / 25);
    clear(&queue);
}

static void an_owner_never_fills_the_queue(void **state)
{
    (void)state;
    struct pg_queue queue;
    pg_queue_init(&queue, 1);
    while (pg_queue_has_room(&queue, ADA, MANY)) {
        add(&queue, ADA, 1);
    }
    assert_int_equal(queue.length, MANY / 2);
    assert_true(pg_queue_has_room(&queue, BOB, MANY));
    assert_true(pg_queue_has_room(&queue, PG_NODE, MANY));
    clear(&queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_owner_leaves_a_connection_to_others_and_they_to_the_node),
        cmocka_unit_test(owners_get_equal_time_whatever_their_statements_cost),
        cmocka_unit_test(an_owner_never_fills_the_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
