#include "api/net/fair_queue.h"

#include <assert.h>
#include <stdlib.h>
#include <uthash.h>

#include "api/net/buffer.h"
#include "engine/base/memory.h"

enum {
    /* A task that took longer was most likely interrupted. */
    COST_MAX_NS = 200 * FAIR_QUANTUM_NS
};

/* One client in one line. It stays until it has neither tasks nor debt. */
struct fair_share {
    uint64_t key;
    UT_hash_handle hh;
    TAILQ_ENTRY(fair_share) link;
    struct task_list front;   /* oldest first */
    struct task_list arrived; /* newest first, and all newer than those */
    int64_t credit_ns;
};

void fair_queue_init(struct fair_queue *queue, uint64_t salt)
{
    *queue = (struct fair_queue){.salt = salt};
    for (int line = 0; line < TASK_LINE_COUNT; line++) {
        TAILQ_INIT(&queue->lines[line].ring);
    }
}

void fair_queue_add(struct fair_queue *queue, struct task *task)
{
    struct fair_line *line = &queue->lines[task->line];
    /* A line saves up no time while it is empty. */
    if (line->shares == NULL && queue->line != NULL && line->used_ns < queue->line->used_ns) {
        line->used_ns = queue->line->used_ns;
    }
    uint64_t key = *task->client ^ queue->salt;
    struct fair_share *share;
    HASH_FIND(hh, line->shares, &key, sizeof key, share);
    if (share == NULL) {
        share = memory_zeroed(1, sizeof *share);
        share->key = key;
        share->credit_ns = FAIR_QUANTUM_NS;
        HASH_ADD(hh, line->shares, key, sizeof key, share);
        TAILQ_INSERT_TAIL(&line->ring, share, link);
    }
    task_move(task, &share->arrived);
}

/* The share whose turn it is, or NULL once the line is empty. */
static struct fair_share *next_share(struct fair_line *line)
{
    while (line->shares != NULL) {
        struct fair_share *share = TAILQ_FIRST(&line->ring);
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that a freed share left the ring */
        if (share->credit_ns > 0 && !(LIST_EMPTY(&share->front) && LIST_EMPTY(&share->arrived))) {
            return share;
        }
        TAILQ_REMOVE(&line->ring, share, link);
        if (share->credit_ns > 0) {
            HASH_DELETE(hh, line->shares, share);
            free(share);
        } else {
            share->credit_ns += FAIR_QUANTUM_NS;
            TAILQ_INSERT_TAIL(&line->ring, share, link);
        }
    }
    return NULL;
}

static struct fair_line *next_line(struct fair_queue *queue)
{
    struct fair_line *next = NULL;
    for (int kind = 0; kind < TASK_LINE_COUNT; kind++) {
        struct fair_line *line = &queue->lines[kind];
        bool is_costly = kind == TASK_HANDSHAKE || kind == TASK_BULKY;
        if (line->shares != NULL && !(is_costly && line->taken == FAIR_COSTLY_PER_TURN) &&
            (next == NULL || line->used_ns < next->used_ns)) {
            next = line;
        }
    }
    return next;
}

struct task *fair_queue_take(struct fair_queue *queue)
{
    for (struct fair_line *line; (line = next_line(queue)) != NULL;) {
        struct fair_share *share = next_share(line);
        if (share == NULL) {
            continue;
        }
        if (LIST_EMPTY(&share->front)) {
            while (!LIST_EMPTY(&share->arrived)) {
                task_move(LIST_FIRST(&share->arrived), &share->front);
            }
        }
        struct task *task = LIST_FIRST(&share->front);
        task_cancel(task);
        line->taken++;
        queue->line = line;
        queue->share = share;
        return task;
    }
    return NULL;
}

void fair_queue_charge(struct fair_queue *queue, uint64_t cost_ns)
{
    assert(queue->share != NULL);
    cost_ns = cost_ns < COST_MAX_NS ? cost_ns : COST_MAX_NS;
    queue->line->used_ns += cost_ns;
    queue->share->credit_ns -= (int64_t)cost_ns;
    queue->share = NULL;
}

void fair_queue_begin_turn(struct fair_queue *queue)
{
    for (int kind = 0; kind < TASK_LINE_COUNT; kind++) {
        struct fair_line *line = &queue->lines[kind];
        /* Nor while its count holds it back. */
        if (queue->line != NULL && line->used_ns + COST_MAX_NS < queue->line->used_ns) {
            line->used_ns = queue->line->used_ns - COST_MAX_NS;
        }
        line->taken = 0;
    }
}

bool fair_queue_is_empty(const struct fair_queue *queue)
{
    for (int line = 0; line < TASK_LINE_COUNT; line++) {
        if (queue->lines[line].shares != NULL) {
            return false;
        }
    }
    return true;
}
