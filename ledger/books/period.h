/* Closes the books through a past day, and freezes their totals. Blocking. */
#pragma once

#include <stdint.h>

#include "ledger/pg/session.h"

struct period_close {
    const char *through; /* YYYY-MM-DD */
    const char *reason;
    int64_t member_id;       /* or 0 for a command, which gives its shell_user */
    const char *shell_user;  /* or NULL */
    const char *idempotency; /* the reply to remember under an idempotency key, or NULL */
};

/* Waits for postings of those days that have yet to commit. Returns the row of an action, for
 * PQclear: a refusal's code, or else the period as JSON. NULL on failure. */
PGresult *period_close(PGconn *connection, const struct period_close *close,
                       struct pg_error *error);
