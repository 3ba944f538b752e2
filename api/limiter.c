#include "api/limiter.h"

#include <stdlib.h>

#include <uthash.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    US_PER_MS = 1000,
    US_PER_S = 1000000,
};

struct allowance {
    uint64_t key;
    int64_t paid_off_us; /* when all that was counted would have been due at the steady rate */
    UT_hash_handle hh;
};

static void forget(struct limiter *limiter, struct allowance *allowance)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes the head for having a predecessor */
    HASH_DELETE(hh, limiter->allowances, allowance);
    free(allowance);
}

static struct allowance *allowance_of(struct limiter *limiter, uint64_t key)
{
    struct allowance *allowance = NULL;
    key ^= limiter->salt;
    HASH_FIND(hh, limiter->allowances, &key, sizeof key, allowance);
    if (allowance == NULL) {
        allowance = memory_zeroed(1, sizeof *allowance);
        allowance->key = key;
        HASH_ADD(hh, limiter->allowances, key, sizeof key, allowance);
        if (HASH_COUNT(limiter->allowances) > LIMITER_KEYS_MAX) {
            forget(limiter, limiter->allowances);
        }
    }
    return allowance;
}

bool limiter_allow(struct limiter *limiter, uint64_t key, int64_t now_ms)
{
    return limiter_allow_part(limiter, key, 1, now_ms);
}

bool limiter_allow_part(struct limiter *limiter, uint64_t key, int parts, int64_t now_ms)
{
    if (limiter->per_s == 0) {
        return true;
    }
    struct allowance *allowance = allowance_of(limiter, key);
    int64_t now_us = now_ms * US_PER_MS;
    int64_t paid_off_us =
        max_ms(allowance->paid_off_us, now_us) + US_PER_S / limiter->per_s / parts;
    if (paid_off_us - now_us > (int64_t)LIMITER_BURST_S * US_PER_S) {
        return false;
    }
    allowance->paid_off_us = paid_off_us;
    return true;
}

int limiter_charge(struct limiter *limiter, uint64_t key, int more, int64_t now_ms)
{
    if (limiter->per_s == 0 || more == 0) {
        return 0;
    }
    struct allowance *allowance = allowance_of(limiter, key);
    int64_t each_us = US_PER_S / limiter->per_s;
    int64_t latest_us = now_ms * US_PER_MS + (int64_t)(LIMITER_BURST_S + 1) * US_PER_S - each_us;
    int64_t before_us = max_ms(allowance->paid_off_us, now_ms * US_PER_MS);
    allowance->paid_off_us = min_ms(before_us + more * each_us, latest_us);
    return (int)((allowance->paid_off_us - before_us) / each_us);
}

void limiter_sweep(struct limiter *limiter, int64_t now_ms)
{
    struct allowance *allowance = NULL;
    struct allowance *next = NULL;
    HASH_ITER (hh, limiter->allowances, allowance, next) {
        if (allowance->paid_off_us / US_PER_MS < now_ms) {
            forget(limiter, allowance);
        }
    }
}

void limiter_free(struct limiter *limiter)
{
    limiter_sweep(limiter, NEVER_MS);
}
