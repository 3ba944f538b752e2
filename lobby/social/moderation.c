#include "lobby/social/moderation.h"

#include "engine/base/names.h"

static const char *const DECISIONS[] = {
    [CHAT_DISMISS] = "dismiss",
    [CHAT_SILENCE] = "silence",
    [CHAT_SUSPEND] = "suspend",
};

int chat_decision_named(const char *name)
{
    return NAMES_FIND(DECISIONS, name);
}

void moderation_open_reports(struct pg_call call, int64_t after, int most)
{
    PG_SEND(call,
            "select chat_report_json(r) from chat_reports r "
            "where decided_at is null and id > $1 order by id limit $2",
            PG_INT(after), PG_INT(most));
}

void moderation_decided_reports(struct pg_call call, int64_t before, int most)
{
    PG_SEND(call,
            "select chat_report_json(r) from chat_reports r "
            "where decision is not null and id < $1 order by id desc limit $2",
            PG_INT(before), PG_INT(most));
}

void moderation_report(struct pg_call call, int64_t report_id)
{
    ACTION_SEND(((struct action){call, NULL}), "read_chat_report($2)", PG_INT(report_id));
}

void moderation_conduct(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select conduct_json($1)", PG_INT(player_id));
}

void moderation_decide(struct staff_action staff_action, int64_t report_id,
                       enum chat_decision decision, int64_t days)
{
    ACTION_SEND(staff_action.action, "staff_decide_chat_report($2, $3, $4, $5, nullif($6, 0))",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(report_id),
                DECISIONS[decision], PG_INT(days));
}

void moderation_unsilence(struct staff_action staff_action, int64_t player_id)
{
    ACTION_SEND(staff_action.action, "staff_unsilence($2, $3, $4)", PG_INT(staff_action.member_id),
                staff_action.reason, PG_INT(player_id));
}
