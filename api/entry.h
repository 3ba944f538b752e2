/* What every way into a game shares: its terms, eligibility, and room on this node. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <jansson.h>

#include "api/exchange.h"
#include "lobby/eligibility.h"
#include "lobby/terms.h"

/* A free classic duel under this node's settings. */
struct terms entry_terms(const struct api *api);

/* Those terms, with the stake, mode, format and clock of the request's body. */
bool entry_read_terms(const struct exchange *exchange, struct terms *terms,
                      struct problem *problem);

/* The player is judged by where this request comes from. */
struct application entry_apply(const struct exchange *exchange, struct standing *standing,
                               int64_t stake);

/* Each of `reasons`, with its remedy. */
json_t *entry_reasons(const struct application *application, unsigned reasons);

/* Replies `not_eligible`. */
void entry_refuse(struct exchange *exchange, const struct application *application,
                  unsigned reasons);

/* How many more seats this node can run. */
size_t entry_room(const struct api *api);
