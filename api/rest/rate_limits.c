#include "api/rest/rate_limits.h"

#include <endian.h>
#include <stdlib.h>

#include <uthash.h>

#include "engine/base/digest.h"
#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    US_PER_MS = 1000,
    US_PER_S = 1000000,
    CHARGE_MAX = 1000000,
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

int limiter_charge(struct limiter *limiter, uint64_t key, int64_t more, int64_t now_ms)
{
    if (limiter->per_s == 0 || more == 0) {
        return 0;
    }
    struct allowance *allowance = allowance_of(limiter, key);
    int64_t each_us = US_PER_S / limiter->per_s;
    int64_t latest_us = now_ms * US_PER_MS + (int64_t)(LIMITER_BURST_S + 1) * US_PER_S - each_us;
    int64_t before_us = max_ms(allowance->paid_off_us, now_ms * US_PER_MS);
    allowance->paid_off_us = min_ms(before_us + min_ms(more, CHARGE_MAX) * each_us, latest_us);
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

struct rate_limits rate_limits_new(int64_t address_rate, int64_t account_rate, int64_t message_rate)
{
    return (struct rate_limits){
        .addresses = {.per_s = address_rate, .salt = random_number()},
        .accounts = {.per_s = account_rate},
        .messages = {.per_s = message_rate},
        .excess = {.per_s = RATE_EXCESS_PER_S, .salt = random_number()},
    };
}

void rate_limits_sweep(struct rate_limits *limits, int64_t now_ms)
{
    limiter_sweep(&limits->addresses, now_ms);
    limiter_sweep(&limits->accounts, now_ms);
    limiter_sweep(&limits->messages, now_ms);
    limiter_sweep(&limits->excess, now_ms);
}

void rate_limits_free(struct rate_limits *limits)
{
    rate_limits_sweep(limits, NEVER_MS);
}

/* An address is the first half of an IPv6 address, or begins with zeros. The other clients are
 * numbered within ff00::/8, which is multicast and so nobody's source. */
enum client_kind {
    CLIENT_LOCALHOST = 0xff00, /* ::1, whose address is 0 */
    CLIENT_PLAYER,
    CLIENT_STAFF,
    CLIENT_PROXY,
};

enum {
    KIND_SHIFT = 48,
    LOOK_UPS_AVERAGED = 16,
    LOOK_UP_MAX_US = 100000,
};

static uint64_t client_of(enum client_kind kind, int64_t id)
{
    return htobe64((uint64_t)kind << KIND_SHIFT | (uint64_t)id);
}

uint64_t client_of_address(uint64_t address)
{
    return address != 0 ? address : client_of(CLIENT_LOCALHOST, 0);
}

uint64_t client_of_player(int64_t player_id)
{
    return client_of(CLIENT_PLAYER, player_id);
}

uint64_t client_of_staff(int64_t member_id)
{
    return client_of(CLIENT_STAFF, member_id);
}

uint64_t client_of_proxy(void)
{
    return client_of(CLIENT_PROXY, 0);
}

void rate_limits_charge_client(struct rate_limits *limits, uint64_t client, uint64_t more,
                               int64_t now_ms)
{
    uint64_t kind = be64toh(client) >> KIND_SHIFT;
    if (kind == CLIENT_PLAYER) {
        limiter_charge(&limits->accounts, be64toh(client) - (kind << KIND_SHIFT), (int64_t)more,
                       now_ms);
    } else if (kind != CLIENT_PROXY) {
        limiter_charge(&limits->addresses, kind == CLIENT_LOCALHOST ? 0 : client, (int64_t)more,
                       now_ms);
    }
}

void rate_limits_note_look_up(struct rate_limits *limits, uint64_t cost_us)
{
    int64_t sample_us = min_ms((int64_t)cost_us, LOOK_UP_MAX_US);
    limits->look_up_us += (sample_us - limits->look_up_us) / LOOK_UPS_AVERAGED;
}

uint64_t rate_limits_statement_cost(const struct rate_limits *limits, uint64_t cost_us)
{
    int64_t each_us = max_ms(RATE_DATABASE_US, RATE_LOOK_UPS * limits->look_up_us);
    return (uint64_t)(min_ms((int64_t)cost_us, RATE_STATEMENT_MAX_US) / each_us);
}
