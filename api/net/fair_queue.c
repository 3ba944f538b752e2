#include "api/net/fair_queue.h"

#include <assert.h>
#include <stdlib.h>
#include <uthash.h>

#include "engine/base/memory.h"

enum {
    /* A task that took longer was most likely interrupted. */
    COST_MAX_NS = 200 * FAIR_QUANTUM_NS
};

/* One client's tasks of one kind. It stays until it has neither tasks nor debt. */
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
    for (int i = 0; i < TASK_KIND_COUNT; i++) {
        TAILQ_INIT(&queue->kinds[i].ring);
    }
}

void fair_queue_add(struct fair_queue *queue, struct task *task)
{
    struct fair_kind *kind = &queue->kinds[task->kind];
    /* A kind saves up no time while it has no tasks. */
    if (kind->shares == NULL && queue->kind != NULL && kind->used_ns < queue->kind->used_ns) {
        kind->used_ns = queue->kind->used_ns;
    }
    uint64_t key = *task->client ^ queue->salt;
    struct fair_share *share;
    HASH_FIND(hh, kind->shares, &key, sizeof key, share);
    if (share == NULL) {
        share = memory_zeroed(1, sizeof *share);
        share->key = key;
        share->credit_ns = FAIR_QUANTUM_NS;
        HASH_ADD(hh, kind->shares, key, sizeof key, share);
        TAILQ_INSERT_TAIL(&kind->ring, share, link);
    }
    task_move(task, &share->arrived);
}

/* The share whose turn it is, or NULL once the kind has none. */
static struct fair_share *next_share(struct fair_kind *kind)
{
    while (kind->shares != NULL) {
        struct fair_share *share = TAILQ_FIRST(&kind->ring);
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that a freed share left the ring */
        if (share->credit_ns > 0 && !(LIST_EMPTY(&share->front) && LIST_EMPTY(&share->arrived))) {
            return share;
        }
        TAILQ_REMOVE(&kind->ring, share, link);
        if (share->credit_ns > 0) {
            HASH_DELETE(hh, kind->shares, share);
            free(share);
        } else {
            share->credit_ns += FAIR_QUANTUM_NS;
            TAILQ_INSERT_TAIL(&kind->ring, share, link);
        }
    }
    return NULL;
}

static struct fair_kind *next_kind(struct fair_queue *queue)
{
    struct fair_kind *next = NULL;
    for (int i = 0; i < TASK_KIND_COUNT; i++) {
        struct fair_kind *kind = &queue->kinds[i];
        bool is_costly = i == TASK_HANDSHAKE || i == TASK_BULKY;
        if (kind->shares != NULL && !(is_costly && kind->taken == FAIR_COSTLY_PER_TURN) &&
            (next == NULL || kind->used_ns < next->used_ns)) {
            next = kind;
        }
    }
    return next;
}

struct task *fair_queue_take(struct fair_queue *queue)
{
    for (struct fair_kind *kind; (kind = next_kind(queue)) != NULL;) {
        struct fair_share *share = next_share(kind);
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
        kind->taken++;
        queue->kind = kind;
        queue->share = share;
        return task;
    }
    return NULL;
}

void fair_queue_charge(struct fair_queue *queue, uint64_t cost_ns)
{
    assert(queue->share != NULL);
    cost_ns = cost_ns < COST_MAX_NS ? cost_ns : COST_MAX_NS;
    queue->kind->used_ns += cost_ns;
    queue->share->credit_ns -= (int64_t)cost_ns;
    queue->share = NULL;
}

void fair_queue_begin_turn(struct fair_queue *queue)
{
    for (int i = 0; i < TASK_KIND_COUNT; i++) {
        struct fair_kind *kind = &queue->kinds[i];
        /* Nor while its count holds it back. */
        if (queue->kind != NULL && kind->used_ns + COST_MAX_NS < queue->kind->used_ns) {
            kind->used_ns = queue->kind->used_ns - COST_MAX_NS;
        }
        kind->taken = 0;
    }
}

bool fair_queue_is_empty(const struct fair_queue *queue)
{
    for (int i = 0; i < TASK_KIND_COUNT; i++) {
        if (queue->kinds[i].shares != NULL) {
            return false;
        }
    }
    return true;
}
