/* What a player may read of the books. Text in a result points into its rows. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"

struct wallet {
    int64_t available;
    int64_t in_play; /* staked in pots that are still open */
    int64_t owed;    /* after a chargeback */
};

void wallet_find(struct pg_call call, int64_t wallet_id);
struct wallet wallet_read(const PGresult *rows);

struct wallet_line {
    int64_t transaction_id;
    const char *kind;
    int64_t pot_id; /* 0 if none */
    int64_t change; /* below zero when money left */
    int64_t balance;
    const char *posted_at;
};

/* Up to `most` rows, for the transactions with an id below `before`, newest first. */
void wallet_statement(struct pg_call call, int64_t wallet_id, int64_t before, int most);
struct wallet_line wallet_read_statement(const PGresult *rows, int row);

struct pot_line {
    int64_t transaction_id;
    const char *kind;
    const char *debit_kind;
    int64_t debit_id;
    const char *credit_kind;
    int64_t credit_id;
    int64_t amount;
    const char *posted_at;
};

/* A row for each transfer into or out of the pot, in order. */
void pot_lines(struct pg_call call, int64_t pot_id);
struct pot_line pot_read_line(const PGresult *rows, int row);
