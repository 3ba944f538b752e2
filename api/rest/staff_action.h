/* What the routes for staff's staff actions share. Every staff action gives a reason, which goes in
 * the log. */
#pragma once

#include <stdbool.h>

#include "api/rest/exchange.h"
#include "lobby/accounts/staff.h"

/* Each replies, and returns false, if the body is wrong. The second also reads the flag `key`. */
bool staff_action_check_reason(struct exchange *exchange);
bool staff_action_read_switch(struct exchange *exchange, const char *key, bool *on);

/* After either. The exchange replies with the staff action's result. */
struct staff_action staff_action_of(struct exchange *exchange);
