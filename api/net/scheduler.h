/* Runs small tasks at chosen points of a loop's turn, with three libuv handles for any number.
 *
 * Its clock counts ticks rather than reading the time. A process that stands still, however long,
 * loses one tick, and reads its sockets again before any deadline is judged by that tick. So a
 * deadline is never early, and on a loop that keeps up it is at most two ticks late. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <uv.h>

enum {
    SCHEDULER_TICK_MS = 100,
    SCHEDULER_COSTLY_PER_TURN = 4,
};

/* Set `run` and `owner` and zero the rest. Scheduling a task that already waits moves it. */
struct task {
    void (*run)(void *owner);
    void *owner;
    LIST_ENTRY(task) link;
    uint64_t due_ms;
    bool waiting;
};

LIST_HEAD(task_list, task);

/* Costly tasks wait in lines, so that a flood of one kind holds up no other. */
enum scheduler_line {
    SCHEDULER_HANDSHAKES,
    SCHEDULER_BULKY_INPUT,
    SCHEDULER_LINE_COUNT,
};

struct task_line {
    struct task_list front;   /* oldest first */
    struct task_list arrived; /* newest first, and all newer than those */
};

struct scheduler {
    uv_idle_t idle;
    uv_prepare_t prepare;
    uv_timer_t ticker;
    struct task_list next_turn;
    struct task_list before_poll;
    struct task_list timed;
    struct task_line lines[SCHEDULER_LINE_COUNT];
    uint64_t clock_ms;
    int open_handles;
    void (*on_closed)(void *owner);
    void *owner;
};

void scheduler_init(struct scheduler *scheduler, uv_loop_t *loop);

/* Runs the task once, soon. If it asks again as it runs, every socket is polled first. */
void scheduler_next_turn(struct scheduler *scheduler, struct task *task);

/* Runs the task before the loop next blocks, after that turn's timers and other tasks. */
void scheduler_before_poll(struct scheduler *scheduler, struct task *task);

/* Runs the task in its line's order, at most SCHEDULER_COSTLY_PER_TURN of it between two polls. */
void scheduler_costly(struct scheduler *scheduler, enum scheduler_line line, struct task *task);

void scheduler_after(struct scheduler *scheduler, struct task *task, uint32_t delay_ms);

/* Does nothing unless the task waits. */
void scheduler_cancel(struct task *task);

/* No task may be waiting. Calls after the first do nothing. */
void scheduler_close(struct scheduler *scheduler, void (*on_closed)(void *owner), void *owner);
