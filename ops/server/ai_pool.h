/* The computer's questions: queues them, shares a few thinkers' time between them, and answers at
 * a glance those that no thinker got to in time. All of it runs on the loop. */
#pragma once

#include <stdint.h>
#include <sys/queue.h>

#include <uv.h>

#include "lobby/runtime/histogram.h"
#include "lobby/runtime/runtime.h"

struct ai_pool {
    int threads;
    int64_t think_ms; /* the longest for one move */
    void (*on_answer)(void *context, int64_t match_id, uint32_t seq, struct move move);
    void *context;

    uint64_t searched; /* answers from a thinker */
    uint64_t glanced;  /* answers from the loop */
    struct histogram answer_ms;
    int waiting; /* at most one question for each match */

    TAILQ_HEAD(, job) queue;
    struct desk *desks;
    int bell;
    uv_poll_t listener;
    uv_timer_t patrol;
};

/* Set the first four fields first. Returns 0, or the errno for which the threads run at normal
 * priority. */
int ai_pool_start(struct ai_pool *thinking, uv_loop_t *loop);

/* Replaces any earlier question about the match. Never answers inside the call. */
void ai_pool_ask(struct ai_pool *thinking, const struct ai_request *ai_request, uint64_t seed);

/* Nothing is answered after this. Free it once the loop has run dry. */
void ai_pool_close(struct ai_pool *thinking);

/* Safe on one that is zeroed. */
void ai_pool_free(struct ai_pool *thinking);
