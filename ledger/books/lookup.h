/* Looks things up for staff: transactions, and the audits that have run. All give JSON. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "ledger/books/chart.h"
#include "ledger/pg/call.h"
#include "ledger/pg/session.h"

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
