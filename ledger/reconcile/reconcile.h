/* Reconciles a provider's statement with the books, from its bytes to the report. Blocking. */
#pragma once

#include <stdio.h>

#include "ledger/pg/session.h"
#include "ledger/reports/table_writer.h"
#include "ledger/statement/statement.h"

#define RECONCILE_OPTIONS "from", "to", "closing-balance", "show", STATEMENT_OPTIONS

/* Strings are borrowed. */
struct reconcile_request {
    struct statement_options options;
    int32_t from, to;            /* DAY_NONE leaves it to the statement's dates */
    const char *closing_balance; /* as typed, or NULL */
    bool with_matched;

    /* The caller's to fill in. */
    enum table_writer_format format;
    size_t listed_max;      /* findings of each outcome, or 0 for all */
    int64_t member_id;      /* or 0 for a command, which gives its shell_user */
    const char *shell_user; /* or NULL */
    FILE *out;
    FILE *aside; /* for the summary that goes with CSV */
};

/* `option` gives the value of each of RECONCILE_OPTIONS, or NULL. */
bool reconcile_request_read(const char *(*option)(const void *context, const char *name),
                            const void *context, struct reconcile_request *request,
                            struct statement_error *error);

enum reconcile_result {
    RECONCILE_AGREES,
    RECONCILE_DIFFERS,
    RECONCILE_UNCLEAR, /* `error` says what the file leaves open */
    RECONCILE_FAILED,  /* `error` says what failed in the database or the output */
};

enum reconcile_result reconcile_run(PGconn *connection, const struct reconcile_request *request,
                                    const char *bytes, size_t size, struct statement_error *error);
