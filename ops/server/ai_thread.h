/* One thread on which the computer thinks, and which runs only when a processor has nothing else
 * to do. It may therefore stand still for long at any point, so it shares no lock with the loop:
 * it is started by a semaphore, answers through an eventfd, and never allocates. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "engine/ai/ai.h"

struct ai_thread {
    pthread_t thread;
    sem_t go;
    int bell; /* an eventfd, rung after each answer */
    struct ai *ai;

    struct ai_task task;
    struct move move;
    _Atomic int64_t until_ms;
    atomic_bool answered;
    atomic_bool leaving;
};

/* Returns 0, or the errno for which its priority could not be lowered. It runs either way. */
int ai_thread_start(struct ai_thread *thinker, int bell);

/* For an idle thinker. The task's game must last until its answer has been taken. */
void ai_thread_begin(struct ai_thread *thinker, const struct ai_task *task, int64_t until_ms);

/* Makes the answer come at once. */
void ai_thread_interrupt(struct ai_thread *thinker);

/* True once for each task, after which the thinker is idle. */
bool ai_thread_take(struct ai_thread *thinker, struct move *move);

/* Waits for the thread to end. */
void ai_thread_stop(struct ai_thread *thinker);
