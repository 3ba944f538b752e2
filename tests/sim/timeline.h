/* Virtual time: tasks run in order of time, and in order of booking within a millisecond. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/timer_heap.h"

/* Lives inside its subject. */
struct task {
    struct timer appointment;
    void (*run)(void *subject);
    void (*drop)(void *subject); /* if it never runs; may be NULL */
    void *subject;
    STAILQ_ENTRY(task) queue; /* while it waits for a node to read it */
};

/* Starts zeroed. */
struct timeline {
    int64_t now_ms;
    int64_t bookings;
    struct timer_heap agenda;
};

void timeline_free(struct timeline *timeline);

/* Books or moves the task. A time in the past means now, and NEVER_MS cancels. */
void timeline_book(struct timeline *timeline, struct task *task, int64_t at_ms);

/* Runs the next task. If none is due by `until_ms`, goes to that time and returns false. */
bool timeline_step(struct timeline *timeline, int64_t until_ms);

void task_drop(struct task *task);
