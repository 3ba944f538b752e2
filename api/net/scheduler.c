/* A turn of libuv is: timers, idle, prepare, poll, check. An active idle handle keeps the poll
 * from blocking, so it runs whenever a task waits for this turn or the next. That also covers a
 * task which another prepare handle schedules after ours has run. */
#include "api/net/scheduler.h"

#include <assert.h>
#include <time.h>

/* A task may schedule or cancel any other, so only the list's head is ever relied on. */
static void run_all(struct scheduler *scheduler, struct task_list *list)
{
    while (!LIST_EMPTY(list)) {
        struct task *task = LIST_FIRST(list);
        if (task->kind != TASK_AT_ONCE) {
            scheduler_enqueue(scheduler, task);
        } else {
            task_cancel(task);
            task->run(task->owner);
        }
    }
}

static void run_due(struct scheduler *scheduler, struct task_list *list, uint64_t clock_ms)
{
    struct task_list due = LIST_HEAD_INITIALIZER(due);
    struct task *next;
    for (struct task *task = LIST_FIRST(list); task != NULL; task = next) {
        next = LIST_NEXT(task, link);
        if (task->due_ms <= clock_ms) {
            task_move(task, &due);
        }
    }
    run_all(scheduler, &due);
}

uint64_t scheduler_cpu_us(void)
{
    struct timespec cpu;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (uint64_t)cpu.tv_sec * 1000000 + (uint64_t)cpu.tv_nsec / 1000;
}

bool scheduler_is_serving(const struct scheduler *scheduler)
{
    return scheduler->task_began_ns != 0;
}

bool scheduler_is_overdue(const struct scheduler *scheduler)
{
    return scheduler_is_serving(scheduler) &&
           scheduler->spent_ns + (uv_hrtime() - scheduler->task_began_ns) >= SCHEDULER_BUDGET_NS;
}

void scheduler_serve(struct scheduler *scheduler)
{
    assert(!scheduler_is_serving(scheduler));
    struct task *task;
    while (scheduler->spent_ns < SCHEDULER_BUDGET_NS &&
           (task = fair_queue_take(&scheduler->queue)) != NULL) {
        scheduler->task_began_ns = uv_hrtime();
        uint64_t began_cpu_us = scheduler_cpu_us();
        task->run(task->owner);
        uint64_t cpu_us = scheduler_cpu_us() - began_cpu_us;
        if (scheduler->on_cost != NULL) {
            scheduler->on_cost(scheduler->context, *task->client, cpu_us);
        }
        fair_queue_charge(&scheduler->queue, cpu_us * 1000);
        scheduler->spent_ns += uv_hrtime() - scheduler->task_began_ns;
        scheduler->task_began_ns = 0;
    }
}

static void on_idle(uv_idle_t *idle)
{
    struct scheduler *scheduler = idle->data;
    run_due(scheduler, &scheduler->next_turn, UINT64_MAX);
}

static void on_prepare(uv_prepare_t *prepare)
{
    struct scheduler *scheduler = prepare->data;
    scheduler->polled_through_ms = scheduler->poll_began_ms;
    scheduler->poll_began_ms = (int64_t)(uv_hrtime() / 1000000);
    run_all(scheduler, &scheduler->before_poll);
    /* Urgent output has gone first, and so never waits for the queue. Its tasks may leave work
     * for a prepare handle that has run already, so one more turn follows. */
    bool had_queued = !fair_queue_is_empty(&scheduler->queue);
    scheduler->spent_ns = 0;
    fair_queue_begin_turn(&scheduler->queue);
    scheduler_serve(scheduler);
    run_all(scheduler, &scheduler->before_poll);
    if (LIST_EMPTY(&scheduler->next_turn) && !had_queued) {
        uv_idle_stop(&scheduler->idle);
    }
}

/* Judges by the clock as the last tick left it: the sockets have been polled since then. */
static void on_tick(uv_timer_t *ticker)
{
    struct scheduler *scheduler = ticker->data;
    /* Loop time is cached: after a stall in another timer, the next tick would come at once. */
    uv_update_time(ticker->loop);
    uv_timer_again(ticker);

    uint64_t polled_ms = scheduler->clock_ms;
    scheduler->clock_ms += SCHEDULER_TICK_MS;
    run_due(scheduler, &scheduler->timed, polled_ms);
    if (LIST_EMPTY(&scheduler->timed)) {
        uv_timer_stop(ticker);
    }
}

void scheduler_init(struct scheduler *scheduler, uv_loop_t *loop)
{
    *scheduler = (struct scheduler){.open_handles = 3};
    uint64_t salt = 0;
    (void)uv_random(NULL, NULL, &salt, sizeof salt, 0, NULL);
    fair_queue_init(&scheduler->queue, salt);
    uv_idle_init(loop, &scheduler->idle);
    uv_prepare_init(loop, &scheduler->prepare);
    uv_timer_init(loop, &scheduler->ticker);
    scheduler->idle.data = scheduler;
    scheduler->prepare.data = scheduler;
    scheduler->ticker.data = scheduler;
    uv_prepare_start(&scheduler->prepare, on_prepare);
    uv_unref((uv_handle_t *)&scheduler->prepare);
}

void scheduler_next_turn(struct scheduler *scheduler, struct task *task)
{
    task_move(task, &scheduler->next_turn);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_before_poll(struct scheduler *scheduler, struct task *task)
{
    task_move(task, &scheduler->before_poll);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_enqueue(struct scheduler *scheduler, struct task *task)
{
    fair_queue_add(&scheduler->queue, task);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_after(struct scheduler *scheduler, struct task *task, uint32_t delay_ms)
{
    task_move(task, &scheduler->timed);
    task->due_ms = scheduler->clock_ms + delay_ms;
    if (!uv_is_active((uv_handle_t *)&scheduler->ticker)) {
        uv_timer_start(&scheduler->ticker, on_tick, SCHEDULER_TICK_MS, SCHEDULER_TICK_MS);
    }
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct scheduler *scheduler = handle->data;
    if (--scheduler->open_handles == 0) {
        scheduler->on_closed(scheduler->owner);
    }
}

void scheduler_close(struct scheduler *scheduler, void (*on_closed)(void *owner), void *owner)
{
    if (scheduler->on_closed != NULL) {
        return;
    }
    fair_queue_begin_turn(&scheduler->queue);
    const struct task *queued = fair_queue_take(&scheduler->queue);
    assert(LIST_EMPTY(&scheduler->next_turn) && LIST_EMPTY(&scheduler->before_poll) &&
           LIST_EMPTY(&scheduler->timed) && queued == NULL);
    scheduler->on_closed = on_closed;
    scheduler->owner = owner;
    uv_close((uv_handle_t *)&scheduler->idle, on_handle_closed);
    uv_close((uv_handle_t *)&scheduler->prepare, on_handle_closed);
    uv_close((uv_handle_t *)&scheduler->ticker, on_handle_closed);
}
