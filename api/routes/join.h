/* What lobbies, the queue and arenas share: asking whether the caller may join, and saying why not.
 */
#pragma once

#include "api/rest/request.h"
#include "lobby/seating/eligibility.h"

/* The player is judged by where this request comes from. */
struct eligibility_query join_query(const struct rest_request *request, const struct policy *policy,
                                    struct player_status *player_status, int64_t stake);

/* Each of `reasons`, with its remedy. */
json_t *join_reasons(const struct eligibility_query *query, unsigned reasons);

/* Replies `not_eligible`. */
void join_refuse(struct rest_request *request, const struct eligibility_query *query,
                 unsigned reasons);
