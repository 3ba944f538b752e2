#include "lobby/accounts/tokens.h"

#include <stdio.h>
#include <string.h>

void token_new(char token[TOKEN_SIZE])
{
    char secret[DIGEST_SIZE];
    digest_random(secret);
    (void)snprintf(token, TOKEN_SIZE, TOKEN_PREFIX "%s", secret);
}

void tokens_sign_in_sandbox(struct pg_call call, const char *username, const char *token,
                            int64_t ttl_ms)
{
    char digest[DIGEST_SIZE];
    digest_of(token, strlen(token), digest);
    PG_SEND(call, "select id, username from sandbox_sign_in($1, decode($2, 'hex'), $3, $4)",
            username, digest, PG_INT(ttl_ms), PG_INT(SANDBOX_PLAY_MONEY));
}

struct player tokens_read_player(const PGresult *rows)
{
    struct player player = {.id = pg_int(rows, 0, 0)};
    (void)snprintf(player.username, sizeof player.username, "%s", pg_text(rows, 0, 1));
    return player;
}

void tokens_look_up(struct pg_call call, const char *token)
{
    char digest[DIGEST_SIZE];
    digest_of(token, strlen(token), digest);
    PG_SEND(call,
            "select id, username, rating, match_id, expires_in_ms, expired_in_match from callers "
            "where sha256 = decode($1, 'hex')",
            digest);
}

bool tokens_read_caller(const PGresult *rows, struct caller *caller)
{
    if (PQntuples(rows) == 0) {
        return false;
    }
    *caller = (struct caller){
        .player = tokens_read_player(rows),
        .rating = (int)pg_int(rows, 0, 2),
        .match_id = pg_int(rows, 0, 3),
        .expires_in_ms = pg_int(rows, 0, 4),
        .expired_in_match = pg_bool(rows, 0, 5),
    };
    return true;
}

void tokens_confirm_caller(struct pg_call call)
{
    pg_send(call, "select await_standby()", NULL, 0);
}

void tokens_sweep(struct pg_call call)
{
    pg_send(call, "select sweep()", NULL, 0);
}
