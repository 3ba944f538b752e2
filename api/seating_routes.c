/* Eligibility, and opening, joining and leaving a lobby. A change is decided on a snapshot, and its
 * reply is made before the commit, so that the two can be stored together. */
#include <string.h>

#include "api/handlers.h"
#include "api/input.h"
#include "api/state.h"
#include "api/terms_input.h"
#include "api/views.h"
#include "lobby/store/decode.h"
#include "lobby/store/seating.h"

enum {
    RESERVED_SHARE = 16
};

static json_t *view_reasons(const struct application *application, unsigned reasons)
{
    json_t *list = json_array();
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (reasons & 1U << reason) {
            char detail[INELIGIBLE_DETAIL_SIZE];
            ineligible_detail(reason, application, detail);
            json_array_append_new(
                list, json_pack("{s:s, s:s}", "code", ineligible_code(reason), "detail", detail));
        }
    }
    return list;
}

/* The player is judged by where this request comes from. */
static struct application apply(const struct exchange *exchange, struct standing *standing,
                                int64_t stake)
{
    memcpy(standing->location, exchange->asker.visitor.location, sizeof standing->location);
    return (struct application){&exchange->api->options.policy, standing, stake, 0};
}

static bool read_queried_stake(const struct exchange *exchange, int64_t *stake,
                               struct problem *problem)
{
    char text[QUERY_VALUE_SIZE];
    bool found = exchange_query(exchange, "stake", text) == HTTP_QUERY_FOUND;
    return input_amount_text(found ? text : NULL, "stake", stake, problem);
}

static void on_standing(struct exchange *exchange, const PGresult *rows)
{
    struct standing standing = seating_read_standing(rows);
    struct application application = apply(exchange, &standing, 0);
    struct problem problem;
    if (!read_queried_stake(exchange, &application.stake, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    unsigned reasons = eligibility_check(&application);
    exchange_reply(exchange, 200,
                   json_pack("{s:b, s:o}", "eligible", reasons == 0, "reasons",
                             view_reasons(&application, reasons)));
}

void get_eligibility(struct exchange *exchange)
{
    seating_look_at_player(exchange_read(exchange, on_standing), exchange->caller.player.id);
}

static void commit(struct exchange *exchange, int status, const struct seating_snapshot *snapshot)
{
    exchange->asker.trail.match_id = snapshot->record.roster.id;
    json_t *lobby = view_record(exchange->api, &snapshot->record, exchange->caller.player.id);
    struct seating_change change = {
        .roster = &snapshot->record.roster,
        .standing = &snapshot->standing,
        .owner = host_node(exchange->api->host),
        .memo = exchange_stage(exchange, status, lobby),
    };
    seating_commit(exchange_commit(exchange), &change);
}

/* `snapshot` has the roster with the player in it, unless there is a `refusal`. */
static void take_seat(struct exchange *exchange, int status, struct seating_snapshot *snapshot,
                      enum refusal refusal)
{
    const struct roster *roster = &snapshot->record.roster;
    struct application application = apply(exchange, &snapshot->standing, roster->terms.stake);
    unsigned reasons = eligibility_check(&application);
    if (refusal == REFUSAL_NONE && reasons == 0) {
        commit(exchange, status, snapshot);
        return;
    }

    refusal = refusal == REFUSAL_NONE ? REFUSAL_NOT_ELIGIBLE : refusal;
    struct problem problem = problem_of_refusal(refusal);
    json_t *json = problem_json(&problem);
    if (refusal == REFUSAL_NOT_ELIGIBLE) {
        json_object_set_new(json, "reasons", view_reasons(&application, reasons));
    }
    exchange_reply(exchange, problem.status, json);
}

static bool read_terms(const struct exchange *exchange, struct terms *terms,
                       struct problem *problem)
{
    const struct api_options *options = &exchange->api->options;
    *terms = (struct terms){
        .fee_bps = options->fee_bps,
        .rules_version = RULES_VERSION,
        .timing = options->timing,
    };
    if (!input_terms(exchange->body, terms, problem)) {
        return false;
    }
    *problem = problem_of(PROBLEM_FORMAT_NOT_STAKED);
    return terms->stake == 0 || options->staked_formats & 1U << terms->format;
}

static void on_look_to_open(struct exchange *exchange, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    struct company company;
    bool private = false;
    if (!read_terms(exchange, &terms, &problem) ||
        !input_company(exchange->body, &terms, &company, &problem) ||
        !input_flag(exchange->body, "private", OPTIONAL, &private, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }

    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = &snapshot.record.roster;
    *roster = roster_new(snapshot.new_id, &terms);
    memcpy(roster->created_at, snapshot.now, sizeof roster->created_at);
    if (private) {
        roster_lock(roster, random_number());
    }
    roster_open(roster, &exchange->caller.player, &company);
    take_seat(exchange, 201, &snapshot, REFUSAL_NONE);
}

/* Every seat must be able to have a socket, and some to spare for one that replaces another. */
static bool has_room_for_lobby(const struct api *api)
{
    size_t connections = net_server_limits(api->server)->connections;
    return host_seat_count(api->host) + api->opening_seats + SEATS_MAX <=
           connections - connections / RESERVED_SHARE;
}

/* Bad terms count as a duel here, and are refused with the rest of the body. */
static int seats_asked_for(const json_t *body)
{
    enum mode mode = MODE_CLASSIC;
    enum format format = FORMAT_DUEL;
    struct problem problem;
    return format_seats(input_variant(body, &mode, &format, &problem) ? format : FORMAT_DUEL);
}

void post_lobby(struct exchange *exchange)
{
    if (exchange->opening_seats == 0) {
        if (!has_room_for_lobby(exchange->api)) {
            exchange_fail(exchange, problem_of(PROBLEM_BUSY));
            return;
        }
        exchange->opening_seats = (size_t)seats_asked_for(exchange->body);
        exchange->api->opening_seats += exchange->opening_seats;
    }
    seating_look(exchange_read(exchange, on_look_to_open), exchange->caller.player.id, 0);
}

static void on_look_to_join(struct exchange *exchange, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    const char *code = NULL;
    if (view_can_show(&snapshot.record, &problem) &&
        input_text(exchange->body, "code", OPTIONAL, &code, &problem)) {
        take_seat(exchange, 200, &snapshot,
                  roster_join(&snapshot.record.roster, &exchange->caller.player, code));
    } else {
        exchange_fail(exchange, problem);
    }
    record_free(&snapshot.record);
}

static void on_look_to_leave(struct exchange *exchange, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    if (!view_can_show(&snapshot.record, &problem)) {
        exchange_fail(exchange, problem);
    } else {
        enum refusal refusal = roster_leave(&snapshot.record.roster, exchange->caller.player.id);
        if (refusal == REFUSAL_NONE) {
            commit(exchange, 200, &snapshot);
        } else {
            exchange_fail(exchange, problem_of_refusal(refusal));
        }
    }
    record_free(&snapshot.record);
}

static void look_at_lobby(struct exchange *exchange, exchange_step_fn step)
{
    if (exchange->path_id == 0) {
        exchange_fail(exchange, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else {
        seating_look(exchange_read(exchange, step), exchange->caller.player.id, exchange->path_id);
    }
}

void post_join(struct exchange *exchange)
{
    look_at_lobby(exchange, on_look_to_join);
}

void post_leave(struct exchange *exchange)
{
    look_at_lobby(exchange, on_look_to_leave);
}
