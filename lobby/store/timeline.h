/* Looks things up for support. Each row is JSON. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"

/* One row, which is NULL if there is no such match. */
void timeline_of_match(struct pg_call call, int64_t match_id);

/* One row: {items, more}. `player_id` may be 0. */
void timeline_find_players(struct pg_call call, int64_t player_id, const char *name, int most);

/* A row for each match that the player has started, newest first. */
void timeline_matches_of(struct pg_call call, int64_t player_id, int64_t before, int most);
