/* Players' bearer tokens: making one, and finding whose one is. A token is 256 random bits, and
 * only its hash reaches the database. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/base/digest.h"
#include "ledger/pg/call.h"
#include "lobby/seating/roster.h"

#define TOKEN_PREFIX "bar_"

enum {
    TOKEN_SIZE = sizeof TOKEN_PREFIX - 1 + DIGEST_SIZE,
    SANDBOX_PLAY_MONEY = 10000,
};

struct caller {
    struct player player;
    int rating;
    int64_t match_id; /* the seat held now, or 0 */
    int64_t token_id;
    int64_t expires_in_ms; /* below zero once the token has expired */
    bool expired_in_match; /* it was still good when the seat at match_id was taken */
};

void token_new(char token[TOKEN_SIZE]);
bool token_is_well_formed(const char *text);

/* From a row's first two columns. */
struct player tokens_read_player(const PGresult *rows, int row);

void tokens_look_up(struct pg_call call, const char *token);

/* False if nobody has the token. */
bool tokens_read_caller(const PGresult *rows, struct caller *caller);

/* Takes the tokens' digests with spaces between them, and gives a row for each, in order. */
void tokens_look_up_all(struct pg_call call, const char *digests);
bool tokens_read_caller_at(const PGresult *rows, int row, struct caller *caller);

/* Gives a row for each of `ids`, a bigint[], that has ended. They come in rising order. */
void tokens_find_ended(struct pg_call call, const char *ids);
