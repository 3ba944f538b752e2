/* A reply that is remembered under a caller's idempotency key, for a day. */
#pragma once

#include <stdbool.h>

#include "ledger/pg/call.h"

struct ttable {
    const char *caller; /* the public id of a player or a staff member */
    const char *key;
    const char *fingerprint; /* of the request */
    int status;
    const char *body; /* NULL for an action, whose SQL makes the body */
};

void memo_look_up(struct pg_call call, const char *caller, const char *key);

/* Fills in the fingerprint, status and body, which point into `rows`. False if there is none. */
bool memo_read(const PGresult *rows, struct ttable *memo);

/* For the statement that commits the memo with its effect. Release with free(). */
char *memo_encode(const struct ttable *memo);

/* For a reply that had no effect. */
void memo_store(struct pg_call call, const char *encoded);

/* False if another request took the key first. */
bool memo_read_stored(const PGresult *rows);
