/* Coming to a lobby by its code alone, and playing again with the same people. */
#include "api/json/input.h"
#include "api/json/views.h"
#include "api/routes/handlers.h"
#include "api/routes/join.h"
#include "api/state.h"
#include "lobby/social/invites.h"
#include "lobby/store/decode.h"

/* Hands the request on as if its path had named the lobby. Its code is checked there again. */
static void hand_on(struct rest_request *request, const PGresult *rows,
                    void (*handle)(struct rest_request *request))
{
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_INVITE));
    } else {
        request->path_id = pg_int(rows, 0, 0);
        handle(request);
    }
}

static void on_found_to_show(struct rest_request *request, const PGresult *rows)
{
    hand_on(request, rows, get_match);
}

static void on_found_to_join(struct rest_request *request, const PGresult *rows)
{
    hand_on(request, rows, post_join);
}

static void find(struct rest_request *request, const char *text, request_step_fn step)
{
    char code[LOBBY_CODE_LENGTH + 1];
    if (text != NULL && lobby_code_parse(text, code)) {
        invites_find(request_read(request, step), code);
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD,
                "A code has %d letters and digits, and never I, O, 0 or 1.", LOBBY_CODE_LENGTH);
    request_fail(request, problem);
}

void get_invite(struct rest_request *request)
{
    char text[QUERY_VALUE_SIZE];
    request_query(request, "code", text);
    find(request, text, on_found_to_show);
}

void post_invite_join(struct rest_request *request)
{
    find(request, json_string_value(json_object_get(request->body, "code")), on_found_to_join);
}

/* The same game, under today's fee and timings, which its ready check shows. */
static void offer_rematch(struct rest_request *request, struct seating_snapshot *snapshot)
{
    const struct roster before = snapshot->record.roster;
    struct terms terms = join_terms(API(request));
    terms.stake = before.terms.stake;
    terms.mode = before.terms.mode;
    terms.format = before.terms.format;
    terms.clock = before.terms.clock;
    struct problem problem = problem_of(PROBLEM_BUSY);
    if (capacity_free_seats(&API(request)->capacity) < SEATS_MAX ||
        !join_allows(API(request), &terms, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct seating_snapshot fresh = *snapshot;
    fresh.record = (struct match_record){0};
    struct roster *roster = seating_new_roster(&fresh, &terms);
    roster_make_private(roster, random_number());
    roster_reopen(roster, &request->caller.player, &before);
    join_take_seat(request, 200, &fresh, REFUSAL_NONE);
}

static void on_look_to_play_again(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = &snapshot.record.roster;
    struct problem problem;
    if (rematch_read_refusal(rows) != NULL) {
        request_fail(request, problem_named(rematch_read_refusal(rows)));
    } else if (!view_can_show(&snapshot.record, &problem)) {
        request_fail(request, problem);
    } else if (roster->id == request->path_id) {
        offer_rematch(request, &snapshot);
    } else {
        join_take_seat(request, 200, &snapshot, roster_consent(roster, &request->caller.player));
    }
    record_free(&snapshot.record);
}

void post_rematch(struct rest_request *request)
{
    rematch_look(request_read(request, on_look_to_play_again), request->caller.player.id,
                 request->path_id);
}

void get_rematch(struct rest_request *request)
{
    rematch_show(request_read(request, request_reply_action), request->caller.player.id,
                 request->path_id);
}

void post_rematch_decline(struct rest_request *request)
{
    rematch_decline(request_act(request), request->caller.player.id, request->path_id);
}
