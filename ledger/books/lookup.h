/* Reads the books: accounts by name, transactions and audits for staff, and wallets for players. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "ledger/pg/call.h"
#include "ledger/pg/session.h"

/* Reads the names of accounts, which the SQL function account_name writes. Pure. */

enum {
    CHART_KINDS_SIZE = 64
};

struct chart_selection {
    char kinds[CHART_KINDS_SIZE]; /* an SQL array of account_kind */
    int64_t id;                   /* of one player or pot, or 0 for all */
};

/* Takes an account's name, or whole parts from its start, such as "liabilities:wallets". */
bool chart_select(const char *name, struct chart_selection *selection);

/* For staff. These three give JSON. */

/* One row, or none. */
void lookup_transaction(struct pg_call call, int64_t transaction_id);

/* A row each, newest first. */
void lookup_audits(struct pg_call call, int64_t before, int most);

struct lookup {
    struct chart_selection account; /* or zeroed, for all */
    int64_t since_ms;               /* the first instant in it, or INT64_MIN */
    int64_t before_ms;              /* the first instant after it, or INT64_MAX */
    int64_t before_id;              /* INT64_MAX for the first page, which has the total too */
    int page_size;
};

/* Writes {items, next, total}. Blocking, for as long as the total takes. */
bool lookup_write(PGconn *connection, const struct lookup *lookup, FILE *out,
                  struct pg_error *error);

/* What a player may read of the books. Text in a result points into its rows. */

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
