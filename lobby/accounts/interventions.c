#include "lobby/accounts/interventions.h"

#define LIST(filter) \
    "select intervention_json(v) from interventions v where " filter " order by id desc limit $2"

void interventions_list(struct pg_call call, bool only_open, int64_t before, int most)
{
    PG_SEND(call, only_open ? LIST("id < $1 and ended_at is null") : LIST("id < $1"),
            PG_INT(before), PG_INT(most));
}

void interventions_declare(struct staff_action staff_action, int64_t node, int64_t match_id)
{
    ACTION_SEND(staff_action.action,
                "staff_declare_incident($2, $3, nullif($4::bigint, 0), nullif($5::bigint, 0), $6)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(node), PG_INT(match_id),
                PG_INT(INCIDENTS_OPEN_MAX));
}

void interventions_clear(struct staff_action staff_action, int64_t intervention_id)
{
    ACTION_SEND(staff_action.action, "staff_clear_incident($2, $3, $4)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(intervention_id));
}

void interventions_void(struct staff_action staff_action, int64_t match_id)
{
    ACTION_SEND(staff_action.action, "staff_void_match($2, $3, $4)", PG_INT(staff_action.member_id),
                staff_action.reason, PG_INT(match_id));
}

void interventions_drain(struct staff_action staff_action, int64_t node)
{
    ACTION_SEND(staff_action.action, "staff_drain_node($2, $3, $4)", PG_INT(staff_action.member_id),
                staff_action.reason, PG_INT(node));
}

void interventions_decide(struct staff_action staff_action, int64_t intervention_id, bool approved)
{
    ACTION_SEND(staff_action.action, "staff_decide_intervention($2, $3, $4, $5)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(intervention_id),
                PG_BOOL(approved));
}
