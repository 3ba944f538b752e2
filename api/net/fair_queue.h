/* Small pieces of work for the scheduler, and the queue that shares the loop among them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

/* Each kind of task has its own share of the loop, so a flood of one holds up no other. */
enum task_kind {
    TASK_AT_ONCE,     /* skips the fair queue */
    TASK_PROTECTED,   /* what is not urgent on a protected socket */
    TASK_OPENING,     /* a connection's first request, and a socket's first frames */
    TASK_ESTABLISHED, /* the rest of them */
    TASK_HANDSHAKE,
    TASK_BULKY,
    TASK_KIND_COUNT,
};

/* Set `run` and `owner`, for the fair queue also the next two, and zero the rest. */
struct task {
    void (*run)(void *owner);
    void *owner;
    enum task_kind kind;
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

/* Chooses the next of the tasks that wait. Pure.
 *
 * Each kind of task that waits gets equal time. So do the clients within a kind, by deficit round
 * robin, however many tasks each has and whatever those cost. One client's tasks of a kind go in
 * order. */

enum {
    FAIR_QUANTUM_NS = 100000,
    /* Of handshake steps, and again of bulky input. */
    FAIR_COSTLY_PER_TURN = 4,
};

struct fair_share;

struct fair_kind {
    struct fair_share *shares;
    TAILQ_HEAD(, fair_share) ring;
    uint64_t used_ns;
    int taken; /* in this turn */
};

struct fair_queue {
    struct fair_kind kinds[TASK_KIND_COUNT];
    uint64_t salt;
    /* Of the task that was taken last. */
    struct fair_kind *kind;
    struct fair_share *share;
};

/* `salt` is random, so that clients cannot choose numbers that collide. */
void fair_queue_init(struct fair_queue *queue, uint64_t salt);

/* task_cancel takes it out again. */
void fair_queue_add(struct fair_queue *queue, struct task *task);

/* NULL if no task may run in this turn. Otherwise run it, and then say how long that took. */
struct task *fair_queue_take(struct fair_queue *queue);
void fair_queue_charge(struct fair_queue *queue, uint64_t cost_ns);

void fair_queue_begin_turn(struct fair_queue *queue);

/* Then it holds no memory. Once the last task has gone, it takes one more fair_queue_take. */
bool fair_queue_is_empty(const struct fair_queue *queue);
