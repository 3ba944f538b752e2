#include "api/rest/join.h"

#include <string.h>

#include "api/json/terms_input.h"
#include "api/json/views.h"
#include "api/state.h"

enum {
    RESERVED_SHARE = 16
};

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

bool join_read_terms(const struct exchange *exchange, struct terms *terms, struct problem *problem)
{
    *terms = join_terms(exchange->api);
    return input_terms(exchange->body, terms, problem) &&
           join_allows(exchange->api, terms, problem);
}

struct eligibility_query join_apply(const struct exchange *exchange,
                                    struct player_status *player_status, int64_t stake)
{
    memcpy(player_status->location, exchange->asker.visitor.location,
           sizeof player_status->location);
    return (struct eligibility_query){&exchange->api->options.policy, player_status, stake, 0};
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

void join_refuse(struct exchange *exchange, const struct eligibility_query *eligibility_query,
                 unsigned reasons)
{
    struct problem problem = problem_of_refusal(REFUSAL_NOT_ELIGIBLE);
    json_t *json = problem_json(&problem);
    json_object_set_new(json, "reasons", join_reasons(eligibility_query, reasons));
    exchange_reply(exchange, problem.status, json);
}

void join_commit(struct exchange *exchange, int status, const struct seating_snapshot *snapshot)
{
    exchange->asker.trail.match_id = snapshot->record.roster.id;
    json_t *lobby = view_record(exchange->api, &snapshot->record, exchange->caller.player.id);
    struct seating_change change = {
        .roster = &snapshot->record.roster,
        .player_status = &snapshot->player_status,
        .owner = runtime_node(exchange->api->runtime),
        .memo = exchange_stage(exchange, status, lobby),
    };
    seating_commit(exchange_commit(exchange), &change);
}

void join_take_seat(struct exchange *exchange, int status, struct seating_snapshot *snapshot,
                    enum refusal refusal)
{
    const struct roster *roster = &snapshot->record.roster;
    struct eligibility_query eligibility_query =
        join_apply(exchange, &snapshot->player_status, roster->terms.stake);
    unsigned reasons = eligibility_check(&eligibility_query);
    if (refusal != REFUSAL_NONE && refusal != REFUSAL_NOT_ELIGIBLE) {
        exchange_fail(exchange, problem_of_refusal(refusal));
    } else if (refusal != REFUSAL_NONE || reasons != 0) {
        join_refuse(exchange, &eligibility_query, reasons);
    } else {
        join_commit(exchange, status, snapshot);
    }
}

size_t join_room(const struct api *api)
{
    /* Every seat must be able to have a socket, and some to spare for one that replaces another. */
    size_t connections = net_server_limits(api->server)->connections;
    size_t most = connections - connections / RESERVED_SHARE;
    size_t taken = runtime_seat_count(api->runtime) + api->opening_seats;
    return taken < most ? most - taken : 0;
}
