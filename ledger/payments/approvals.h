/* What finance decides. Lists give a row of JSON for each item with an id below `before`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/accounts/staff.h"

enum withdrawal_filter {
    WITHDRAWALS_ALL,
    WITHDRAWALS_PENDING, /* not yet ended, the held ones included */
    WITHDRAWALS_HELD,
};

void approvals_withdrawals(struct pg_call call, enum withdrawal_filter filter, int64_t before,
                           int most);
void approvals_suspense(struct pg_call call, int64_t before, int most);
void approvals_proposals(struct pg_call call, bool only_pending, int64_t before, int most);

void approvals_decide_withdrawal(struct staff_action staff_action, int64_t withdrawal_id,
                                 bool approved);
void approvals_refund_deposit(struct staff_action staff_action, int64_t deposit_id);

/* `proposal` is a JSON object of the table's columns. */
void approvals_propose(struct staff_action staff_action, const char *proposal);
void approvals_decide_proposal(struct staff_action staff_action, int64_t proposal_id,
                               bool approved);
