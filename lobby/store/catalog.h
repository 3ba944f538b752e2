/* Stored lobbies and matches, for showing. Each reply has a row per record, newest first. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/runtime/store.h"

/* One row, whose record may be not found. */
void catalog_find(struct pg_call call, int64_t match_id);

/* The same for each id, in order. */
void catalog_find_each(struct pg_call call, const int64_t *ids, size_t count);

/* As catalog_find, but the record has no events. */
void catalog_find_roster(struct pg_call call, int64_t match_id);

/* Up to `most` public lobbies with a free seat and an id below `before`. */
void catalog_open_lobbies(struct pg_call call, int64_t before, int most);

/* Release with record_free. */
struct match_record catalog_read(const PGresult *rows, int row);

/* A row for each of `ids` that has events after its entry in `seqs`, in no order. */
void catalog_news(struct pg_call call, const int64_t *ids, const int64_t *seqs, size_t count,
                  int most);

struct match_news {
    int64_t match_id;
    /* Within the rows. After seq 0, for record_decode. After any other, up to `most` events for
     * record_decode_events. */
    const char *text;
};

struct match_news catalog_read_news(const PGresult *rows, int row);
