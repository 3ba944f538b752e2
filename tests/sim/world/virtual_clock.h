/* Virtual time: tasks run in order of time, and in order of scheduling within a millisecond. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/timer_heap.h"

/* Lives inside its subject. */
struct task {
    struct timer timer;
    void (*run)(void *subject);
    void (*drop)(void *subject); /* if it never runs; may be NULL */
    void *subject;
    STAILQ_ENTRY(task) queue; /* while it waits for a node to read it */
};

/* Starts zeroed. */
struct virtual_clock {
    int64_t now_ms;
    int64_t scheduled;
    struct timer_heap timers;
};

void virtual_clock_free(struct virtual_clock *clock);

/* Schedules or moves the task. A time in the past means now, and NEVER_MS cancels. */
void virtual_clock_schedule(struct virtual_clock *clock, struct task *task, int64_t at_ms);

/* Runs the next task. If none is due by `until_ms`, goes to that time and returns false. */
bool virtual_clock_step(struct virtual_clock *clock, int64_t until_ms);

void task_drop(struct task *task);
