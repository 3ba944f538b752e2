/* For routes that refuse a parameter which they do not know. `taken` starts at 0. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "api/rest/exchange.h"

/* NULL if it is absent, or blank as a form leaves it. One that cannot be decoded reads as "",
 * which nothing accepts. */
const char *query_take(const struct exchange *exchange, const char *name,
                       char value[QUERY_VALUE_SIZE], size_t *taken);

/* A misspelt bound that was ignored would give a wrong figure that looks right. */
bool query_took_all(const struct exchange *exchange, size_t taken, struct problem *problem);
