/* A turn of libuv is: timers, idle, prepare, poll, check. An active idle handle keeps the poll
 * from blocking, so it runs whenever a task waits for this turn or the next. That also covers a
 * task which another prepare handle schedules after ours has run. */
#include "api/net/scheduler.h"

#include <assert.h>

void scheduler_cancel(struct task *task)
{
    if (task->waiting) {
        LIST_REMOVE(task, link);
        task->waiting = false;
    }
}

static void move(struct task *task, struct task_list *list)
{
    scheduler_cancel(task);
    LIST_INSERT_HEAD(list, task, link);
    task->waiting = true;
}

/* A task may schedule or cancel any other, so only the list's head is ever relied on. */
static void run_all(struct task_list *list)
{
    while (!LIST_EMPTY(list)) {
        struct task *task = LIST_FIRST(list);
        scheduler_cancel(task);
        task->run(task->owner);
    }
}

static void run_due(struct task_list *list, uint64_t clock_ms)
{
    struct task_list due = LIST_HEAD_INITIALIZER(due);
    struct task *next;
    for (struct task *task = LIST_FIRST(list); task != NULL; task = next) {
        next = LIST_NEXT(task, link);
        if (task->due_ms <= clock_ms) {
            move(task, &due);
        }
    }
    run_all(&due);
}

static bool is_empty(const struct task_line *line)
{
    return LIST_EMPTY(&line->front) && LIST_EMPTY(&line->arrived);
}

static bool has_costly(const struct scheduler *scheduler)
{
    for (int line = 0; line < SCHEDULER_LINE_COUNT; line++) {
        if (!is_empty(&scheduler->lines[line])) {
            return true;
        }
    }
    return false;
}

static void run_costly(struct task_line *line)
{
    for (int i = 0; i < SCHEDULER_COSTLY_PER_TURN && !is_empty(line); i++) {
        if (LIST_EMPTY(&line->front)) {
            while (!LIST_EMPTY(&line->arrived)) {
                move(LIST_FIRST(&line->arrived), &line->front);
            }
        }
        struct task *task = LIST_FIRST(&line->front);
        scheduler_cancel(task);
        task->run(task->owner);
    }
}

static void on_idle(uv_idle_t *idle)
{
    struct scheduler *scheduler = idle->data;
    run_due(&scheduler->next_turn, UINT64_MAX);
}

static void on_prepare(uv_prepare_t *prepare)
{
    struct scheduler *scheduler = prepare->data;
    run_all(&scheduler->before_poll);
    /* Output that was ready has gone first, and so never waits for these.
     * They may leave work for a prepare handle that has run already, so one more turn follows. */
    bool had_costly = has_costly(scheduler);
    for (int line = 0; line < SCHEDULER_LINE_COUNT; line++) {
        run_costly(&scheduler->lines[line]);
    }
    run_all(&scheduler->before_poll);
    if (LIST_EMPTY(&scheduler->next_turn) && !had_costly) {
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
    run_due(&scheduler->timed, polled_ms);
    if (LIST_EMPTY(&scheduler->timed)) {
        uv_timer_stop(ticker);
    }
}

void scheduler_init(struct scheduler *scheduler, uv_loop_t *loop)
{
    *scheduler = (struct scheduler){.open_handles = 3};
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
    move(task, &scheduler->next_turn);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_before_poll(struct scheduler *scheduler, struct task *task)
{
    move(task, &scheduler->before_poll);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_costly(struct scheduler *scheduler, enum scheduler_line line, struct task *task)
{
    move(task, &scheduler->lines[line].arrived);
    uv_idle_start(&scheduler->idle, on_idle);
}

void scheduler_after(struct scheduler *scheduler, struct task *task, uint32_t delay_ms)
{
    move(task, &scheduler->timed);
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
    assert(LIST_EMPTY(&scheduler->next_turn) && LIST_EMPTY(&scheduler->before_poll) &&
           LIST_EMPTY(&scheduler->timed) && !has_costly(scheduler));
    scheduler->on_closed = on_closed;
    scheduler->owner = owner;
    uv_close((uv_handle_t *)&scheduler->idle, on_handle_closed);
    uv_close((uv_handle_t *)&scheduler->prepare, on_handle_closed);
    uv_close((uv_handle_t *)&scheduler->ticker, on_handle_closed);
}
