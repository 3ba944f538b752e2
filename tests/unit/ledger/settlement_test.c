#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/money/amount.h"
#include "ledger/money/settlement.h"

enum {
    PROPERTY_CASES = 200000
};

#define PAYOUTS(...) ((const int64_t[POT_SEATS_MAX]){__VA_ARGS__})

static void expect(struct settlement settlement, int64_t fee, const int64_t *payouts)
{
    assert_int_equal(settlement.fee, fee);
    for (int seat = 0; seat < POT_SEATS_MAX; seat++) {
        assert_int_equal(settlement.payouts[seat], payouts[seat]);
    }
}

static void the_winner_gets_the_pot_less_the_fee(void **state)
{
    (void)state;
    expect(settlement_win((struct pot){500, 2, 800}, 0x1), 80, PAYOUTS(920, 0));
    expect(settlement_win((struct pot){99, 2, 800}, 0x2), 15, PAYOUTS(0, 183));
    expect(settlement_win((struct pot){0, 2, 800}, 0x1), 0, PAYOUTS(0, 0));
}

static void partners_split_in_seat_order(void **state)
{
    (void)state;
    expect(settlement_win((struct pot){333, 4, 800}, 0x5), 106, PAYOUTS(613, 0, 613, 0));
    expect(settlement_win((struct pot){99, 4, 800}, 0xa), 31, PAYOUTS(0, 183, 0, 182));
}

static void a_refund_of_everyone_bears_no_fee(void **state)
{
    (void)state;
    expect(settlement_refund((struct pot){500, 2, 800}, 0x3), 0, PAYOUTS(500, 500));
    expect(settlement_refund((struct pot){333, 4, 800}, 0xf), 0, PAYOUTS(333, 333, 333, 333));
}

static void those_still_in_share_the_stakes_of_those_who_are_out(void **state)
{
    (void)state;
    expect(settlement_refund((struct pot){500, 4, 800}, 0xd), 40, PAYOUTS(654, 0, 653, 653));
    expect(settlement_refund((struct pot){333, 4, 800}, 0x6), 53, PAYOUTS(0, 640, 639, 0));
}

static uint64_t draw(uint64_t *seed, uint64_t below)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (*seed >> 11) % below;
}

/* Multiplies in 128 bits, and deals the units left over one at a time. */
static void check_against_reference(struct pot pot, unsigned paid, bool refund)
{
    int ways = __builtin_popcount(paid);
    __int128 prize = (__int128)pot.stake * (refund ? pot.seats - ways : pot.seats);
    __int128 fee = prize * pot.fee_bps / BPS_WHOLE;
    __int128 spare = (prize - fee) % ways;
    int64_t payouts[POT_SEATS_MAX] = {0};
    for (int seat = 0; seat < pot.seats; seat++) {
        if (paid & 1U << seat) {
            payouts[seat] =
                (int64_t)((refund ? pot.stake : 0) + (prize - fee) / ways + (spare > 0));
            spare--;
        }
    }

    struct settlement got = refund ? settlement_refund(pot, paid) : settlement_win(pot, paid);
    expect(got, (int64_t)fee, payouts);
    __int128 total = got.fee;
    for (int seat = 0; seat < POT_SEATS_MAX; seat++) {
        total += got.payouts[seat];
    }
    assert_true(total == (__int128)pot.stake * pot.seats && total == got.pot);
    assert_int_equal(got.refund, refund);
}

static void the_fee_and_the_payouts_always_make_the_pot(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < PROPERTY_CASES; i++) {
        struct pot pot = {.seats = 2 + (int)draw(&seed, POT_SEATS_MAX - 1)};
        /* Every order of magnitude, measured from either end of the range. */
        int64_t most = AMOUNT_MAX / pot.seats;
        int64_t offset = (int64_t)draw(&seed, (uint64_t)most + 1);
        offset >>= (int)draw(&seed, 53);
        pot.stake = draw(&seed, 2) ? offset : most - offset;
        pot.fee_bps = (int)draw(&seed, BPS_WHOLE + 1);
        unsigned paid = 1 + (unsigned)draw(&seed, (1U << pot.seats) - 1);
        check_against_reference(pot, paid, draw(&seed, 2));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_winner_gets_the_pot_less_the_fee),
        cmocka_unit_test(partners_split_in_seat_order),
        cmocka_unit_test(a_refund_of_everyone_bears_no_fee),
        cmocka_unit_test(those_still_in_share_the_stakes_of_those_who_are_out),
        cmocka_unit_test(the_fee_and_the_payouts_always_make_the_pot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
