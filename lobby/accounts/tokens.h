/* Signing in, and finding who a bearer token belongs to. A token is 256 random bits, and only its
 * hash reaches the database. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/accounts/digest.h"
#include "lobby/roster.h"

#define TOKEN_PREFIX "bar_"

enum {
    TOKEN_SIZE = sizeof TOKEN_PREFIX - 1 + DIGEST_SIZE,
    SANDBOX_PLAY_MONEY = 10000,
};

struct caller {
    struct player player;
    int rating;
    int64_t match_id;      /* the seat held now, or 0 */
    int64_t expires_in_ms; /* of the token; below zero once it has expired */
    bool expired_in_match; /* it was still good when the seat at match_id was taken */
};

void token_new(char token[TOKEN_SIZE]);

/* Finds or makes the player of this name, and gives them `token`. */
void tokens_sign_in_sandbox(struct pg_call call, const char *username, const char *token,
                            int64_t ttl_ms);
struct player tokens_read_player(const PGresult *rows);

void tokens_look_up(struct pg_call call, const char *token);

/* False if nobody has the token. */
bool tokens_read_caller(const PGresult *rows, struct caller *caller);

/* A look-up does not wait for the standby, since most callers go on to a statement that does. One
 * that shows the caller's own fields sends this first. */
void tokens_confirm_caller(struct pg_call call);

/* Deletes old tokens and memos, if no node has just done so. */
void tokens_sweep(struct pg_call call);
