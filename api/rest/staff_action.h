/* A change that a staff member makes. Each gives a reason, which the transaction that makes it puts
 * in the staff log. */
#pragma once

#include <stdbool.h>

#include "api/rest/request.h"
#include "lobby/accounts/staff.h"

/* Each replies, and returns false, if the body is wrong. The second also reads the flag `key`. */
bool staff_action_check_reason(struct rest_request *request);
bool staff_action_read_switch(struct rest_request *request, const char *key, bool *on);

const char *staff_action_reason(const struct rest_request *request);

/* After either check. `function` takes the member as $2 and the reason as $3, and the request
 * replies with its result. */
#define STAFF_ACTION_SEND(request, function, ...)                             \
    ACTION_SEND(request_act(request), function, PG_INT((request)->member.id), \
                staff_action_reason(request), __VA_ARGS__)
