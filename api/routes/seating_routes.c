/* Eligibility, and opening, joining and leaving a lobby. A change is decided on a snapshot, and its
 * reply is made before the commit, so that the two can be stored together. */
#include "api/json/input.h"
#include "api/json/terms_input.h"
#include "api/json/views.h"
#include "api/rest/join.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/store/decode.h"
#include "lobby/store/seating.h"

static bool read_queried_stake(const struct exchange *exchange, int64_t *stake,
                               struct problem *problem)
{
    char text[QUERY_VALUE_SIZE];
    bool found = exchange_query(exchange, "stake", text) == HTTP_QUERY_FOUND;
    return input_amount_text(found ? text : NULL, "stake", stake, problem);
}

static void on_player_status(struct exchange *exchange, const PGresult *rows)
{
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(exchange, &player_status, 0);
    struct problem problem;
    if (!read_queried_stake(exchange, &eligibility_query.stake, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    unsigned reasons = eligibility_check(&eligibility_query);
    exchange_reply(exchange, 200,
                   json_pack("{s:b, s:o}", "eligible", reasons == 0, "reasons",
                             join_reasons(&eligibility_query, reasons)));
}

void get_eligibility(struct exchange *exchange)
{
    seating_look_at_player(exchange_read(exchange, on_player_status), exchange->caller.player.id);
}

void get_quote(struct exchange *exchange)
{
    struct terms terms = join_terms(exchange->api);
    struct problem problem;
    char format[QUERY_VALUE_SIZE];
    if (!read_queried_stake(exchange, &terms.stake, &problem)) {
        exchange_fail(exchange, problem);
    } else if (terms.stake > exchange->api->options.policy.stake_max ||
               (exchange_query(exchange, "format", format) != HTTP_QUERY_ABSENT &&
                !format_parse(format, &terms.format))) {
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "stake must be at most stake_max, and format duel, teams or four.");
        exchange_fail(exchange, problem);
    } else {
        exchange_reply(exchange, 200, view_quote(&terms));
    }
}

static void on_look_to_open(struct exchange *exchange, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    struct company company;
    bool private = false;
    if (!join_read_terms(exchange, &terms, &problem) ||
        !input_company(exchange->body, &terms, &company, &problem) ||
        !input_flag(exchange->body, "private", OPTIONAL, &private, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }

    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = seating_new_roster(&snapshot, &terms);
    if (private) {
        roster_lock(roster, random_number());
    }
    roster_open(roster, &exchange->caller.player, &company);
    join_take_seat(exchange, 201, &snapshot, REFUSAL_NONE);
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
        if (join_room(exchange->api) < SEATS_MAX) {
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
        join_take_seat(exchange, 200, &snapshot,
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
            join_commit(exchange, 200, &snapshot);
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
