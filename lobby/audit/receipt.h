/* A receipt: a signed copy of an ended match and its settlement, as they were sealed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "ledger/pg/call.h"
#include "ledger/seal/key.h"
#include "lobby/audit/replay.h"

#define RECEIPT_TYPE "barricade.receipt"

enum receipt_refusal {
    RECEIPT_NO_MATCH, /* or none of this player's */
    RECEIPT_NOT_ENDED,
    RECEIPT_NOT_SEALED,
    RECEIPT_INVALID, /* it does not replay, or is not what a trusted key has sealed */
};

/* With a `player_id` of 0, anyone's. */
void receipt_find(struct pg_call call, int64_t match_id, int64_t player_id);

/* Takes those rows and a ring that signs. Gives a receipt for json_decref, or NULL. */
json_t *receipt_issue(const PGresult *rows, const struct keyring *keys,
                      enum receipt_refusal *refusal);

/* Replays a receipt, and checks that its parts agree. Its signature is the caller's to check.
 * Whatever the answer, release the replay's match. */
bool receipt_replay(const json_t *receipt, struct replay *replay);

/* Turns a record into the JSON that a receipt shows, and back again, byte for byte. */

enum record_kind {
    RECORD_MATCH,       /* with its `events` */
    RECORD_TRANSACTION, /* with its `transfers` */
};

/* The record must be one that replay_run has accepted. */
json_t *receipt_rows_read(enum record_kind kind, const char *record);

/* For free(). Any JSON gives some text; only the right JSON gives the record. */
char *receipt_rows_write(enum record_kind kind, const json_t *object);
