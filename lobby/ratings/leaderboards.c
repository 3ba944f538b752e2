#include "lobby/ratings/leaderboards.h"

#include <errno.h>
#include <stdlib.h>

/* A number within `bound` of zero, and then `end`. */
static bool take_number(const char **text, char end, int64_t bound, int64_t *number)
{
    char *rest = NULL;
    errno = 0;
    *number = strtoll(*text, &rest, 10);
    bool taken = errno == 0 && rest != *text && *rest == end;
    *text = rest + 1;
    return taken && *number >= -bound && *number <= bound;
}

bool board_cursor_parse(const char *text, struct board_cursor *cursor)
{
    return take_number(&text, '_', INT32_MAX, &cursor->score) &&
           take_number(&text, '_', INT32_MAX, &cursor->wins) &&
           take_number(&text, '\0', INT64_MAX, &cursor->player_id);
}

void leaderboards_page(struct pg_call call, const char *board, int64_t caller_id,
                       struct board_cursor after, int size)
{
    PG_SEND(call, "select leaderboard_json($1, $2, $3, $4, $5, $6)", board, PG_INT(caller_id),
            PG_INT(after.score), PG_INT(after.wins), PG_INT(after.player_id), PG_INT(size));
}

void leaderboards_seasons(struct pg_call call, const char *before, int most)
{
    PG_SEND(call, "select * from list_seasons($1, $2)", before, PG_INT(most));
}

void leaderboards_profile(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select profile_json($1)", PG_INT(player_id));
}

void leaderboards_profile_named(struct pg_call call, const char *username)
{
    PG_SEND(call,
            "select profile_json((select id from players "
            "where lower(username) = lower($1 collate \"C\")))",
            username);
}

void leaderboards_ratings(struct pg_call call, const char *ids)
{
    PG_SEND(call, "select ratings_json(string_to_array($1, ',')::bigint[])", ids);
}

void leaderboards_match_ratings(struct pg_call call, int64_t match_id)
{
    PG_SEND(call, "select match_ratings_json($1)", PG_INT(match_id));
}
