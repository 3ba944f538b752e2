#include "lobby/social/invites.h"

void invites_find(struct pg_call call, const char *code)
{
    PG_SEND(call, "select max(id + 0) from matches where code = $1 having count(*) > 0", code);
}

void rematch_look(struct pg_call call, int64_t player_id, int64_t match_id)
{
    PG_SEND(call, "select * from rematch_snapshot($1, $2)", PG_INT(player_id), PG_INT(match_id));
}

const char *rematch_read_refusal(const PGresult *rows)
{
    return pg_text(rows, 0, 4);
}

void rematch_show(struct pg_call call, int64_t player_id, int64_t match_id)
{
    ACTION_SEND(((struct action){call, NULL}), "read_rematch($2, $3)", PG_INT(player_id),
                PG_INT(match_id));
}

void rematch_decline(struct action action, int64_t player_id, int64_t match_id)
{
    ACTION_SEND(action, "decline_rematch($2, $3)", PG_INT(player_id), PG_INT(match_id));
}
