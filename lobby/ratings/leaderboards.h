/* Reads ratings, profiles and leaderboards. Each statement gives JSON without ranks. Ratings are
 * written by the commit that ends a match: see rate_matches in the schema. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"

/* A board is named by its season's first day, YYYY-MM-DD, or is one of these. */
#define BOARD_OF_RATINGS "infinity"
#define BOARD_OF_THIS_SEASON NULL

/* The last entry of the page before. */
struct board_cursor {
    int64_t score;
    int64_t wins;
    int64_t player_id;
};

#define BOARD_TOP ((struct board_cursor){.score = INT32_MAX})

/* Reads a page's `next`. */
bool board_cursor_parse(const char *text, struct board_cursor *cursor);

void leaderboards_page(struct pg_call call, const char *board, int64_t caller_id,
                       struct board_cursor after, int size);

/* A row for each season, newest first. `before` is a first day, or NULL. */
void leaderboards_seasons(struct pg_call call, const char *before, int most);

/* These two give null unless the account is open. */
void leaderboards_profile(struct pg_call call, int64_t player_id);
void leaderboards_profile_named(struct pg_call call, const char *username);

/* `ids` are numbers with commas between them. */
void leaderboards_ratings(struct pg_call call, const char *ids);
void leaderboards_match_ratings(struct pg_call call, int64_t match_id);
