#include "lobby/arena/news.h"

#include <stdlib.h>

void arena_news_want(json_t *watchers, uint64_t socket, int64_t arena_id, int64_t player_id)
{
    json_array_append_new(watchers, json_pack("[I, I, I]", (json_int_t)socket, (json_int_t)arena_id,
                                              (json_int_t)player_id));
}

void arena_news_ask(struct pg_call call, const json_t *watchers)
{
    char *text = json_dumps(watchers, JSON_COMPACT);
    PG_SEND(call, "select * from read_arena_updates($1, $2)", text, PG_INT(ARENA_TOP_PLACES));
    free(text);
}

void arena_news_read(const PGresult *rows, arena_news_fn tell, void *context)
{
    struct arena_news news = {0};
    for (int row = 0; row < PQntuples(rows); row++) {
        if (PQgetisnull(rows, row, 1)) {
            news.arena_id = pg_int(rows, row, 0);
            news.arena = pg_text(rows, row, 2);
            news.standings = pg_text(rows, row, 3);
            news.games = pg_text(rows, row, 4);
        } else {
            news.socket = (uint64_t)pg_int(rows, row, 1);
            news.me = pg_text(rows, row, 5);
            tell(context, &news);
        }
    }
}
