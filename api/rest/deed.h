/* What the routes for staff's deeds share. Every deed gives a reason, which goes in the log. */
#pragma once

#include <stdbool.h>

#include "api/rest/exchange.h"
#include "lobby/accounts/staff.h"

/* Each replies, and returns false, if the body is wrong. The second also reads the flag `key`. */
bool deed_check_reason(struct exchange *exchange);
bool deed_read_switch(struct exchange *exchange, const char *key, bool *on);

/* After either. The exchange replies with the deed's result. */
struct deed deed_of(struct exchange *exchange);
