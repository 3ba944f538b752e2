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

/* Up to `most` matches that the player has started, with an id below `before`. Each row is an
 * entry, not a record. An invitation's address is `invite_prefix` and its code. */
void catalog_history(struct pg_call call, int64_t player_id, int64_t before, int most,
                     const char *socket_url, const char *invite_prefix);

struct history_entry {
    int64_t match_id;
    int64_t event_count; /* if it has no summary */
    const char *summary; /* within the rows: the item for a client, or NULL */
};

struct history_entry catalog_read_history(const PGresult *rows, int row);

/* `views` is a JSON list of ended matches, each as one of its players sees it. */
void catalog_store_summaries(struct pg_call call, const char *views);

/* Up to `most` public matches in play with an id below `before`. Each row is an item for a client,
 * not a record. */
void catalog_on_show(struct pg_call call, int64_t before, int most);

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
