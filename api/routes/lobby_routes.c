/* The ways into a game: lobbies, invitations, rematches and the queue. A change is decided on a
 * snapshot, and its reply is made before the commit, so that the two can be stored together. */
#include <stdlib.h>
#include <string.h>

#include "api/jobs/matchmaker.h"
#include "api/json/input.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/join.h"
#include "api/routes/routes.h"
#include "api/routes/stored_matches.h"
#include "engine/base/memory.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"
#include "lobby/store/seating.h"

/* The terms of this node, with the stake, mode, format and clock of the request's body. */
static bool read_terms(const struct rest_request *request, struct terms *terms,
                       struct problem *problem)
{
    const struct lobby_deps *deps = request->deps;
    *terms = join_default_terms(deps->rules);
    if (!input_terms(request->body, terms, problem)) {
        return false;
    }
    *problem = problem_of(PROBLEM_FORMAT_NOT_STAKED);
    return join_allows_stake(deps->rules, terms);
}

/* Stores the snapshot's roster, as it is after the caller came or went, and replies with it. */
static void commit_seating(struct rest_request *request, int status,
                           const struct seating_snapshot *snapshot)
{
    const struct lobby_deps *deps = request->deps;
    request->target.log.match_id = snapshot->record.roster.id;
    json_t *lobby =
        view_record(deps->runtime, deps->socket_url, &snapshot->record, request->caller.player.id);
    struct seating_change change = {
        .roster = &snapshot->record.roster,
        .player_status = &snapshot->player_status,
        .owner = runtime_node(deps->runtime),
        .idempotency = request_stage(request, status, lobby),
    };
    seating_commit(deps->seating, request_commit(request), &change);
}

/* The same if the caller may sit down. The roster has them in it, unless there is a `refusal`. */
static void take_seat(struct rest_request *request, int status, struct seating_snapshot *snapshot,
                      enum refusal refusal)
{
    const struct lobby_deps *deps = request->deps;
    struct eligibility_query query =
        join_query(request, deps->rules->policy, &snapshot->player_status,
                   snapshot->record.roster.terms.stake);
    query.rated = snapshot->record.roster.rated;
    unsigned reasons = eligibility_check(&query);
    refusal = join_refusal(refusal, reasons);
    if (refusal == REFUSAL_NONE) {
        commit_seating(request, status, snapshot);
    } else if (refusal == REFUSAL_NOT_ELIGIBLE) {
        join_refuse(request, &query, reasons);
    } else {
        request_fail(request, problem_of_refusal(refusal));
    }
}

static bool read_queried_stake(const struct rest_request *request, int64_t *stake,
                               struct problem *problem)
{
    char text[QUERY_VALUE_SIZE];
    bool found = request_query(request, "stake", text) == HTTP_QUERY_FOUND;
    return input_amount_text(found ? text : NULL, "stake", stake, problem);
}

static void on_player_status(struct rest_request *request, const PGresult *rows)
{
    const struct lobby_deps *deps = request->deps;
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query query = join_query(request, deps->rules->policy, &player_status, 0);
    struct problem problem;
    if (!read_queried_stake(request, &query.stake, &problem)) {
        request_fail(request, problem);
        return;
    }
    unsigned reasons = eligibility_check(&query);
    request_reply(request, 200,
                  json_pack("{s:b, s:o}", "eligible", reasons == 0, "reasons",
                            join_reasons(&query, reasons)));
}

static void get_eligibility(struct rest_request *request)
{
    seating_find_player(request_read(request, on_player_status), request->caller.player.id);
}

static void get_quote(struct rest_request *request)
{
    const struct lobby_deps *deps = request->deps;
    struct terms terms = join_default_terms(deps->rules);
    struct problem problem;
    char format[QUERY_VALUE_SIZE];
    if (!read_queried_stake(request, &terms.stake, &problem)) {
        request_fail(request, problem);
    } else if (terms.stake > deps->rules->policy->stake_max ||
               (request_query(request, "format", format) != HTTP_QUERY_ABSENT &&
                !format_parse(format, &terms.format))) {
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "stake must be at most stake_max, and format duel, teams or four.");
        request_fail(request, problem);
    } else {
        request_reply(request, 200, view_quote(&terms));
    }
}

static void on_read_to_open(struct rest_request *request, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    struct company company;
    bool private = false;
    if (!read_terms(request, &terms, &problem) ||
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
    take_seat(request, 201, &snapshot, REFUSAL_NONE);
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
    struct seat_capacity *capacity;
    size_t seats;
};

static void release_seats(void *state)
{
    struct reservation *reservation = state;
    reservation->capacity->opening_seats -= reservation->seats;
    free(reservation);
}

static void post_lobby(struct rest_request *request)
{
    const struct lobby_deps *deps = request->deps;
    if (request->state == NULL) {
        if (seat_capacity_left(deps->capacity) < SEATS_MAX) {
            request_fail(request, problem_of(PROBLEM_BUSY));
            return;
        }
        struct reservation *reservation = memory_zeroed(1, sizeof *reservation);
        *reservation = (struct reservation){deps->capacity, (size_t)seats_asked_for(request->body)};
        reservation->capacity->opening_seats += reservation->seats;
        request->state = reservation;
        request->free_state = release_seats;
    }
    seating_find(deps->seating, request_read(request, on_read_to_open), request->caller.player.id,
                 0);
}

static void on_read_to_join(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    const char *code = NULL;
    if (view_can_show(&snapshot.record, &problem) &&
        input_text(request->body, "code", OPTIONAL, &code, &problem)) {
        take_seat(request, 200, &snapshot,
                  roster_join(&snapshot.record.roster, &request->caller.player, code));
    } else {
        request_fail(request, problem);
    }
    record_free(&snapshot.record);
}

static void on_read_to_leave(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct problem problem;
    if (!view_can_show(&snapshot.record, &problem)) {
        request_fail(request, problem);
    } else {
        enum refusal refusal = roster_leave(&snapshot.record.roster, request->caller.player.id);
        if (refusal == REFUSAL_NONE) {
            commit_seating(request, 200, &snapshot);
        } else {
            request_fail(request, problem_of_refusal(refusal));
        }
    }
    record_free(&snapshot.record);
}

static void read_lobby(struct rest_request *request, request_step_fn step)
{
    const struct lobby_deps *deps = request->deps;
    if (request->path_id == 0) {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else {
        seating_find(deps->seating, request_read(request, step), request->caller.player.id,
                     request->path_id);
    }
}

static void post_join(struct rest_request *request)
{
    read_lobby(request, on_read_to_join);
}

static void post_leave(struct rest_request *request)
{
    read_lobby(request, on_read_to_leave);
}

static void show_lobbies(struct rest_request *request, const struct stored_match *lobbies,
                         int count)
{
    json_t *items = json_array();
    for (int i = 0; i < count; i++) {
        if (lobbies[i].view != NULL) {
            json_array_append(items, lobbies[i].view);
        }
    }
    request_reply(request, 200, pagination_json(items, count, request->page_size));
}

static void on_lobbies(struct rest_request *request, const PGresult *rows)
{
    const struct lobby_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, show_lobbies);
}

static void get_lobbies(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        catalog_open_lobbies(request_read(request, on_lobbies), page.before, page.size + 1);
    }
}

static void on_invite_loaded(struct rest_request *request, const PGresult *rows)
{
    const struct lobby_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, stored_match_reply);
}

/* The request goes on as if its path had named the lobby. Its code is checked there again. */
static void on_invite_found(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_INVITE));
        return;
    }
    request->path_id = pg_int(rows, 0, 0);
    if (strcmp(request->route->method, "POST") == 0) {
        post_join(request);
    } else {
        catalog_find(request_read(request, on_invite_loaded), request->path_id);
    }
}

static void find_invite(struct rest_request *request, const char *text)
{
    char code[LOBBY_CODE_LENGTH + 1];
    if (text != NULL && lobby_code_parse(text, code)) {
        PG_SEND(request_read(request, on_invite_found),
                "select max(id + 0) from matches where code = $1 having count(*) > 0", code);
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD,
                "A code has %d letters and digits, and never I, O, 0 or 1.", LOBBY_CODE_LENGTH);
    request_fail(request, problem);
}

static void get_invite(struct rest_request *request)
{
    char text[QUERY_VALUE_SIZE];
    request_query(request, "code", text);
    find_invite(request, text);
}

static void post_invite_join(struct rest_request *request)
{
    find_invite(request, json_string_value(json_object_get(request->body, "code")));
}

static void offer_rematch(struct rest_request *request, const struct seating_snapshot *snapshot)
{
    const struct lobby_deps *deps = request->deps;
    const struct roster *before = &snapshot->record.roster;
    struct terms terms = join_rematch_terms(deps->rules, &before->terms);
    if (seat_capacity_left(deps->capacity) < SEATS_MAX) {
        request_fail(request, problem_of(PROBLEM_BUSY));
    } else if (!join_allows_stake(deps->rules, &terms)) {
        request_fail(request, problem_of(PROBLEM_FORMAT_NOT_STAKED));
    } else {
        struct seating_snapshot fresh = *snapshot;
        fresh.record = (struct match_record){0};
        join_open_rematch(seating_new_roster(&fresh, &terms), &request->caller.player, before,
                          random_number());
        take_seat(request, 200, &fresh, REFUSAL_NONE);
    }
}

static enum refusal consent(struct roster *roster, const struct player *player,
                            const char *seats_before)
{
    enum refusal refusal = roster_consent(roster, player);
    if (refusal == REFUSAL_NONE) {
        json_t *list = json_loads(seats_before, 0, NULL);
        int64_t before[SEATS_MAX];
        for (size_t seat = 0; seat < SEATS_MAX; seat++) {
            before[seat] = json_integer_value(json_array_get(list, seat));
        }
        json_decref(list);
        roster_rotate(roster, before);
    }
    return refusal;
}

/* The snapshot has the rematch as its record, or else the match before it. */
static void on_read_to_play_again(struct rest_request *request, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = &snapshot.record.roster;
    struct problem problem;
    const char *refusal = pg_text(rows, 0, 4);
    if (refusal != NULL) {
        request_fail(request, problem_named(refusal));
    } else if (!view_can_show(&snapshot.record, &problem)) {
        request_fail(request, problem);
    } else if (roster->id == request->path_id) {
        offer_rematch(request, &snapshot);
    } else {
        take_seat(request, 200, &snapshot,
                  consent(roster, &request->caller.player, pg_text(rows, 0, 5)));
    }
    record_free(&snapshot.record);
}

static void post_rematch(struct rest_request *request)
{
    PG_SEND(request_read(request, on_read_to_play_again), "select * from rematch_snapshot($1, $2)",
            PG_INT(request->caller.player.id), PG_INT(request->path_id));
}

static void get_rematch(struct rest_request *request)
{
    ACTION_SEND((struct action){.call = request_read(request, request_reply_action)},
                "read_rematch($2, $3)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id));
}

static void post_rematch_decline(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "decline_rematch($2, $3)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id));
}

static json_t *view_new_ticket(const struct terms *terms)
{
    return json_pack("{s:I, s:s, s:s, s:s, s:i, s:n, s:n}", "stake", (json_int_t)terms->stake,
                     "mode", mode_name(terms->mode), "format", format_name(terms->format), "clock",
                     clock_kind_name(terms->clock), "waited_ms", 0, "arena_id", "match_id");
}

static void on_ticket_taken(struct rest_request *request, const PGresult *rows)
{
    const struct lobby_deps *deps = request->deps;
    matchmaker_hurry(deps->matchmaker);
    request_finish(request, pg_bool(rows, 0, 0));
}

static void on_read_to_queue(struct rest_request *request, const PGresult *rows)
{
    const struct lobby_deps *deps = request->deps;
    struct terms terms;
    struct problem problem;
    if (!read_terms(request, &terms, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query query =
        join_query(request, deps->rules->policy, &player_status, terms.stake);
    unsigned reasons = eligibility_check(&query);
    if (reasons != 0) {
        join_refuse(request, &query, reasons);
        return;
    }
    const char *idempotency = request_stage(request, 202, view_new_ticket(&terms));
    PG_SEND(request_write(request, on_ticket_taken),
            "select enter_queue($1, $2, $3, $4, $5, $6, nullif($7, ''), $8)",
            PG_INT(player_status.player_id), PG_INT(player_status.version), PG_INT(terms.stake),
            mode_name(terms.mode), format_name(terms.format), clock_kind_name(terms.clock),
            player_status.location, idempotency);
}

static void post_queue(struct rest_request *request)
{
    seating_find_player(request_read(request, on_read_to_queue), request->caller.player.id);
}

static void get_queue(struct rest_request *request)
{
    PG_SEND(request_show(request), "select queue_json($1)", PG_INT(request->caller.player.id));
}

/* The outcome is cancelled, none or started. */
static void on_cancellation(struct rest_request *request, const PGresult *rows)
{
    const char *outcome = pg_text(rows, 0, 0);
    if (strcmp(outcome, "started") == 0) {
        request_fail(request, problem_of_refusal(REFUSAL_ALREADY_STARTED));
    } else {
        request_reply(request, 200,
                      json_pack("{s:b}", "cancelled", strcmp(outcome, "cancelled") == 0));
    }
}

static void delete_queue(struct rest_request *request)
{
    PG_SEND(request_write(request, on_cancellation), "select withdraw_ticket($1)",
            PG_INT(request->caller.player.id));
}

const struct route LOBBY_ROUTES[] = {
    {"GET", "/v1/eligibility", ACCESS_PLAYER, get_eligibility},
    {"GET", "/v1/quote", ACCESS_PUBLIC, get_quote},
    {"GET", "/v1/queue", ACCESS_PLAYER, get_queue},
    {"POST", "/v1/queue", ACCESS_PLAYER, post_queue},
    {"DELETE", "/v1/queue", ACCESS_PLAYER, delete_queue},
    {"GET", "/v1/lobbies", ACCESS_PLAYER, get_lobbies},
    {"POST", "/v1/lobbies", ACCESS_PLAYER, post_lobby},
    {"POST", "/v1/lobbies/{id}/join", ACCESS_PLAYER, post_join},
    {"POST", "/v1/lobbies/{id}/leave", ACCESS_PLAYER, post_leave},
    {"GET", "/v1/invite", ACCESS_PLAYER, get_invite},
    {"POST", "/v1/invite/join", ACCESS_PLAYER, post_invite_join},
    {"GET", "/v1/matches/{id}/rematch", ACCESS_PLAYER, get_rematch},
    {"POST", "/v1/matches/{id}/rematch", ACCESS_PLAYER, post_rematch},
    {"POST", "/v1/matches/{id}/rematch/decline", ACCESS_PLAYER, post_rematch_decline},
    {0},
};
