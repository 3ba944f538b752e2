#include "ledger/money/settlement.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "ledger/money/amount.h"

/* Each seat in `paid` gets `kept` back. The rest of the pot bears the fee and is split. */
static struct settlement divide(struct pot pot, unsigned paid, int64_t kept)
{
    assert(pot.seats > 0 && pot.seats <= POT_SEATS_MAX);
    assert(paid != 0 && paid < 1U << pot.seats);

    struct settlement settlement = {0};
    bool fits = amount_multiply(pot.stake, pot.seats, &settlement.pot);
    assert(fits);

    int ways = __builtin_popcount(paid);
    int64_t prize = settlement.pot - kept * ways;
    settlement.fee = amount_fraction(prize, pot.fee_bps);

    int index = 0;
    for (int seat = 0; seat < pot.seats; seat++) {
        if (paid & 1U << seat) {
            settlement.payouts[seat] = kept + amount_share(prize - settlement.fee, ways, index++);
        }
    }
    return settlement;
}

struct settlement settlement_win(struct pot pot, unsigned winners)
{
    return divide(pot, winners, 0);
}

struct settlement settlement_refund(struct pot pot, unsigned still_in)
{
    struct settlement settlement = divide(pot, still_in, pot.stake);
    settlement.refund = true;
    return settlement;
}

static void add(struct posting *posting, struct account debit, struct account credit,
                int64_t amount)
{
    assert(amount_valid(amount) && posting->count < POSTING_TRANSFERS_MAX);
    if (amount > 0) {
        posting->transfers[posting->count++] = (struct transfer){debit, credit, amount};
    }
}

struct posting posting_stake(int64_t pot_id, struct pot pot, const int64_t *wallets)
{
    struct posting posting = {.kind = POSTING_STAKE, .pot_id = pot_id};
    struct account escrow = {ACCOUNT_ESCROW, pot_id};
    for (int seat = 0; seat < pot.seats; seat++) {
        add(&posting, (struct account){ACCOUNT_WALLET, wallets[seat]}, escrow, pot.stake);
    }
    return posting;
}

struct posting posting_settle(int64_t pot_id, const struct settlement *settlement,
                              const int64_t *wallets)
{
    struct posting posting = {
        .kind = settlement->refund ? POSTING_REFUND : POSTING_PAYOUT,
        .pot_id = pot_id,
    };
    struct account escrow = {ACCOUNT_ESCROW, pot_id};
    int64_t left = settlement->pot;
    for (int seat = 0; seat < POT_SEATS_MAX; seat++) {
        int64_t payout = settlement->payouts[seat];
        if (payout > 0) {
            add(&posting, escrow, (struct account){ACCOUNT_WALLET, wallets[seat]}, payout);
            left -= payout;
        }
    }
    assert(left == settlement->fee);
    add(&posting, escrow, (struct account){ACCOUNT_FEES, 0}, settlement->fee);
    return posting;
}

void posting_key(const struct posting *posting, char key[POSTING_KEY_SIZE])
{
    (void)snprintf(key, POSTING_KEY_SIZE, "%s:%" PRId64,
                   posting->kind == POSTING_STAKE ? "open" : "close", posting->pot_id);
}

const char *posting_kind_name(enum posting_kind kind)
{
    static const char *const names[] = {
        [POSTING_STAKE] = "stake",
        [POSTING_PAYOUT] = "payout",
        [POSTING_REFUND] = "refund",
    };
    return names[kind];
}

const char *account_kind_name(enum account_kind kind)
{
    static const char *const names[] = {
        [ACCOUNT_WALLET] = "wallet",
        [ACCOUNT_ESCROW] = "escrow",
        [ACCOUNT_FEES] = "fees",
    };
    return names[kind];
}
