/* What every way into a game shares: its terms, eligibility, and room on this node. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <jansson.h>

#include "api/rest/request.h"
#include "lobby/match/terms.h"
#include "lobby/seating/eligibility.h"
#include "lobby/store/seating.h"

struct api;

/* A free classic duel under this node's settings. */
struct terms join_terms(const struct api *api);

/* False for a stake in a format that this node plays only for free. */
bool join_allows(const struct api *api, const struct terms *terms, struct problem *problem);

/* Those terms, with the stake, mode, format and clock of the request's body. */
bool join_read_terms(const struct rest_request *request, struct terms *terms,
                     struct problem *problem);

/* The player is judged by where this request comes from. */
struct eligibility_query join_apply(const struct rest_request *request,
                                    struct player_status *player_status, int64_t stake);

/* Each of `reasons`, with its remedy. */
json_t *join_reasons(const struct eligibility_query *eligibility_query, unsigned reasons);

/* Replies `not_eligible`. */
void join_refuse(struct rest_request *request, const struct eligibility_query *eligibility_query,
                 unsigned reasons);

/* Stores the snapshot's roster, as it is after the caller came or went, and replies with it. */
void join_commit(struct rest_request *request, int status, const struct seating_snapshot *snapshot);

/* The same if the caller is eligible. The roster has them in it, unless there is a `refusal`. */
void join_take_seat(struct rest_request *request, int status, struct seating_snapshot *snapshot,
                    enum refusal refusal);
