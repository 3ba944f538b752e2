#include "lobby/accounts/tokens.h"

#include <stdio.h>
#include <string.h>

void token_new(char token[TOKEN_SIZE])
{
    char secret[DIGEST_SIZE];
    digest_random(secret);
    (void)snprintf(token, TOKEN_SIZE, TOKEN_PREFIX "%s", secret);
}

bool token_is_well_formed(const char *text)
{
    size_t prefix = strlen(TOKEN_PREFIX);
    return strlen(text) == TOKEN_SIZE - 1 && strncmp(text, TOKEN_PREFIX, prefix) == 0 &&
           strspn(text + prefix, "0123456789abcdef") == strlen(text + prefix);
}

struct player tokens_read_player(const PGresult *rows, int row)
{
    struct player player = {.id = pg_int(rows, row, 0)};
    (void)snprintf(player.username, sizeof player.username, "%s", PQgetvalue(rows, row, 1));
    return player;
}

void tokens_look_up(struct pg_call call, const char *token)
{
    PG_SEND(call,
            "select id, username, rating, match_id, token_id, expires_in_ms, expired_in_match "
            "from callers where sha256 = decode($1, 'hex')",
            DIGEST_OF(token));
}

void tokens_look_up_all(struct pg_call call, const char *digests)
{
    PG_SEND(call,
            "select id, username, rating, match_id, token_id, expires_in_ms, expired_in_match "
            "from string_to_table($1, ' ') with ordinality wanted (digest, place) "
            "left join lateral (select * from callers where sha256 = decode(digest, 'hex') "
            "                   offset 0) c on true order by place",
            digests);
}

bool tokens_read_caller(const PGresult *rows, struct caller *caller)
{
    return PQntuples(rows) > 0 && tokens_read_caller_at(rows, 0, caller);
}

bool tokens_read_caller_at(const PGresult *rows, int row, struct caller *caller)
{
    if (PQgetisnull(rows, row, 0)) {
        return false;
    }
    *caller = (struct caller){
        .player = tokens_read_player(rows, row),
        .rating = (int)pg_int(rows, row, 2),
        .match_id = pg_int(rows, row, 3),
        .token_id = pg_int(rows, row, 4),
        .expires_in_ms = pg_int(rows, row, 5),
        .expired_in_match = pg_bool(rows, row, 6),
    };
    return true;
}

void tokens_find_ended(struct pg_call call, const char *ids)
{
    PG_SEND(call,
            "select wanted from unnest($1::bigint[]) wanted "
            "where not exists (select from tokens where id = wanted) order by wanted",
            ids);
}
