/* Shorthand for modules that own SQL: they send a statement on their caller's behalf, and offer a
 * function that reads its rows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/pool.h"

/* Where a statement runs, who gets the reply, and whose share of the pool it takes. */
struct pg_call {
    struct pg_pool *pool;
    pg_reply_fn done;
    void *context;
    uint64_t owner;
};

enum {
    PG_INT_SIZE = 21
};

const char *pg_int_text(char text[PG_INT_SIZE], int64_t value);

/* An integer as a parameter. The text lasts to the end of the enclosing block. */
#define PG_INT(value) pg_int_text((char[PG_INT_SIZE]){0}, (value))

#define PG_BOOL(value) ((value) ? "true" : "false")

/* Takes one or more parameters, each text or NULL. */
#define PG_SEND(call, sql, ...)                                \
    pg_send((call), (sql), (const char *const[]){__VA_ARGS__}, \
            (int)(sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)))

void pg_send(struct pg_call call, const char *sql, const char *const *params, int count);

/* An action is one SQL function that has an effect and makes its own JSON reply, so that the effect
 * and the reply that is stored under its idempotency key commit together. */

struct action {
    struct pg_call call;
    const char *idempotency; /* from request_stage, or NULL */
};

/* `function` is a call whose parameters start at $2. */
#define ACTION_SEND(prepared, function, ...)                                                     \
    do {                                                                                         \
        const struct action once = (prepared);                                                   \
        PG_SEND(once.call, "select * from with_idempotency($1, " function ")", once.idempotency, \
                __VA_ARGS__);                                                                    \
    } while (0)

/* Points into the rows. */
struct action_result {
    const char *refusal; /* a code, if the action had no effect */
    const char *reply;
};

struct action_result action_read(const PGresult *rows);

/* Whether it was undone because another request took its idempotency key first. */
bool action_lost_key(const struct pg_reply *reply);
