/* Postings: the transfers that fill a pot's escrow, and those that empty it. */
#pragma once

#include <stdint.h>

#include "ledger/money/settlement.h"

enum account_kind {
    ACCOUNT_WALLET,
    ACCOUNT_ESCROW,
    ACCOUNT_FEES,
};

struct account {
    enum account_kind kind;
    int64_t id; /* of the wallet or the pot; 0 for fees */
};

/* Money leaves `debit` and reaches `credit`. The amount is above zero. */
struct transfer {
    struct account debit;
    struct account credit;
    int64_t amount;
};

enum posting_kind {
    POSTING_STAKE,
    POSTING_PAYOUT,
    POSTING_REFUND,
};

enum {
    POSTING_TRANSFERS_MAX = POT_SEATS_MAX + 1,
    POSTING_KEY_SIZE = 32
};

/* A free game's posting has no transfers, and is not booked. */
struct posting {
    enum posting_kind kind;
    int64_t pot_id;
    int count;
    struct transfer transfers[POSTING_TRANSFERS_MAX];
};

/* `wallets` is indexed by seat. */
struct posting posting_stake(int64_t pot_id, struct pot pot, const int64_t *wallets);
struct posting posting_settle(int64_t pot_id, const struct settlement *settlement,
                              const int64_t *wallets);

/* The books take each key once. A pot's payout and its refund have the same one. */
void posting_key(const struct posting *posting, char key[POSTING_KEY_SIZE]);

const char *posting_kind_name(enum posting_kind kind);
const char *account_kind_name(enum account_kind kind);
