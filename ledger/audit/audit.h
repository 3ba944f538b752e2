/* Checks the books from one read-only snapshot, while play goes on. Blocking.
 *
 * A check is a query that returns a subject and a sentence for each thing that is wrong. In a file
 * of checks, each follows a line "-- check: NAME". Findings are fetched a page at a time, so memory
 * does not grow with the books. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/session.h"

enum {
    AUDIT_PAGE_ROWS = 500,
    AUDIT_NAME_SIZE = 64,
    AUDIT_DETAIL_SIZE = 320,
    AUDIT_CURRENCY_SIZE = 4,
    /* The totals of damaged books need not fit in 64 bits, so they stay decimal text. */
    AUDIT_TOTAL_SIZE = 40,
};

/* Valid during the callback only. */
struct audit_finding {
    const char *check;   /* its name */
    const char *subject; /* p_N, m_N, t_N, or "books" */
    const char *detail;
};

/* Fill in the first four fields. */
struct audit {
    PGconn *connection;
    void (*report)(void *context, const struct audit_finding *finding);
    /* Optional. `total` is 0 where it is not known. */
    void (*progress)(void *context, const char *stage, int64_t done, int64_t total);
    void *context;
    int checks; /* run so far */
    int64_t findings;
};

/* Those up to AUDIT_HOUSE are where the money came from, and add up to the same as the rest. */
enum audit_total {
    AUDIT_PLAY_MONEY,
    AUDIT_CASH,
    AUDIT_BANK,
    AUDIT_OWED,
    AUDIT_PROVIDER_FEES,
    AUDIT_HOUSE,
    AUDIT_WALLETS,
    AUDIT_ESCROW,
    AUDIT_SUSPENSE,
    AUDIT_WITHDRAWALS,
    AUDIT_EQUITY,
    AUDIT_FEES,
    AUDIT_TOTAL_COUNT,
};

struct audit_totals {
    char currency[AUDIT_CURRENCY_SIZE]; /* "" before the first start */
    bool sandbox;
    int64_t wallets;
    int64_t pots;
    int64_t open_pots;
    int64_t transactions;
    int64_t transfers;
    char sums[AUDIT_TOTAL_COUNT][AUDIT_TOTAL_SIZE];
};

/* The checks that need nothing but the books. */
const char *audit_book_checks(void);

/* Checks the schema and takes the snapshot, which lasts until the connection is closed.
 * Here and below, false means that the audit could not run. A finding is no failure. */
bool audit_begin(struct audit *audit, struct pg_error *error);

bool audit_check(struct audit *audit, const char *checks, struct pg_error *error);

bool audit_read_totals(const struct audit *audit, struct audit_totals *totals,
                       struct pg_error *error);

/* These three are for checks that are written in C. */

/* Calls `visit` for each row of `query`, holding `page_rows` of them at a time. It must not use the
 * connection, which is already fetching the next page. */
bool audit_scan(struct audit *audit, const char *query, int page_rows,
                void (*visit)(void *context, const PGresult *rows, int row), void *context,
                struct pg_error *error);

__attribute__((format(printf, 4, 5))) void
audit_report(struct audit *audit, const char *check, const char *subject, const char *format, ...);

void audit_progress(const struct audit *audit, const char *stage, int64_t done, int64_t total);
