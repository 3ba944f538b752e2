#include "ledger/pg/queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <uthash.h>

#include "engine/base/memory.h"

struct pg_statement *pg_statement_new(const char *sql, const char *const *params, int count,
                                      pg_reply_fn done, void *context)
{
    assert(count >= 0);
    size_t size = sizeof(struct pg_statement) + (size_t)count * sizeof *params;
    for (int i = 0; i < count; i++) {
        size += params[i] != NULL ? strlen(params[i]) + 1 : 0;
    }
    struct pg_statement *statement = memory_allocate(size);
    *statement =
        (struct pg_statement){.sql = sql, .done = done, .context = context, .count = count};
    char *text = (char *)&statement->params[count];
    for (int i = 0; i < count; i++) {
        statement->params[i] = params[i] != NULL ? text : NULL;
        if (params[i] != NULL) {
            text = stpcpy(text, params[i]) + 1;
        }
    }
    return statement;
}

void pg_statement_finish(struct pg_statement *statement, const struct pg_reply *reply)
{
    statement->done(statement->context, reply);
    free(statement);
}

enum {
    QUANTUM_US = 1000,
    /* A statement that took longer was most likely kept waiting by something else. */
    DEBT_MAX_US = 100 * QUANTUM_US,
};

/* An owner with a statement that waits or runs. */
struct pg_share {
    uint64_t owner;
    UT_hash_handle hh;
    struct pg_statements waiting;
    size_t length;
    unsigned running;
    uint64_t debt_us;
    bool is_ready;
    TAILQ_ENTRY(pg_share) link;
};

static unsigned all_but_one(unsigned count)
{
    return count > 1 ? count - 1 : count;
}

void pg_queue_init(struct pg_queue *queue, unsigned connections)
{
    *queue = (struct pg_queue){
        .running_max = all_but_one(connections),
        .running_max_each = all_but_one(all_but_one(connections)),
    };
    TAILQ_INIT(&queue->by_age);
    STAILQ_INIT(&queue->of_node);
    TAILQ_INIT(&queue->ready);
}

static struct pg_share *find_share(const struct pg_queue *queue, uint64_t owner)
{
    struct pg_share *share = NULL;
    HASH_FIND(hh, queue->shares, &owner, sizeof owner, share);
    return share;
}

/* After any change of its counts. It may be freed. */
static void update_share(struct pg_queue *queue, struct pg_share *share)
{
    bool is_ready = share->length > 0 && share->running < queue->running_max_each;
    if (is_ready && !share->is_ready) {
        TAILQ_INSERT_TAIL(&queue->ready, share, link);
    } else if (!is_ready && share->is_ready) {
        TAILQ_REMOVE(&queue->ready, share, link);
    }
    share->is_ready = is_ready;
    if (share->length == 0 && share->running == 0) {
        assert(queue->shares != NULL);
        HASH_DELETE(hh, queue->shares, share);
        free(share);
    }
}

bool pg_queue_has_room(const struct pg_queue *queue, uint64_t owner, size_t length_max)
{
    const struct pg_share *share = find_share(queue, owner);
    return queue->length + (share != NULL ? share->length : 0) < length_max;
}

void pg_queue_add(struct pg_queue *queue, struct pg_statement *statement)
{
    queue->length++;
    TAILQ_INSERT_TAIL(&queue->by_age, statement, by_age);
    if (statement->owner == PG_NODE) {
        STAILQ_INSERT_TAIL(&queue->of_node, statement, link);
        return;
    }
    struct pg_share *share = find_share(queue, statement->owner);
    if (share == NULL) {
        share = memory_zeroed(1, sizeof *share);
        share->owner = statement->owner;
        STAILQ_INIT(&share->waiting);
        HASH_ADD(hh, queue->shares, owner, sizeof share->owner, share);
    }
    STAILQ_INSERT_TAIL(&share->waiting, statement, link);
    share->length++;
    update_share(queue, share);
}

/* With no `share`, the node's. */
static struct pg_statement *take_first(struct pg_queue *queue, struct pg_share *share)
{
    struct pg_statements *waiting = share != NULL ? &share->waiting : &queue->of_node;
    struct pg_statement *statement = STAILQ_FIRST(waiting);
    STAILQ_REMOVE_HEAD(waiting, link);
    TAILQ_REMOVE(&queue->by_age, statement, by_age);
    queue->length--;
    if (share != NULL) {
        share->length--;
        update_share(queue, share);
    }
    return statement;
}

struct pg_statement *pg_queue_take(struct pg_queue *queue)
{
    if (!STAILQ_EMPTY(&queue->of_node)) {
        return take_first(queue, NULL);
    }
    while (queue->running < queue->running_max && !TAILQ_EMPTY(&queue->ready)) {
        struct pg_share *share = TAILQ_FIRST(&queue->ready);
        TAILQ_REMOVE(&queue->ready, share, link);
        TAILQ_INSERT_TAIL(&queue->ready, share, link);
        if (share->debt_us < QUANTUM_US) {
            queue->running++;
            share->running++;
            return take_first(queue, share);
        }
        share->debt_us -= QUANTUM_US;
    }
    return NULL;
}

void pg_queue_ran(struct pg_queue *queue, const struct pg_statement *statement, uint64_t cost_us)
{
    struct pg_share *share = find_share(queue, statement->owner);
    if (share != NULL) {
        queue->running--;
        share->running--;
        uint64_t debt_us = share->debt_us + cost_us;
        share->debt_us = debt_us < DEBT_MAX_US ? debt_us : DEBT_MAX_US;
        update_share(queue, share);
    }
}

struct pg_statement *pg_queue_drop_oldest(struct pg_queue *queue)
{
    return take_first(queue, find_share(queue, TAILQ_FIRST(&queue->by_age)->owner));
}
