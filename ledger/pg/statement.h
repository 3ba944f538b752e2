/* One call of pg_pool_query, from the queue to its callback. */
#pragma once

#include <stdint.h>
#include <sys/queue.h>

#include "ledger/pg/pool.h"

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
