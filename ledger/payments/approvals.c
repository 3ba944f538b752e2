#include "ledger/payments/approvals.h"

/* A statement for each filter, so that the short queues are read by their own indexes. */
#define LIST(json, table, filter)                             \
    "select " json "(" table ") from " table " where " filter \
    " and id < $1 order by id desc limit $2"

void approvals_withdrawals(struct pg_call call, enum withdrawal_filter filter, int64_t before,
                           int most)
{
    static const char *const LISTS[] = {
        [WITHDRAWALS_ALL] = LIST("staff_withdrawal_json", "withdrawals", "true"),
        [WITHDRAWALS_PENDING] = LIST("staff_withdrawal_json", "withdrawals", "ended_at is null"),
        [WITHDRAWALS_HELD] =
            LIST("staff_withdrawal_json", "withdrawals", "ended_at is null and status = 'held'"),
    };
    PG_SEND(call, LISTS[filter], PG_INT(before), PG_INT(most));
}

void approvals_suspense(struct pg_call call, int64_t before, int most)
{
    PG_SEND(call, LIST("deposit_json", "deposits", "in_suspense > 0"), PG_INT(before),
            PG_INT(most));
}

void approvals_proposals(struct pg_call call, bool only_pending, int64_t before, int most)
{
    PG_SEND(call,
            only_pending ? LIST("proposal_json", "proposals", "decided_at is null")
                         : LIST("proposal_json", "proposals", "true"),
            PG_INT(before), PG_INT(most));
}

void approvals_decide_withdrawal(struct staff_action staff_action, int64_t withdrawal_id,
                                 bool approved)
{
    ACTION_SEND(staff_action.action, "staff_decide_withdrawal($2, $3, $4, $5)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(withdrawal_id),
                PG_BOOL(approved));
}

void approvals_refund_deposit(struct staff_action staff_action, int64_t deposit_id)
{
    ACTION_SEND(staff_action.action, "staff_refund_deposit($2, $3, $4)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(deposit_id));
}

void approvals_propose(struct staff_action staff_action, const char *proposal)
{
    ACTION_SEND(staff_action.action, "staff_propose($2, $3, $4)", PG_INT(staff_action.member_id),
                staff_action.reason, proposal);
}

void approvals_decide_proposal(struct staff_action staff_action, int64_t proposal_id, bool approved)
{
    ACTION_SEND(staff_action.action, "staff_decide_proposal($2, $3, $4, $5)",
                PG_INT(staff_action.member_id), staff_action.reason, PG_INT(proposal_id),
                PG_BOOL(approved));
}
