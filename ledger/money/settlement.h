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
