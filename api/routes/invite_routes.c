/* Coming to a lobby by its code alone, and playing again with the same people. */
#include "api/json/input.h"
#include "api/json/views.h"
#include "api/rest/join.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/social/invites.h"
#include "lobby/store/decode.h"

/* Hands the request on as if its path had named the lobby. Its code is checked there again. */
static void hand_on(struct exchange *exchange, const PGresult *rows,
                    void (*handle)(struct exchange *exchange))
{
    if (PQntuples(rows) == 0) {
        exchange_fail(exchange, problem_of(PROBLEM_UNKNOWN_INVITE));
    } else {
        exchange->path_id = pg_int(rows, 0, 0);
        handle(exchange);
    }
}

static void on_found_to_show(struct exchange *exchange, const PGresult *rows)
{
    hand_on(exchange, rows, get_match);
}

static void on_found_to_join(struct exchange *exchange, const PGresult *rows)
{
    hand_on(exchange, rows, post_join);
}

static void find(struct exchange *exchange, const char *text, exchange_step_fn step)
{
    char code[LOBBY_CODE_LENGTH + 1];
    if (text != NULL && lobby_code_parse(text, code)) {
        invites_find(exchange_read(exchange, step), code);
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD,
                "A code has %d letters and digits, and never I, O, 0 or 1.", LOBBY_CODE_LENGTH);
    exchange_fail(exchange, problem);
}

void get_invite(struct exchange *exchange)
{
    char text[QUERY_VALUE_SIZE];
    exchange_query(exchange, "code", text);
    find(exchange, text, on_found_to_show);
}

void post_invite_join(struct exchange *exchange)
{
    find(exchange, json_string_value(json_object_get(exchange->body, "code")), on_found_to_join);
}

/* The same game, under today's fee and timings, which its ready check shows. */
static void offer_rematch(struct exchange *exchange, struct seating_snapshot *snapshot)
{
    const struct roster before = snapshot->record.roster;
    struct terms terms = join_terms(exchange->api);
    terms.stake = before.terms.stake;
    terms.mode = before.terms.mode;
    terms.format = before.terms.format;
    terms.clock = before.terms.clock;
    struct problem problem = problem_of(PROBLEM_BUSY);
    if (join_room(exchange->api) < SEATS_MAX || !join_allows(exchange->api, &terms, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    struct seating_snapshot fresh = *snapshot;
    fresh.record = (struct match_record){0};
    struct roster *roster = seating_new_roster(&fresh, &terms);
    roster_lock(roster, random_number());
    roster_reopen(roster, &exchange->caller.player, &before);
    join_take_seat(exchange, 200, &fresh, REFUSAL_NONE);
}

static void on_look_to_play_again(struct exchange *exchange, const PGresult *rows)
{
    struct seating_snapshot snapshot = seating_read_snapshot(rows);
    struct roster *roster = &snapshot.record.roster;
    struct problem problem;
    if (rematch_read_refusal(rows) != NULL) {
        exchange_fail(exchange, problem_named(rematch_read_refusal(rows)));
    } else if (!view_can_show(&snapshot.record, &problem)) {
        exchange_fail(exchange, problem);
    } else if (roster->id == exchange->path_id) {
        offer_rematch(exchange, &snapshot);
    } else {
        join_take_seat(exchange, 200, &snapshot, roster_consent(roster, &exchange->caller.player));
    }
    record_free(&snapshot.record);
}

void post_rematch(struct exchange *exchange)
{
    rematch_look(exchange_read(exchange, on_look_to_play_again), exchange->caller.player.id,
                 exchange->path_id);
}

void get_rematch(struct exchange *exchange)
{
    rematch_show(exchange_read(exchange, exchange_reply_action), exchange->caller.player.id,
                 exchange->path_id);
}

void post_rematch_decline(struct exchange *exchange)
{
    rematch_decline(exchange_act(exchange), exchange->caller.player.id, exchange->path_id);
}
