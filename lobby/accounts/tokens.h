/* Signing in and out, and finding who a bearer token belongs to. A token is 256 random bits, and
 * only its hash reaches the database. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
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

struct sign_in {
    const char *username; /* for a new player; may be NULL with an issuer */
    const char *token;
    int64_t ttl_ms;
};

struct signed_in {
    struct player player; /* its id is 0 if a new player gave no username, or a taken one */
    bool created;
};

void token_new(char token[TOKEN_SIZE]);
bool token_is_well_formed(const char *text);

/* Both find or make the player, and give them the token. */
void tokens_sign_in(struct pg_call call, struct sign_in sign_in, const char *issuer,
                    const char *subject);
void tokens_sign_in_sandbox(struct pg_call call, struct sign_in sign_in, const char *region,
                            const char *terms_version);
struct signed_in tokens_read_signed_in(const PGresult *rows);

/* A `token_id` of 0 ends all of the player's tokens. */
void tokens_sign_out(struct action action, int64_t player_id, int64_t token_id);

void tokens_look_up(struct pg_call call, const char *token);

/* False if nobody has the token. */
bool tokens_read_caller(const PGresult *rows, struct caller *caller);

/* Takes the tokens' digests with spaces between them, and gives a row for each, in order. */
void tokens_look_up_all(struct pg_call call, const char *digests);
bool tokens_read_caller_at(const PGresult *rows, int row, struct caller *caller);

/* A look-up does not wait for the standby, since most callers go on to a statement that does. One
 * that shows the caller's own fields sends this first. */
void tokens_confirm_caller(struct pg_call call);

/* Gives a row for each of `ids`, a bigint[], that has ended. They come in rising order. */
void tokens_find_ended(struct pg_call call, const char *ids);
