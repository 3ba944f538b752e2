/* What the routes for staff's staff actions share. Every staff action gives a reason, which goes in
 * the log. */
#pragma once

#include <stdbool.h>

#include "api/rest/request.h"
#include "lobby/accounts/staff.h"

/* Each replies, and returns false, if the body is wrong. The second also reads the flag `key`. */
bool staff_action_check_reason(struct rest_request *request);
bool staff_action_read_switch(struct rest_request *request, const char *key, bool *on);

/* After either. The request replies with the staff action's result. */
struct staff_action staff_action_of(struct rest_request *request);
