#include "lobby/store/timeline.h"

void timeline_of_match(struct pg_call call, int64_t match_id)
{
    PG_SEND(call, "select match_timeline($1)", PG_INT(match_id));
}

void timeline_find_players(struct pg_call call, int64_t player_id, const char *name, int most)
{
    PG_SEND(call, "select find_players($1, $2, $3)", PG_INT(player_id), name, PG_INT(most));
}

void timeline_matches_of(struct pg_call call, int64_t player_id, int64_t before, int most)
{
    PG_SEND(call,
            "select match_card(m) from matches m where id = any (array("
            "select match_id from appearances where player_id = $1 and match_id < $2 "
            "order by match_id desc limit $3)) order by id desc",
            PG_INT(player_id), PG_INT(before), PG_INT(most));
}
