#include "ops/cli/audit_summary.h"

#include <inttypes.h>
#include <stdio.h>

static void print_books(const struct audit_totals *totals)
{
    static const char *const LABELS[AUDIT_TOTAL_COUNT] = {
        [AUDIT_PLAY_MONEY] = "Play money",
        [AUDIT_CASH] = "Cash",
        [AUDIT_OWED] = "Owed to us",
        [AUDIT_HOUSE] = "House paid",
        [AUDIT_WALLETS] = "In wallets",
        [AUDIT_ESCROW] = "In escrow",
        [AUDIT_SUSPENSE] = "In suspense",
        [AUDIT_WITHDRAWALS] = "Withdrawing",
        [AUDIT_FEES] = "Fees",
    };
    if (totals->currency[0] == '\0') {
        printf("Currency      none yet\n");
    } else {
        printf("Currency      %s, %s money, in minor units\n", totals->currency,
               totals->sandbox ? "play" : "real");
    }
    printf("Wallets       %" PRId64 "\n", totals->wallets);
    printf("Pots          %" PRId64 " (%" PRId64 " open)\n", totals->pots, totals->open_pots);
    printf("Transactions  %" PRId64 "\n", totals->transactions);
    printf("Transfers     %" PRId64 "\n", totals->transfers);
    for (int i = 0; i < AUDIT_TOTAL_COUNT; i++) {
        printf("%s%-14s%s\n", i == AUDIT_PLAY_MONEY || i == AUDIT_WALLETS ? "\n" : "", LABELS[i],
               totals->sums[i]);
    }
}

static void print_chain(const struct chain_verify *walk)
{
    printf("Replayed      %" PRId64 " match%s\n", walk->matches, walk->matches == 1 ? "" : "es");
    printf("Sealed        %" PRId64, walk->entries);
    if (walk->entries > 0) {
        printf(", at most %" PRId64 " s after posting\nLast hash     %s", walk->longest_wait_s,
               walk->tip_hash.hex);
    }
    printf("\nUnsealed      %" PRId64, walk->waiting);
    if (walk->waiting > 0) {
        printf(", waiting for up to %" PRId64 " s", walk->waiting_s);
    }
    if (walk->keys->count > 0) {
        printf("\nSigned        %" PRId64 "\n", walk->signed_entries);
    } else {
        printf("\nSigned        not checked\n");
    }
    if (walk->saved_head == NULL) {
        printf("Saved head    none given\n");
    } else {
        printf("Saved head    %s\n", walk->holds_saved_head ? "in the chain" : "not in the chain");
    }
}

void audit_summary_print(const struct audit_totals *totals, const struct chain_verify *walk)
{
    int64_t findings = walk->audit->findings;
    printf("%s", findings > 0 ? "\n" : "");
    print_books(totals);
    printf("\n");
    print_chain(walk);
    printf("\n");
    if (walk->keys->count == 0) {
        printf("No key was given, so a rewritten chain would pass. Give --public-key.\n");
    }
    if (findings == 0) {
        printf("The books hold: all checks passed.\n");
    } else {
        printf("The books do not hold: %" PRId64 " finding%s.\n", findings,
               findings == 1 ? "" : "s");
    }
}
