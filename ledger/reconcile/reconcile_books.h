/* A reconciliation's statements to the database. Blocking. */
#pragma once

#include "ledger/pg/session.h"
#include "ledger/reconcile/reconciliation.h"

/* Opens one snapshot for the next two, and reads the currency, today and the last closed day. */
bool reconcile_books_begin(PGconn *connection, struct reconciliation *r, struct pg_error *error);

/* Gives the UTC day to each line with a local time. `*known` is whether `zone` is an IANA name. */
bool reconcile_books_apply_zone(PGconn *connection, const char *zone, struct reconciliation *r,
                                bool *known, struct pg_error *error);

/* Once the period is set and the references are indexed. Ends the snapshot. */
bool reconcile_books_load(PGconn *connection, struct reconciliation *r, struct pg_error *error);

struct reconcile_record {
    int64_t member_id;      /* or 0 for a command, which gives its shell_user */
    const char *shell_user; /* or NULL */
    const char *file_sha256;
    int64_t differences;
    const int64_t *closing_balance; /* the provider's, or NULL */
};

/* Keeps the result for the close, and what was cleared for the next period. `*recorded` is false if
 * the connection may only read. */
bool reconcile_books_record(PGconn *connection, const struct reconciliation *r,
                            const struct reconcile_record *record, bool *recorded,
                            struct pg_error *error);
