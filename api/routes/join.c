#include "api/routes/join.h"

#include <string.h>

#include "api/json/terms_input.h"
#include "api/json/views.h"
#include "api/state.h"

struct terms join_terms(const struct api *api)
{
    return (struct terms){
        .fee_bps = api->options.fee_bps,
        .rules_version = RULES_VERSION,
        .timing = api->options.timing,
    };
}

bool join_allows(const struct api *api, const struct terms *terms, struct problem *problem)
{
    *problem = problem_of(PROBLEM_FORMAT_NOT_STAKED);
    return terms->stake == 0 || api->options.staked_formats & 1U << terms->format;
}

bool join_read_terms(const struct rest_request *request, struct terms *terms,
                     struct problem *problem)
{
    *terms = join_terms(API(request));
    return input_terms(request->body, terms, problem) && join_allows(API(request), terms, problem);
}

struct eligibility_query join_apply(const struct rest_request *request,
                                    struct player_status *player_status, int64_t stake)
{
    memcpy(player_status->location, request->target.peer.location, sizeof player_status->location);
    return (struct eligibility_query){&API(request)->options.policy, player_status, stake, 0};
}

json_t *join_reasons(const struct eligibility_query *eligibility_query, unsigned reasons)
{
    json_t *list = json_array();
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (reasons & 1U << reason) {
            char detail[INELIGIBLE_DETAIL_SIZE];
            ineligible_detail(reason, eligibility_query, detail);
            json_array_append_new(
                list, json_pack("{s:s, s:s}", "code", ineligible_code(reason), "detail", detail));
        }
    }
    return list;
}

void join_refuse(struct rest_request *request, const struct eligibility_query *eligibility_query,
                 unsigned reasons)
{
    struct problem problem = problem_of_refusal(REFUSAL_NOT_ELIGIBLE);
    json_t *json = problem_json(&problem);
    json_object_set_new(json, "reasons", join_reasons(eligibility_query, reasons));
    request_reply(request, problem.status, json);
}

void join_commit(struct rest_request *request, int status, const struct seating_snapshot *snapshot)
{
    request->target.log.match_id = snapshot->record.roster.id;
    json_t *lobby = view_record(API(request)->runtime, API(request)->socket_url, &snapshot->record,
                                request->caller.player.id);
    struct seating_change change = {
        .roster = &snapshot->record.roster,
        .player_status = &snapshot->player_status,
        .owner = runtime_node(API(request)->runtime),
        .memo = request_stage(request, status, lobby),
    };
    seating_commit(request_commit(request), &change);
}

void join_take_seat(struct rest_request *request, int status, struct seating_snapshot *snapshot,
                    enum refusal refusal)
{
    const struct roster *roster = &snapshot->record.roster;
    struct eligibility_query eligibility_query =
        join_apply(request, &snapshot->player_status, roster->terms.stake);
    unsigned reasons = eligibility_check(&eligibility_query);
    if (refusal != REFUSAL_NONE && refusal != REFUSAL_NOT_ELIGIBLE) {
        request_fail(request, problem_of_refusal(refusal));
    } else if (refusal != REFUSAL_NONE || reasons != 0) {
        join_refuse(request, &eligibility_query, reasons);
    } else {
        join_commit(request, status, snapshot);
    }
}
