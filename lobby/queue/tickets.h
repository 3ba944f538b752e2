/* A player's own ticket: taking it, reading it, and giving it back. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/match/terms.h"
#include "lobby/seating/eligibility.h"

/* Commits, with `memo` if there is one, only while the account is as in `player status`. Gives one
 * boolean: whether it did. */
void tickets_take(struct pg_call call, const struct player_status *player_status,
                  const struct terms *terms, const char *memo);

/* Gives JSON. */
void tickets_show(struct pg_call call, int64_t player_id);

enum cancellation {
    CANCELLATION_DONE,
    CANCELLATION_NO_TICKET,
    CANCELLATION_TOO_LATE,
};

void tickets_cancel(struct pg_call call, int64_t player_id);
enum cancellation tickets_read_cancellation(const PGresult *rows);
