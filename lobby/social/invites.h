/* Finding a lobby by its code, and rematches: see migrations/functions/invites.sql. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"

/* One row with the id of the newest lobby or match that has this code, or none. */
void invites_find(struct pg_call call, const char *code);

/* Gives what seating_look does, with the rematch as the record, or else the match before it. */
void rematch_look(struct pg_call call, int64_t player_id, int64_t match_id);

/* A code within the rows, or NULL if the player may go on. */
const char *rematch_read_refusal(const PGresult *rows);

/* Gives rows as an action does. */
void rematch_show(struct pg_call call, int64_t player_id, int64_t match_id);

void rematch_decline(struct action action, int64_t player_id, int64_t match_id);
