/* Chooses the computer's moves: queues the runtime's requests, shares a few threads' time between
 * them, and answers without a search those that no thread got to in time. Call it on the loop. */
#pragma once

#include <stdint.h>
#include <sys/queue.h>

#include <uv.h>

#include "lobby/runtime/histogram.h"
#include "lobby/runtime/runtime.h"

struct ai_pool {
    int thread_count;
    int64_t think_ms; /* the longest for one move */
    void (*on_answer)(void *context, int64_t match_id, uint32_t seq, struct move move);
    void *context;

    uint64_t searched; /* answers from a thread */
    uint64_t glanced;  /* answers from the loop, without a search */
    struct histogram answer_ms;
    int waiting; /* at most one request for each match */

    TAILQ_HEAD(, ai_job) queue;
    struct ai_thread *threads;
    int answer_fd;
    uv_poll_t answers;
    uv_timer_t overdue_timer;
};

/* Set the first four fields first. Returns 0, or the errno for which the threads run at normal
 * priority. */
int ai_pool_start(struct ai_pool *pool, uv_loop_t *loop);

/* Replaces any earlier request about the match. Never answers inside the call. */
void ai_pool_ask(struct ai_pool *pool, const struct ai_request *ai_request, uint64_t seed);

/* Nothing is answered after this. Free it once the loop has run dry. */
void ai_pool_close(struct ai_pool *pool);

/* Safe on one that is zeroed. */
void ai_pool_free(struct ai_pool *pool);
