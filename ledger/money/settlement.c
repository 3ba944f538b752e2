#include "ledger/money/settlement.h"

#include <assert.h>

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
