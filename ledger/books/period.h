/* Closes the books through a past day, and freezes their totals. Blocking. */
#pragma once

#include <stdint.h>

#include "ledger/pg/session.h"

struct period_close {
    const char *through; /* YYYY-MM-DD */
    const char *reason;
    const char *override;    /* why it closes although a check fails, or NULL */
    int64_t member_id;       /* or 0 for a command, which gives its shell_user */
    const char *shell_user;  /* or NULL */
    const char *idempotency; /* the reply to remember under an idempotency key, or NULL */
};

/* A row for each check that comes before a close: its name, whether it passes, and a sentence. For
 * PQclear, or NULL on failure. */
PGresult *period_checks(PGconn *connection, const char *through, struct pg_error *error);

/* Waits for postings of those days that have yet to commit. Returns the row of an action, for
 * PQclear: a refusal's code, or else the period as JSON. NULL on failure. */
PGresult *period_close(PGconn *connection, const struct period_close *close,
                       struct pg_error *error);
