/* The statements that wait for a pool's connections, and which of them goes next. Pure.
 *
 * The node's own go first. The others' owners take turns by deficit round robin, so each gets the
 * same time on the connections, whatever its statements cost. One owner's go in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "ledger/pg/result.h"

/* One call of pg_pool_query, from the queue to its callback. */

struct pg_statement {
    STAILQ_ENTRY(pg_statement) link;
    TAILQ_ENTRY(pg_statement) by_age;
    uint64_t owner;
    const char *sql;
    pg_reply_fn done;
    void *context;
    uint64_t send_by_ms;
    uint64_t sent_us; /* by a clock that stands still while the loop works */
    int count;
    const char *params[]; /* their text follows, in the same allocation */
};

STAILQ_HEAD(pg_statements, pg_statement);

struct pg_statement *pg_statement_new(const char *sql, const char *const *params, int count,
                                      pg_reply_fn done, void *context);

/* Calls `done`, and frees the statement. */
void pg_statement_finish(struct pg_statement *statement, const struct pg_reply *reply);

struct pg_share;

struct pg_queue {
    size_t length;
    TAILQ_HEAD(, pg_statement) by_age;
    struct pg_statements of_node;
    struct pg_share *shares;
    TAILQ_HEAD(, pg_share) ready; /* with a statement waiting, and room to run it */
    unsigned running;             /* statements that have an owner */
    unsigned running_max;
    unsigned running_max_each;
};

/* With enough connections, owners leave one to the node, and each leaves one to the others. */
void pg_queue_init(struct pg_queue *queue, unsigned connections);

/* An owner may have as many waiting as there are places left, so it never takes the last. */
bool pg_queue_has_room(const struct pg_queue *queue, uint64_t owner, size_t length_max);

void pg_queue_add(struct pg_queue *queue, struct pg_statement *statement);

/* The statement to run on an idle connection, or NULL. Give it to pg_queue_ran afterwards. */
struct pg_statement *pg_queue_take(struct pg_queue *queue);
void pg_queue_ran(struct pg_queue *queue, const struct pg_statement *statement, uint64_t cost_us);

/* Takes the statement that has waited longest, which will not run. There must be one. */
struct pg_statement *pg_queue_drop_oldest(struct pg_queue *queue);
