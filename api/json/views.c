#include "api/json/views.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/position_text.h"
#include "api/net/clock.h"
#include "engine/base/memory.h"
#include "engine/visibility.h"
#include "lobby/match/match.h"
#include "lobby/match/presence.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

json_t *view_move(struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    return json_string_nocheck(text);
}

json_t *view_moves(const struct move *moves, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, view_move(moves[i]));
    }
    return list;
}

static json_t *view_walls(struct walls walls)
{
    struct move moves[WALLS_MAX];
    return view_moves(moves, position_walls(&(struct position){.walls = walls}, moves));
}

json_t *view_position(const struct position *position, bool over)
{
    char *text = position_text(position, over);
    json_t *view = json_loads(text, 0, NULL);
    free(text);
    return view;
}

/* What `seat`, which may be SEAT_NONE, knows of the match. At its end the fog lifts. */
static struct position view_visible_position(const struct match *match, int seat)
{
    return match_result(match) != NULL ? match->game.position
                                       : visibility_of(&match->game.position, seat);
}

static json_t *view_move_or_unseen(struct move move, bool shown)
{
    return shown ? view_move(move) : json_string_nocheck("?");
}

/* The moves so far, with `?` for each wall that `seat` has not seen. */
static json_t *view_move_history(const struct match *match, int seat)
{
    struct move_history line;
    match_read_history(&line, match, match->seq);
    json_t *list = json_array();
    for (int ply = 0; ply < line.count; ply++) {
        bool shown = match_result(match) != NULL ||
                     visibility_shows(&match->game.position, seat, line.moves[ply]);
        json_array_append_new(list, view_move_or_unseen(line.moves[ply], shown));
    }
    return list;
}

void view_add_move_in_fog(json_t *message, const struct match *match, const struct event *moved,
                          int seat)
{
    struct move move = moved->moved.move;
    struct game game = match_game_after(match, moved->seq - 1);
    struct walls known = visibility_of(&game.position, seat).walls;
    if (move.kind == MOVE_KIND_WALL && seat == moved->moved.seat) {
        walls_add(&known, move.at);
    }
    game_play(&game, move);
    struct walls seen = visibility_of(&game.position, seat).walls;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        seen.centres[way] &= ~known.centres[way];
    }
    json_object_set_new(message, "move",
                        view_move_or_unseen(move, visibility_shows(&game.position, seat, move)));
    json_object_set_new(message, "seen", view_walls(seen));
    game_free(&game);
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

json_t *view_player(const struct player *player)
{
    return json_pack("{s:o, s:s}", "id", id_json(ID_PLAYER, player->id), "username",
                     player->username);
}

json_t *view_seats(const struct roster *roster)
{
    json_t *seats = json_array();
    for (int seat = 0; seat < roster->count; seat++) {
        const struct player *player = &roster->seats[seat];
        json_array_append_new(seats, json_pack("{s:i, s:o, s:s}", "seat", seat, "player_id",
                                               id_json(ID_PLAYER, player->id), "username",
                                               player->username));
        if (player_computer_level(player) > 0) {
            set(json_array_get(seats, (size_t)seat), "computer",
                json_integer(player_computer_level(player)));
        }
    }
    return seats;
}

/* Leaving before the start is free, so whoever saw their pairing could wait for a weak opponent. */
bool view_hides(const struct roster *roster, int64_t player_id, int64_t viewer_id)
{
    return (roster->origin == ORIGIN_QUEUE || roster->origin == ORIGIN_ARENA) &&
           (status_is_lobby(roster->status) || roster->status == STATUS_CLOSED) &&
           player_id != viewer_id;
}

json_t *view_result(const struct result *result)
{
    json_t *winners = json_array();
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (result->winners & 1U << seat) {
            json_array_append_new(winners, json_integer(seat));
        }
    }
    return json_pack("{s:s, s:s, s:o}", "outcome", outcome_name(result->outcome), "reason",
                     reason_name(result->reason), "winners", winners);
}

static json_t *view_settlement(const struct match *match, const struct result *result)
{
    struct settlement settlement = match_settlement(match, result);
    json_t *payouts = json_array();
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (settlement.payouts[seat] > 0) {
            json_array_append_new(payouts, json_pack("{s:i, s:I}", "seat", seat, "amount",
                                                     (json_int_t)settlement.payouts[seat]));
        }
    }
    return json_pack("{s:I, s:I, s:o}", "pot", (json_int_t)settlement.pot, "fee",
                     (json_int_t)settlement.fee, "payouts", payouts);
}

void view_add_ending(json_t *object, const struct match *match, const struct result *result)
{
    set(object, "result", result != NULL ? view_result(result) : json_null());
    set(object, "settlement", result != NULL ? view_settlement(match, result) : json_null());
    /* In a duel, the winner tells who it was. */
    if (result != NULL && result->quitter != 0 && match->roster.terms.format != FORMAT_DUEL) {
        set(object, "forfeited_by", json_integer(__builtin_ctz(result->quitter)));
    }
}

json_t *view_quote(const struct terms *terms)
{
    struct quote quote = terms_quote(terms);
    return json_pack("{s:I, s:I, s:I}", "pot", (json_int_t)quote.pot, "fee", (json_int_t)quote.fee,
                     "payout", (json_int_t)quote.payout);
}

static json_t *view_terms(const struct roster *roster)
{
    const struct terms *terms = &roster->terms;
    return json_pack("{s:o, s:s, s:I, s:s, s:s, s:s, s:i, s:i, s:o, s:b, s:s}", "id",
                     id_json(ID_MATCH, roster->id), "status", status_name(roster->status), "stake",
                     (json_int_t)terms->stake, "mode", mode_name(terms->mode), "format",
                     format_name(terms->format), "clock", clock_kind_name(terms->clock), "turn_ms",
                     terms->timing.turn_ms, "reconnect_ms", terms->timing.reconnect_ms, "quote",
                     view_quote(terms), "private", roster->code[0] != '\0', "created_at",
                     roster->created_at);
}

void view_add_clock(json_t *object, const struct match *match, int64_t now_ms)
{
    int turn = match_turn(match);
    set(object, "turn", turn != SEAT_NONE ? json_integer(turn) : json_null());
    set(object, "remaining_ms",
        turn != SEAT_NONE ? json_integer(match_remaining_ms(match, now_ms)) : json_null());
}

json_t *view_absence(const struct match *match, int seat, int64_t now_ms)
{
    return !presence_shows_away(match, seat, now_ms) || !presence_matters(match, seat)
               ? json_null()
               : json_integer(presence_remaining_ms(match, seat, now_ms));
}

static json_t *view_departures(const struct match *match)
{
    json_t *list = json_array();
    int ply = 0;
    for (uint32_t i = 0; i < match->seq; i++) {
        const struct event *event = &match->events[i];
        ply = event->kind == EVENT_MOVED    ? event->moved.ply + 1
              : event->kind == EVENT_UNDONE ? event->undone.ply
                                            : ply;
        if (event->kind == EVENT_ELIMINATED) {
            json_array_append_new(list, json_pack("{s:i, s:s, s:i}", "seat", event->eliminated.seat,
                                                  "reason", reason_name(event->eliminated.reason),
                                                  "ply", ply));
        }
    }
    return list;
}

static json_t *view_live_seats(const struct match *match, struct viewpoint viewpoint)
{
    const struct roster *roster = &match->roster;
    json_t *seats = view_seats(roster);
    for (int seat = 0; seat < roster->count; seat++) {
        json_t *entry = json_array_get(seats, (size_t)seat);
        if (view_hides(roster, roster->seats[seat].id, viewpoint.player_id)) {
            set(entry, "player_id", json_string(HIDDEN_PLAYER_ID));
            set(entry, "username", json_string("[hidden]"));
        }
        if (viewpoint.live && status_is_in_play(roster->status)) {
            set(entry, "connected",
                json_boolean(!presence_shows_away(match, seat, viewpoint.now_ms)));
            set(entry, "remaining_ms", view_absence(match, seat, viewpoint.now_ms));
        }
        if (terms_bank_ms(&roster->terms) > 0) {
            set(entry, "bank_ms", json_integer(match_bank_ms(match, seat, viewpoint.now_ms)));
        }
    }
    return seats;
}

char *view_page_url(const char *socket_url)
{
    const char *rest = socket_url + strlen("ws");
    const char *host = strstr(rest, "://") + strlen("://");
    return memory_printf("http%.*s/", (int)(host + strcspn(host, "/") - rest), rest);
}

json_t *view_invite_url(const char *socket_url, const char *code)
{
    char *page_url = view_page_url(socket_url);
    json_t *url = json_sprintf("%s#/invite/%s", page_url, code);
    free(page_url);
    return url;
}

json_t *view_match(const struct match *match, struct viewpoint viewpoint)
{
    const struct roster *roster = &match->roster;
    int seat = match_seat_for(match, viewpoint.player_id);
    json_t *view = view_terms(roster);
    if (roster->rematch_of != 0) {
        set(view, "rematch_of", id_json(ID_MATCH, roster->rematch_of));
    } else if (seat != SEAT_NONE && roster->code[0] != '\0') {
        set(view, "code", json_string(roster->code));
        set(view, "invite_url", view_invite_url(viewpoint.socket_url, roster->code));
    }
    set(view, "origin", json_string(origin_name(roster->origin)));
    set(view, "rated", json_boolean(roster->rated));
    set(view, "socket_url", json_string(viewpoint.socket_url));
    set(view, "seq", json_integer(match->seq));
    set(view, "seats", view_live_seats(match, viewpoint));
    if (roster->terms.format == FORMAT_FOUR) {
        set(view, "eliminated", view_departures(match));
    }

    struct position visible = view_visible_position(match, seat);
    set(view, "moves", view_move_history(match, seat));
    view_add_clock(view, match, viewpoint.now_ms);
    set(view, "position",
        match_has_started(match) ? view_position(&visible, match_turn(match) == SEAT_NONE)
                                 : json_null());
    view_add_ending(view, match, match_result(match));
    return view;
}

bool view_can_show(const struct match_record *record, struct problem *problem)
{
    if (record->found && !record->damaged) {
        return true;
    }
    *problem = problem_of_refusal(record->found ? REFUSAL_DAMAGED : REFUSAL_NOT_FOUND);
    return false;
}

json_t *view_record(const struct runtime *runtime, const char *socket_url,
                    const struct match_record *record, int64_t player_id)
{
    const struct roster *roster = &record->roster;
    /* Any node will answer for a match that is over, or wait with a player for an adoption. */
    bool anywhere = record->socket_url == NULL || status_is_over(roster->status);
    struct viewpoint viewpoint = {
        .now_ms = api_now_ms(),
        .socket_url = anywhere ? socket_url : record->socket_url,
        .player_id = player_id,
    };

    /* The owner has the true clock. Others reckon it from when the last event was stored. */
    const struct match *live = runtime_find(runtime, roster->id);
    if (live != NULL && status_is_in_play(roster->status) && live->seq >= record->event_count) {
        viewpoint.live = true;
        return view_match(live, viewpoint);
    }
    struct match match;
    bool replays = match_restore(&match, roster, record->events, record->event_count,
                                 viewpoint.now_ms - record->last_event_ago_ms);
    json_t *view = replays ? view_match(&match, viewpoint) : NULL;
    match_free(&match);
    return view;
}

json_t *view_records(const struct runtime *runtime, const char *socket_url, const PGresult *rows,
                     int64_t player_id)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct match_record record = catalog_read(rows, row);
        json_t *view = record.damaged ? NULL : view_record(runtime, socket_url, &record, player_id);
        if (view != NULL) {
            json_array_append_new(items, view);
        }
        record_free(&record);
    }
    return items;
}
