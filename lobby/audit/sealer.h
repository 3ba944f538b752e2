/* Moves the queue into the chain, a batch at a time, and signs each batch's last entry.
 *
 *     claim the round -> read the tip -> read a batch -> append it -> (again, if it was full)
 *
 * It keeps nothing that matters between rounds. An append names the tip that it extends and commits
 * whole or not at all, so after a crash, a lost reply or a lost race the next round reads on.
 *
 * It extends only a tip that a trusted key has signed, and only while the chain still holds the
 * last tip that it saw. Otherwise a forger without the key could have it sign for them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/seal/seal.h"

enum {
    SEALER_EVERY_MS = 500,
    SEALER_REFUSAL_SIZE = 160,
};

/* Fill in the first four fields. It must outlive the pool. */
struct sealer {
    struct pg_pool *pool;
    const struct keyring *keys; /* one that signs */
    /* Hears once of each new reason to refuse. */
    void (*on_refusal)(void *context, const char *why);
    void *context;

    bool busy;
    bool more;       /* the last batch was full */
    int64_t tip_seq; /* the last that it verified or wrote; 0 before any */
    struct hash tip_hash;
    int64_t sent_seq; /* what the tip becomes if the append in flight commits */
    struct hash sent_hash;
    char refusal[SEALER_REFUSAL_SIZE];
};

/* Starts a round unless one is running. Call it every SEALER_EVERY_MS. */
void sealer_offer(struct sealer *sealer);
