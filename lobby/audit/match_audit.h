/* The part of the audit that knows about matches: their SQL checks, and chain_verify_run, which
 * reads the chain from end to end and replays every match, sealed or not. Blocking; it holds a page
 * of entries at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "ledger/audit/audit.h"
#include "ledger/seal/key.h"
#include "ledger/seal/seal.h"

/* For audit_check: those that tie the books to the matches. */
const char *audit_match_checks(void);

/* And those that find what the chain leaves out. */
const char *audit_chain_checks(void);

enum {
    CHAIN_VERIFY_PAGE_ROWS = 256,
    CHAIN_VERIFY_WAIT_MAX_S = 600, /* in the queue; longer is a finding, if the audit has a key */
};

/* Fill in the first three fields. */
struct chain_verify {
    struct audit *audit;        /* one that has begun */
    const struct keyring *keys; /* may be empty, and then no signature is checked */
    const json_t *saved_head;   /* or NULL */

    int64_t entries;
    int64_t signed_entries; /* those under a trusted signature */
    struct hash tip_hash;
    bool holds_saved_head;
    int64_t matches; /* replayed */
    int64_t waiting;
    int64_t waiting_s;      /* the oldest of those */
    int64_t longest_wait_s; /* from any posting to its seal */
};

/* False if it could not run. */
bool chain_verify_run(struct chain_verify *verify, struct pg_error *error);
