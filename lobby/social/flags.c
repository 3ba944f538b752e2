#include "lobby/social/flags.h"

void flags_report(struct action action, int64_t player_id, int64_t match_id, int64_t accused_id,
                  const char *note)
{
    ACTION_SEND(action, "report_outside_help($2, $3, $4, $5)", PG_INT(player_id), PG_INT(match_id),
                PG_INT(accused_id), note);
}

void flags_list(struct pg_call call, const char *status, int64_t player_id, int64_t before,
                int most)
{
    PG_SEND(call, "select list_flags($1, nullif($2::bigint, 0), $3, $4)", status, PG_INT(player_id),
            PG_INT(before), PG_INT(most));
}

void flags_read(struct pg_call call, int64_t flag_id)
{
    ACTION_SEND(((struct action){call, NULL}), "read_flag($2)", PG_INT(flag_id));
}

void flags_decide(struct staff_action staff_action, int64_t flag_id, bool confirmed)
{
    ACTION_SEND(staff_action.action, "staff_decide_flag($2, $3, $4, $5)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(flag_id),
                PG_BOOL(confirmed));
}
