/* Eligibility, and opening, joining and leaving a lobby. A change is decided on a snapshot, and its
 * reply is made before the commit, so that the two can be stored together. */
#include <stdlib.h>

#include "api/json/input.h"
#include "api/json/terms_input.h"
#include "api/json/views.h"
#include "api/routes/handlers.h"
#include "api/routes/join.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/store/decode.h"
#include "lobby/store/seating.h"

static bool read_queried_stake(const struct rest_request *request, int64_t *stake,
                               struct problem *problem)
{
    char text[QUERY_VALUE_SIZE];
    bool found = request_query(request, "stake", text) == HTTP_QUERY_FOUND;
    return input_amount_text(found ? text : NULL, "stake", stake, problem);
}

static void on_player_status(struct rest_request *request, const PGresult *rows)
{
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(request, &player_status, 0);
    struct problem problem;
    if (!read_queried_stake(request, &eligibility_query.stake, &problem)) {
        request_fail(request, problem);
        return;
    }
    unsigned reasons = eligibility_check(&eligibility_query);
    request_reply(request, 200,
                  json_pack("{s:b, s:o}", "eligible", reasons == 0, "reasons",
                            join_reasons(&eligibility_query, reasons)));
}

void get_eligibility(struct rest_request *request)
{
    seating_look_at_player(request_read(request, on_player_status), request->caller.player.id);
}

void get_quote(struct rest_request *request)
{
    struct terms terms = join_terms(API(request));
    struct problem problem;
    char format[QUERY_VALUE_SIZE];
    if (!read_queried_stake(request, &terms.stake, &problem)) {
        request_fail(request, problem);
    } else if (terms.stake > API(request)->options.policy.stake_max ||
               (request_query(request, "format", format) != HTTP_QUERY_ABSENT &&
                !format_parse(format, &terms.format))) {
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "stake must be at most stake_max, and format duel, teams or four.");
        request_fail(request, problem);
    } else {
        request_reply(request, 200, view_quote(&terms));
    }
}

static void on_look_to_open(struct rest_request *request, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    struct company company;
    bool private = false;
    if (!join_read_terms(request, &terms, &problem) ||
        !input_company(request->body, &terms, &company, &problem) ||
        !input_flag(request->body, "private", OPTIONAL, &private, &problem)) {
        request_fail(request, problem);
        return;
    }

    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = seating_new_roster(&snapshot, &terms);
    if (private) {
        roster_make_private(roster, random_number());
    }
    roster_open(roster, &request->caller.player, &company);
    join_take_seat(request, 201, &snapshot, REFUSAL_NONE);
}

/* Bad terms count as a duel here, and are refused with the rest of the body. */
static int seats_asked_for(const json_t *body)
{
    enum mode mode = MODE_CLASSIC;
    enum format format = FORMAT_DUEL;
    struct problem problem;
    return format_seats(input_variant(body, &mode, &format, &problem) ? format : FORMAT_DUEL);
}

/* Counted against the node's capacity until the request ends. */
struct reservation {
    struct capacity *capacity;
    size_t seats;
};

static void release_seats(void *state)
{
    struct reservation *reservation = state;
    reservation->capacity->opening_seats -= reservation->seats;
    free(reservation);
}

void post_lobby(struct rest_request *request)
{
    if (request->state == NULL) {
        if (capacity_free_seats(&API(request)->capacity) < SEATS_MAX) {
            request_fail(request, problem_of(PROBLEM_BUSY));
            return;
        }
        struct reservation *reservation = memory_zeroed(1, sizeof *reservation);
        *reservation =
            (struct reservation){&API(request)->capacity, (size_t)seats_asked_for(request->body)};
        reservation->capacity->opening_seats += reservation->seats;
        request->state = reservation;
        request->free_state = release_seats;
    }
    seating_look(request_read(request, on_look_to_open), request->caller.player.id, 0);
}

static void on_look_to_join(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    const char *code = NULL;
    if (view_can_show(&snapshot.record, &problem) &&
        input_text(request->body, "code", OPTIONAL, &code, &problem)) {
        join_take_seat(request, 200, &snapshot,
                       roster_join(&snapshot.record.roster, &request->caller.player, code));
    } else {
        request_fail(request, problem);
    }
    record_free(&snapshot.record);
}

static void on_look_to_leave(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    if (!view_can_show(&snapshot.record, &problem)) {
        request_fail(request, problem);
    } else {
        enum refusal refusal = roster_leave(&snapshot.record.roster, request->caller.player.id);
        if (refusal == REFUSAL_NONE) {
            join_commit(request, 200, &snapshot);
        } else {
            request_fail(request, problem_of_refusal(refusal));
        }
    }
    record_free(&snapshot.record);
}

static void look_at_lobby(struct rest_request *request, request_step_fn step)
{
    if (request->path_id == 0) {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else {
        seating_look(request_read(request, step), request->caller.player.id, request->path_id);
    }
}

void post_join(struct rest_request *request)
{
    look_at_lobby(request, on_look_to_join);
}

void post_leave(struct rest_request *request)
{
    look_at_lobby(request, on_look_to_leave);
}
