/* An action is one SQL function that has an effect and makes its own JSON reply, so that the effect
 * and the memo of that reply commit together. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/call.h"

struct action {
    struct pg_call call;
    const char *memo; /* from remembered_reply_encode, or NULL */
};

/* `function` is a call whose parameters start at $2. */
#define ACTION_SEND(action, function, ...)                                                    \
    PG_SEND((action).call, "select * from with_idempotency($1, " function ")", (action).memo, \
            __VA_ARGS__)

/* Points into the rows. */
struct action_result {
    const char *refusal; /* a code, if the action had no effect */
    const char *reply;
};

struct action_result action_read(const PGresult *rows);

/* Whether it was undone because another request took its idempotency key first. */
bool action_lost_key(const struct pg_reply *reply);
