/* Stored lobbies and matches, for showing. Each reply has a row per record, newest first. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/host/record.h"

/* One row, whose record may be not found. */
void catalog_find(struct pg_call call, int64_t match_id);

/* Up to `most` public lobbies with a free seat and an id below `before`. */
void catalog_open_lobbies(struct pg_call call, int64_t before, int most);

/* Up to `most` matches that the player has started, with an id below `before`. */
void catalog_history(struct pg_call call, int64_t player_id, int64_t before, int most);

/* Release with record_free. */
struct record catalog_read(const PGresult *rows, int row);
