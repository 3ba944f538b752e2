/* Reading matches: one, those in play, a player's history, their money, and hints. */
#include <stdlib.h>
#include <string.h>

#include "api/json/hints.h"
#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/net/buffer.h"
#include "api/net/clock.h"
#include "api/rest/pagination.h"
#include "api/routes/routes.h"
#include "api/routes/stored_matches.h"
#include "engine/base/memory.h"
#include "ledger/books/lookup.h"
#include "ledger/money/amount.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

static void get_matches(struct rest_request *request)
{
    static const char *const STATUSES[] = {"playing"};
    struct pagination page;
    if (pagination_read_status(request, STATUSES, 1, "playing") >= 0 &&
        pagination_read(request, ID_MATCH, &page)) {
        PG_SEND(pagination_show(request), "select * from list_watchable_matches($1, $2)",
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static bool is_seated(const struct rest_request *request, const struct roster *roster)
{
    return roster_seat_of(roster, request->caller.player.id) != SEAT_NONE;
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    const struct match_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, stored_match_reply);
}

static void get_match(struct rest_request *request)
{
    catalog_find(request_read(request, on_match), request->path_id);
}

static json_t *view_account(const char *kind, int64_t id)
{
    if (id == 0) {
        return json_sprintf("revenue:%s", kind);
    }
    enum id_kind id_kind = strcmp(kind, "wallet") == 0 ? ID_PLAYER : ID_MATCH;
    return json_sprintf("%s:%s", kind, ID_TEXT(id_kind, id));
}

static void on_ledger_lines(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct pot_line line = pot_read_line(rows, row);
        json_array_append_new(
            items, json_pack("{s:o, s:s, s:o, s:o, s:I, s:s}", "transaction_id",
                             id_json(ID_TRANSACTION, line.transaction_id), "kind", line.kind,
                             "debit", view_account(line.debit_kind, line.debit_id), "credit",
                             view_account(line.credit_kind, line.credit_id), "amount",
                             (json_int_t)line.amount, "posted_at", line.posted_at));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), PAGE_SIZE_MAX));
}

static void on_match_for_ledger(struct rest_request *request, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem;
    if (!view_can_show(&record, &problem)) {
        request_fail(request, problem);
    } else if (!is_seated(request, &record.roster)) {
        bool visible = match_is_open_to(request, &record.roster);
        request_fail(request, problem_of_refusal(visible ? REFUSAL_NOT_SEATED : REFUSAL_NOT_FOUND));
    } else {
        pot_lines(request_read(request, on_ledger_lines), request->path_id);
    }
    record_free(&record);
}

static void get_match_ledger(struct rest_request *request)
{
    catalog_find_roster(request_read(request, on_match_for_ledger), request->path_id);
}

/* Seen from no seat, a private match keeps its code to itself. */
static void show_to_staff(struct rest_request *request, const struct stored_match *stored,
                          int count)
{
    (void)count;
    struct problem problem = problem_of_refusal(REFUSAL_DAMAGED);
    if (view_can_show(&stored->record, &problem) && stored->view != NULL) {
        /* Staff see who has been paired. */
        if (status_is_lobby(stored->record.roster.status)) {
            json_object_set_new(stored->view, "seats", view_seats(&stored->record.roster));
        }
        request_reply(request, 200, json_incref(stored->view));
    } else {
        request_fail(request, problem);
    }
}

static void on_match_for_staff(struct rest_request *request, const PGresult *rows)
{
    const struct match_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, show_to_staff);
}

static void get_staff_match(struct rest_request *request)
{
    catalog_find(request_read(request, on_match_for_staff), request->path_id);
}

/* A player's list of their matches, joined as text from stored summaries.
 *
 *     list -> (load a few -> replay off the loop -> store their summaries)* -> reply
 *
 * A match lacks a summary while it is played, and until the first list after that. One that does
 * not replay is left out. */

/* What one round may load, so that it holds neither a connection nor the loop for long. */
enum {
    ROUND_MATCHES_MAX = 25,
    ROUND_EVENTS_MAX = 2000,
};

struct history_item {
    int64_t match_id;
    int64_t event_count; /* if it has no summary */
    char *text;          /* NULL until it is known */
};

struct history {
    struct history_item items[PAGE_SIZE_MAX];
    int count;
    bool has_more;
    int next; /* the first item that has not had its round */
    struct history_item *round[ROUND_MATCHES_MAX];
};

static void load_round(struct rest_request *request);

static void free_history(void *state)
{
    struct history *history = state;
    for (int i = 0; i < history->count; i++) {
        free(history->items[i].text);
    }
    free(history);
}

static void reply_history(struct rest_request *request)
{
    const struct history *history = request->state;
    struct buffer text = {0};
    const char *comma = "";
    buffer_append_text(&text, "{\"items\":[");
    for (int i = 0; i < history->count; i++) {
        if (history->items[i].text != NULL) {
            buffer_append_text(&text, comma);
            buffer_append_text(&text, history->items[i].text);
            comma = ",";
        }
    }
    if (history->has_more) {
        buffer_printf(&text, "],\"next\":\"%s\"}",
                      ID_TEXT(ID_MATCH, history->items[history->count - 1].match_id));
    } else {
        buffer_append_text(&text, "],\"next\":null}");
    }
    request_reply_text(request, text.data);
    buffer_release(&text);
}

static void on_stored(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    load_round(request);
}

static void on_round_replayed(struct rest_request *request, const struct stored_match *matches,
                              int count)
{
    const struct history *history = request->state;
    struct buffer ended = {0};
    for (int i = 0; i < count; i++) {
        if (matches[i].view == NULL) {
            continue;
        }
        history->round[i]->text = reply_text(json_incref(matches[i].view));
        if (matches[i].record.roster.status == STATUS_ENDED) {
            buffer_append_text(&ended, ended.bytes == 0 ? "[" : ",");
            buffer_append_text(&ended, history->round[i]->text);
        }
    }
    if (ended.bytes > 0) {
        buffer_append_text(&ended, "]");
        PG_SEND(request_write(request, on_stored), "select store_summaries($1)", ended.data);
    } else {
        load_round(request);
    }
    buffer_release(&ended);
}

static void on_loaded(struct rest_request *request, const PGresult *rows)
{
    const struct match_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, on_round_replayed);
}

static void load_round(struct rest_request *request)
{
    struct history *history = request->state;
    int64_t ids[ROUND_MATCHES_MAX];
    size_t count = 0;
    int64_t events = 0;
    for (; history->next < history->count && count < ROUND_MATCHES_MAX; history->next++) {
        struct history_item *item = &history->items[history->next];
        if (item->text != NULL) {
            continue;
        }
        events += item->event_count;
        if (count > 0 && events > ROUND_EVENTS_MAX) {
            break;
        }
        history->round[count] = item;
        ids[count++] = item->match_id;
    }
    if (count > 0) {
        catalog_find_each(request_read(request, on_loaded), ids, count);
    } else {
        reply_history(request);
    }
}

static void on_listed(struct rest_request *request, const PGresult *rows)
{
    struct history *history = memory_zeroed(1, sizeof *history);
    request->state = history;
    request->free_state = free_history;
    history->has_more = PQntuples(rows) > request->page_size;
    history->count = history->has_more ? request->page_size : PQntuples(rows);
    for (int row = 0; row < history->count; row++) {
        const char *summary = pg_text(rows, row, 2);
        history->items[row] =
            (struct history_item){pg_int(rows, row, 0), pg_int(rows, row, 1),
                                  summary != NULL ? memory_copy_text(summary) : NULL};
    }
    load_round(request);
}

static void get_history(struct rest_request *request)
{
    const struct match_deps *deps = request->deps;
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        const char *socket_url = deps->socket_url;
        json_t *invite_url = view_invite_url(socket_url, "");
        PG_SEND(request_read(request, on_listed), "select * from list_history($1, $2, $3, $4, $5)",
                PG_INT(request->caller.player.id), PG_INT(page.before), PG_INT(page.size + 1),
                socket_url, json_string_value(invite_url));
        json_decref(invite_url);
    }
}

static void get_notices(struct rest_request *request)
{
    PG_SEND(request_show(request), "select notices_json($1), await_standby()",
            PG_INT(request->caller.player.id));
}

static void post_seen(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "mark_result_seen($2, $3)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id));
}

enum {
    /* Reading a stored move takes about as long as playing this many. */
    STORED_MOVE_PLIES = 4
};

static void post_hints(struct rest_request *request)
{
    struct game game;
    struct hints hints = {0};
    struct problem problem;
    bool refused = false;
    bool found = input_game(request->body, &game, &refused, &problem) &&
                 hints_for_game(&game, request->body, &hints, &problem);
    limiter_charge(&request->target.listener->limits->addresses, request->target.peer.address,
                   hints.surcharge + hints_replay_surcharge(game.ply), api_now_ms());
    if (found) {
        request_reply_text(request, hints.text);
    } else {
        json_t *json = problem_json(&problem);
        if (refused) {
            json_object_set_new(json, "ply", json_integer(game.ply));
        }
        request_reply(request, problem.status, json);
    }
    game_free(&game);
    free(hints.text);
}

/* The query, as the object that a socket would send. What is no number reads as -1. */
static json_t *read_options(const struct rest_request *request)
{
    static const char *const NAMES[] = {"ply", "seat", "seen_by"};
    json_t *options = json_object();
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        char text[QUERY_VALUE_SIZE];
        int64_t number = 0;
        if (request_query(request, NAMES[i], text) != HTTP_QUERY_ABSENT) {
            json_object_set_new(options, NAMES[i],
                                json_integer(amount_parse(text, &number) ? number : -1));
        }
    }
    return options;
}

/* `surcharge` is what it took to get the match. */
static void show_hints(struct rest_request *request, const struct match *match, int surcharge)
{
    int64_t player_id = request->caller.player.id;
    json_t *options = read_options(request);
    struct hints hints = {0};
    struct problem problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    bool found = match_is_open_to(request, &match->roster) &&
                 hints_for_match(match, player_id, options, NULL, &hints, &problem);
    json_decref(options);
    limiter_charge(&request->target.listener->limits->accounts, (uint64_t)player_id,
                   hints.surcharge + surcharge, api_now_ms());
    if (found) {
        request_reply_text(request, hints.text);
    } else {
        request_fail(request, problem);
    }
    free(hints.text);
}

static void on_replayed_for_hints(struct rest_request *request, const struct stored_match *stored,
                                  int count)
{
    (void)count;
    const struct match *match = &stored->match;
    struct problem problem;
    if (stored_match_can_show(request, stored, &problem)) {
        show_hints(request, match, hints_replay_surcharge(STORED_MOVE_PLIES * match->game.ply));
    } else {
        request_fail(request, problem);
    }
}

static void on_match_for_hints(struct rest_request *request, const PGresult *rows)
{
    const struct match_deps *deps = request->deps;
    stored_matches_replay(request, deps->runtime, deps->socket_url, rows, on_replayed_for_hints);
}

static void get_match_hints(struct rest_request *request)
{
    const struct match_deps *deps = request->deps;
    const struct match *live = runtime_find(deps->runtime, request->path_id);
    if (live != NULL) {
        show_hints(request, live, 0);
    } else {
        catalog_find(request_read(request, on_match_for_hints), request->path_id);
    }
}

const struct route MATCH_ROUTES[] = {
    {"GET", "/v1/me/matches", ACCESS_PLAYER, get_history},
    {"GET", "/v1/me/notices", ACCESS_PLAYER, get_notices},
    {"POST", "/v1/matches/{id}/seen", ACCESS_PLAYER, post_seen},
    {"GET", "/v1/matches", ACCESS_PLAYER, get_matches},
    {"GET", "/v1/matches/{id}", ACCESS_PLAYER, get_match},
    {"GET", "/v1/matches/{id}/ledger", ACCESS_PLAYER, get_match_ledger},
    {"GET", "/v1/matches/{id}/hints", ACCESS_PLAYER, get_match_hints},
    {"POST", "/v1/hints", ACCESS_PUBLIC, post_hints},
    {"GET", "/v1/staff/matches/{id}", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_match},
    {0},
};
