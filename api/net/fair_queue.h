/* Chooses the next of the tasks that wait in lines. Pure.
 *
 * Lines that have tasks get equal time. So do the clients within a line, by deficit round robin,
 * however many tasks each has and whatever those cost. One client's tasks in a line go in order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "api/net/task.h"

enum {
    FAIR_QUANTUM_NS = 100000,
    /* Of handshake steps, and again of bulky input. */
    FAIR_COSTLY_PER_TURN = 4,
};

struct fair_share;

struct fair_line {
    struct fair_share *shares;
    TAILQ_HEAD(, fair_share) ring;
    uint64_t used_ns;
    int taken; /* in this turn */
};

struct fair_queue {
    struct fair_line lines[TASK_LINE_COUNT];
    uint64_t salt;
    /* Of the task that was taken last. */
    struct fair_line *line;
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
