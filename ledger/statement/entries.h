/* A statement's rows while they are read: first as written, and then with what only the whole file
 * settles. */
#pragma once

#include "ledger/statement/amount_text.h"
#include "ledger/statement/header.h"
#include "ledger/statement/time_text.h"

struct entry {
    struct statement_row row;
    int64_t net, balance;
    const char *direction; /* the cell that gives an amount its sign, if it has none */
    enum {
        ENTRY_MOVEMENT,
        ENTRY_OPENING, /* these two state `balance` */
        ENTRY_CLOSING,
        ENTRY_CARRY, /* a balance that leaves one batch or enters the next */
    } role;
    bool has_gross, has_net, has_balance;
    bool is_debit, is_pending;
    bool may_be_total;
};

struct reader {
    const struct statement_options *options;
    const char *currency;
    struct statement *statement;
    struct statement_error *error;
    struct sheet sheet;
    struct header header;
    struct cells titles;
    struct amount_notation amounts;
    struct time_notation times;
    char title_currency[4];
    const char *title_zone;
    int64_t magnitude; /* of all amounts, bounded so that no sum overflows */
    struct entry *entries;
    size_t count;
    const char *signs; /* where they came from, for people */
};

/* Makes an entry of each row that has money or a balance. */
bool entries_read(struct reader *reader);

/* Drops totals, gives amounts and fees their signs, and checks them against nets and balances. */
bool entries_settle(struct reader *reader);
