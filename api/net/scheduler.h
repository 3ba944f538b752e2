/* Runs small tasks at chosen points of a loop's turn, with three libuv handles for any number.
 * Scheduling a task that already waits moves it.
 *
 * Only a TASK_AT_ONCE runs when it is due; any other joins the fair queue. Between two polls that
 * is served for SCHEDULER_BUDGET_NS, and to the end of the task which uses that up.
 *
 * Its clock counts ticks rather than reading the time. A process that stands still, however long,
 * loses one tick, and reads its sockets again before any deadline is judged by that tick. So a
 * deadline is never early, and on a loop that keeps up it is at most two ticks late. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/fair_queue.h"

enum {
    SCHEDULER_TICK_MS = 100,
    SCHEDULER_BUDGET_NS = 4000000,
};

struct scheduler {
    uv_idle_t idle;
    uv_prepare_t prepare;
    uv_timer_t ticker;
    struct task_list next_turn;
    struct task_list before_poll;
    struct task_list timed;
    struct fair_queue queue;
    uint64_t spent_ns;      /* of this turn's budget */
    uint64_t task_began_ns; /* 0 unless a task of the queue runs */
    /* Optional. Hears of the CPU time that each of those took. */
    void (*on_cost)(void *context, uint64_t client, uint64_t cpu_us);
    void *context;
    uint64_t clock_ms;
    /* By uv_hrtime. What the latest poll finds may have come as early as the one before began. */
    int64_t poll_began_ms;
    int64_t polled_through_ms;
    int open_handles;
    void (*on_closed)(void *owner);
    void *owner;
};

void scheduler_init(struct scheduler *scheduler, uv_loop_t *loop);

/* Runs the task once, soon. If it asks again as it runs, every socket is polled first. */
void scheduler_next_turn(struct scheduler *scheduler, struct task *task);

/* Runs the task before the loop next blocks, after that turn's timers and other tasks. */
void scheduler_before_poll(struct scheduler *scheduler, struct task *task);

/* The task, which must not be TASK_AT_ONCE, is due now. */
void scheduler_enqueue(struct scheduler *scheduler, struct task *task);

/* Serves the fair queue with what is left of this turn's budget. Only for libuv's callbacks. */
void scheduler_serve(struct scheduler *scheduler);

/* Whether a task of the fair queue is running, and if so, whether it has used the budget up. */
bool scheduler_is_serving(const struct scheduler *scheduler);
bool scheduler_is_overdue(const struct scheduler *scheduler);

/* The CPU time of the calling thread, which unlike the clock leaves out waiting for a core. */
uint64_t scheduler_cpu_us(void);

void scheduler_after(struct scheduler *scheduler, struct task *task, uint32_t delay_ms);

/* No task may be waiting. Calls after the first do nothing. */
void scheduler_close(struct scheduler *scheduler, void (*on_closed)(void *owner), void *owner);
