/* A small piece of work for the scheduler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

/* Where a task that is due waits for its share of the loop. A flood in one line holds up no other.
 */
enum task_line {
    TASK_AT_ONCE,     /* in none */
    TASK_PROTECTED,   /* what is not urgent on a protected socket */
    TASK_OPENING,     /* a connection's first request, and a socket's first frames */
    TASK_ESTABLISHED, /* the rest of them */
    TASK_HANDSHAKE,
    TASK_BULKY,
    TASK_LINE_COUNT,
};

/* Set `run` and `owner`, for a line also the next two, and zero the rest. */
struct task {
    void (*run)(void *owner);
    void *owner;
    enum task_line line;
    const uint64_t
        *client; /* whose work it is; read again after the run, so it must outlast that */

    LIST_ENTRY(task) link;
    uint64_t due_ms;
    bool waiting;
};

LIST_HEAD(task_list, task);

/* Does nothing unless the task waits. */
static inline void task_cancel(struct task *task)
{
    if (task->waiting) {
        LIST_REMOVE(task, link);
        task->waiting = false;
    }
}

static inline void task_move(struct task *task, struct task_list *list)
{
    task_cancel(task);
    LIST_INSERT_HEAD(list, task, link);
    task->waiting = true;
}
