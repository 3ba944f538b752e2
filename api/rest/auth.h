/* Lets a request through to its route only if the route's access names who sent it, and they are
 * within their rates. A route that names nobody admits nobody. */
#pragma once

#include "api/auth/webhook.h"
#include "api/rest/exchange.h"

/* Ends in exchange_begin or exchange_turn_away. */
void admission_check(struct exchange *exchange, const struct http_request *request);

/* What the route's requests must be signed with, or NULL if they need not be. */
const struct webhook_secret *admission_secret(const struct api *api, const struct route *route);
