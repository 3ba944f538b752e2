#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/net/fair_queue.h"

enum {
    TASKS = 1000
};

static const uint64_t CLIENTS[] = {0, 1};

static void add(struct fair_queue *queue, struct task *task, enum task_kind kind,
                const uint64_t *client)
{
    *task = (struct task){.kind = kind, .client = client};
    fair_queue_add(queue, task);
}

static struct task *run(struct fair_queue *queue, uint64_t cost_ns)
{
    struct task *task = fair_queue_take(queue);
    if (task != NULL) {
        fair_queue_charge(queue, cost_ns);
    }
    return task;
}

static int run_turn(struct fair_queue *queue)
{
    int count = 0;
    fair_queue_begin_turn(queue);
    while (run(queue, 1) != NULL) {
        count++;
    }
    return count;
}

static void one_clients_tasks_go_in_order_unless_cancelled(void **state)
{
    (void)state;
    struct fair_queue queue;
    fair_queue_init(&queue, 7);
    struct task tasks[4];
    for (int i = 0; i < 3; i++) {
        add(&queue, &tasks[i], TASK_ESTABLISHED, &CLIENTS[0]);
    }
    assert_ptr_equal(run(&queue, UINT64_MAX), &tasks[0]);
    add(&queue, &tasks[3], TASK_ESTABLISHED, &CLIENTS[0]);
    task_cancel(&tasks[1]);
    assert_ptr_equal(run(&queue, 1), &tasks[2]);
    assert_ptr_equal(run(&queue, 1), &tasks[3]);
    assert_null(run(&queue, 1));
    assert_true(fair_queue_is_empty(&queue));
}

static void clients_get_equal_time_whatever_their_tasks_cost(void **state)
{
    (void)state;
    struct fair_queue queue;
    fair_queue_init(&queue, 7);
    static struct task tasks[2 * TASKS];
    for (int i = 0; i < 2 * TASKS; i++) {
        add(&queue, &tasks[i], TASK_ESTABLISHED, &CLIENTS[i / TASKS]);
    }
    int counts[2] = {0};
    while (counts[1] < TASKS) {
        uint64_t client = *fair_queue_take(&queue)->client;
        fair_queue_charge(&queue, client == 0 ? 10 * FAIR_QUANTUM_NS : FAIR_QUANTUM_NS / 10);
        counts[client]++;
    }
    assert_int_equal(counts[0], TASKS / 100);
    assert_int_equal(run_turn(&queue), TASKS - counts[0]);
}

static void a_newcomer_waits_behind_no_crowd_of_another_kind(void **state)
{
    (void)state;
    struct fair_queue queue;
    fair_queue_init(&queue, 7);
    static struct task crowd[TASKS], newcomers[TASKS];
    static uint64_t clients[TASKS];
    for (int i = 0; i < TASKS; i++) {
        clients[i] = (uint64_t)i;
        add(&queue, &crowd[i], TASK_ESTABLISHED, &clients[i]);
    }
    for (int i = 0; i < TASKS / 2; i++) {
        run(&queue, FAIR_QUANTUM_NS);
    }
    /* Nor has its kind saved up the time in which it was empty. */
    for (int i = 0; i < TASKS; i++) {
        add(&queue, &newcomers[i], TASK_OPENING, &clients[0]);
    }
    for (int i = 0; i < 100; i++) {
        assert_ptr_equal(run(&queue, FAIR_QUANTUM_NS), &newcomers[i]);
        assert_int_equal(run(&queue, FAIR_QUANTUM_NS)->kind, TASK_ESTABLISHED);
    }
    run_turn(&queue);
}

static void a_turn_takes_few_costly_tasks(void **state)
{
    (void)state;
    struct fair_queue queue;
    fair_queue_init(&queue, 7);
    struct task tasks[2 * FAIR_COSTLY_PER_TURN + 2];
    for (size_t i = 0; i < sizeof tasks / sizeof tasks[0]; i++) {
        add(&queue, &tasks[i], i % 2 == 0 ? TASK_HANDSHAKE : TASK_BULKY, &CLIENTS[0]);
    }
    assert_int_equal(run_turn(&queue), 2 * FAIR_COSTLY_PER_TURN);
    assert_int_equal(run_turn(&queue), 2);
    assert_true(fair_queue_is_empty(&queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clients_tasks_go_in_order_unless_cancelled),
        cmocka_unit_test(clients_get_equal_time_whatever_their_tasks_cost),
        cmocka_unit_test(a_newcomer_waits_behind_no_crowd_of_another_kind),
        cmocka_unit_test(a_turn_takes_few_costly_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
