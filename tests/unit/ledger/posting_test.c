#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "ledger/money/settlement.h"

static const int64_t WALLETS[POT_SEATS_MAX] = {11, 12, 13, 14};

static void expect(struct posting posting, const char *expected)
{
    char text[512] = "";
    char key[POSTING_KEY_SIZE];
    posting_key(&posting, key);
    FILE *out = fmemopen(text, sizeof text, "w");
    fprintf(out, "%s %s\n", posting_kind_name(posting.kind), key);
    for (int i = 0; i < posting.count; i++) {
        struct transfer transfer = posting.transfers[i];
        fprintf(out, "%s %" PRId64 " > %s %" PRId64 ": %" PRId64 "\n",
                account_kind_name(transfer.debit.kind), transfer.debit.id,
                account_kind_name(transfer.credit.kind), transfer.credit.id, transfer.amount);
    }
    fclose(out);
    assert_string_equal(text, expected);
}

static struct posting settle(struct settlement settlement)
{
    return posting_settle(7, &settlement, WALLETS);
}

static void every_stake_goes_into_escrow(void **state)
{
    (void)state;
    expect(posting_stake(7, (struct pot){500, 2, 800}, WALLETS), "stake open:7\n"
                                                                 "wallet 11 > escrow 7: 500\n"
                                                                 "wallet 12 > escrow 7: 500\n");
}

static void a_payout_and_a_refund_empty_it_under_one_key(void **state)
{
    (void)state;
    struct pot pot = {500, 2, 800};
    expect(settle(settlement_win(pot, 0x2)), "payout close:7\n"
                                             "escrow 7 > wallet 12: 920\n"
                                             "escrow 7 > fees 0: 80\n");
    expect(settle(settlement_refund(pot, 0x3)), "refund close:7\n"
                                                "escrow 7 > wallet 11: 500\n"
                                                "escrow 7 > wallet 12: 500\n");
}

static void the_longest_posting_fits(void **state)
{
    (void)state;
    expect(settle(settlement_win((struct pot){99, 4, 800}, 0xf)), "payout close:7\n"
                                                                  "escrow 7 > wallet 11: 92\n"
                                                                  "escrow 7 > wallet 12: 91\n"
                                                                  "escrow 7 > wallet 13: 91\n"
                                                                  "escrow 7 > wallet 14: 91\n"
                                                                  "escrow 7 > fees 0: 31\n");
}

static void nothing_is_never_transferred(void **state)
{
    (void)state;
    expect(settle(settlement_win((struct pot){6, 2, 800}, 0x1)),
           "payout close:7\nescrow 7 > wallet 11: 12\n");
    expect(settle(settlement_win((struct pot){6, 2, 10000}, 0x1)),
           "payout close:7\nescrow 7 > fees 0: 12\n");
    expect(settle(settlement_win((struct pot){0, 2, 800}, 0x1)), "payout close:7\n");
    expect(posting_stake(7, (struct pot){0, 2, 800}, WALLETS), "stake open:7\n");
}

static void the_longest_key_fits(void **state)
{
    (void)state;
    expect((struct posting){.kind = POSTING_REFUND, .pot_id = INT64_MAX},
           "refund close:9223372036854775807\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stake_goes_into_escrow),
        cmocka_unit_test(a_payout_and_a_refund_empty_it_under_one_key),
        cmocka_unit_test(the_longest_posting_fits),
        cmocka_unit_test(nothing_is_never_transferred),
        cmocka_unit_test(the_longest_key_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
