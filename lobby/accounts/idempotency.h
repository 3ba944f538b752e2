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

void remembered_reply_look_up(struct pg_call call, const char *caller, const char *key);

/* Fills in the fingerprint, status and body, which point into `rows`. False if there is none. */
bool remembered_reply_read(const PGresult *rows, struct ttable *memo);

/* For the statement that commits the memo with its effect. Release with free(). */
char *remembered_reply_encode(const struct ttable *memo);

/* For a reply that had no effect. */
void remembered_reply_store(struct pg_call call, const char *encoded);

/* False if another request took the key first. */
bool remembered_reply_read_stored(const PGresult *rows);
