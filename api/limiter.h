/* A rate limit for each of many keys. A key may run ahead of the rate by a burst, and is forgotten
 * once it is no longer ahead. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LIMITER_BURST_S = 10,
    /* Past this the oldest key is forgotten, which errs on the side of letting it in. */
    LIMITER_KEYS_MAX = 100000,
};

struct allowance;

/* Starts zeroed but for these two. */
struct limiter {
    int64_t per_s; /* 0 for no limit */
    uint64_t salt; /* random, so that clients cannot choose keys that collide */
    struct allowance *allowances;
};

/* Counts one, unless that would pass the limit. After a refusal, a second's wait is enough. */
bool limiter_allow(struct limiter *limiter, uint64_t key, int64_t now_ms);

/* The same for something light, of which `parts` count as one. */
bool limiter_allow_part(struct limiter *limiter, uint64_t key, int parts, int64_t now_ms);

/* Counts `more` for work that is done already. That may pass the limit, but not by so much that a
 * second's wait is too little. Returns how many were counted. */
int limiter_charge(struct limiter *limiter, uint64_t key, int more, int64_t now_ms);

void limiter_sweep(struct limiter *limiter, int64_t now_ms);
void limiter_free(struct limiter *limiter);
