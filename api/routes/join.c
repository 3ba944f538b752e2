#include "api/routes/join.h"

#include <string.h>

struct eligibility_query join_query(const struct rest_request *request, const struct policy *policy,
                                    struct player_status *player_status, int64_t stake)
{
    memcpy(player_status->location, request->target.peer.location, sizeof player_status->location);
    return (struct eligibility_query){
        .policy = policy, .player_status = player_status, .stake = stake};
}

json_t *join_reasons(const struct eligibility_query *query, unsigned reasons)
{
    json_t *list = json_array();
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (reasons & 1U << reason) {
            char detail[INELIGIBLE_DETAIL_SIZE];
            ineligible_detail(reason, query, detail);
            json_array_append_new(
                list, json_pack("{s:s, s:s}", "code", ineligible_code(reason), "detail", detail));
        }
    }
    return list;
}

void join_refuse(struct rest_request *request, const struct eligibility_query *query,
                 unsigned reasons)
{
    struct problem problem = problem_of_refusal(REFUSAL_NOT_ELIGIBLE);
    json_t *json = problem_json(&problem);
    json_object_set_new(json, "reasons", join_reasons(query, reasons));
    request_reply(request, problem.status, json);
}
