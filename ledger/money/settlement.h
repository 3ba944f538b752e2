/* How a pot of equal stakes is divided. Sets of seats are masks, a bit per seat. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    POT_SEATS_MAX = 4
};

/* stake * seats must be a valid amount. */
struct pot {
    int64_t stake;
    int seats;
    int fee_bps;
};

/* The fee and the payouts always add up to the pot. */
struct settlement {
    bool refund;
    int64_t pot;
    int64_t fee;
    int64_t payouts[POT_SEATS_MAX];
};

/* The winners split the pot less the fee. */
struct settlement settlement_win(struct pot pot, unsigned winners);

/* A draw or a void. Those still in get their stakes back, and split the stakes, less the fee, of
 * those who were out already. */
struct settlement settlement_refund(struct pot pot, unsigned still_in);

/* Postings: the transfers that fill a pot's escrow, and those that empty it. */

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
