#include "lobby/social/chat.h"

#include <stddef.h>

void chat_read(struct pg_call call, int64_t player_id, int64_t match_id)
{
    ACTION_SEND(((struct action){call, NULL}), "read_chat($2, $3, $4)", PG_INT(player_id),
                PG_INT(match_id), PG_INT(CHAT_CHARACTERS_MAX));
}

void chat_say(struct action action, int64_t player_id, int64_t match_id, const char *text)
{
    ACTION_SEND(action, "post_chat($2, $3, $4)", PG_INT(player_id), PG_INT(match_id), text);
}

void chat_mute(struct action action, int64_t player_id, int64_t match_id, bool muted)
{
    ACTION_SEND(action, "set_mute($2, $3, $4)", PG_INT(player_id), PG_INT(match_id),
                PG_BOOL(muted));
}

void chat_report(struct action action, int64_t player_id, int64_t match_id, int64_t accused_id,
                 const char *note)
{
    ACTION_SEND(action, "report_chat($2, $3, $4, $5)", PG_INT(player_id), PG_INT(match_id),
                PG_INT(accused_id), note);
}
