#include "api/views.h"

#include "api/ids.h"
#include "api/state.h"
#include "lobby/presence.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static json_t *view_move(struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    return json_string_nocheck(text);
}

static json_t *view_moves(const struct move *moves, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, view_move(moves[i]));
    }
    return list;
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
    }
    return seats;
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

json_t *view_settlement(const struct match *match, const struct result *result)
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

static json_t *view_position(const struct match *match)
{
    const struct position *position = &match->game.position;
    struct move moves[MOVES_MAX];
    json_t *pawns = json_array();
    json_t *walls_left = json_array();
    json_t *goals = json_array();
    for (int seat = 0; seat < match->roster.count; seat++) {
        json_array_append_new(pawns, view_move(position_pawn(position, seat)));
        json_array_append_new(walls_left, json_integer(position_walls_left(position, seat)));
        json_array_append_new(goals, view_moves(moves, position_goals(position, seat, moves)));
    }
    json_t *walls = view_moves(moves, position_walls(position, moves));
    bool over = match_turn(match) == SEAT_NONE;
    json_t *legal = view_moves(moves, over ? 0 : game_legal_moves(&match->game, moves));
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "pawns", pawns, "walls", walls, "walls_left",
                     walls_left, "goals", goals, "legal_moves", legal);
}

static json_t *view_terms(const struct roster *roster)
{
    const struct terms *terms = &roster->terms;
    struct quote quote = terms_quote(terms);
    return json_pack("{s:o, s:s, s:I, s:s, s:s, s:s, s:i, s:i, s:{s:I, s:I, s:I}, s:b, s:s}", "id",
                     id_json(ID_MATCH, roster->id), "status", status_name(roster->status), "stake",
                     (json_int_t)terms->stake, "mode", mode_name(terms->mode), "format",
                     format_name(terms->format), "clock", clock_kind_name(terms->clock), "turn_ms",
                     terms->timing.turn_ms, "reconnect_ms", terms->timing.reconnect_ms, "quote",
                     "pot", (json_int_t)quote.pot, "fee", (json_int_t)quote.fee, "payout",
                     (json_int_t)quote.payout, "private", roster->code[0] != '\0', "created_at",
                     roster->created_at);
}

static json_t *view_moves_made(const struct match *match)
{
    json_t *moves = json_array();
    for (uint32_t i = 0; i < match->seq; i++) {
        if (match->events[i].kind == EVENT_MOVED) {
            json_array_append_new(moves, view_move(match->events[i].moved.move));
        }
    }
    return moves;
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
    return match->presence[seat].connected
               ? json_null()
               : json_integer(presence_remaining_ms(match, seat, now_ms));
}

json_t *view_match(const struct match *match, struct viewpoint viewpoint)
{
    const struct roster *roster = &match->roster;
    json_t *view = view_terms(roster);
    if (viewpoint.seated && roster->code[0] != '\0') {
        set(view, "code", json_string(roster->code));
    }
    set(view, "socket_url", json_string(viewpoint.socket_url));
    set(view, "seq", json_integer(match->seq));

    json_t *seats = view_seats(roster);
    bool shows_presence = viewpoint.live && status_is_in_play(roster->status);
    for (int seat = 0; shows_presence && seat < roster->count; seat++) {
        json_t *entry = json_array_get(seats, (size_t)seat);
        set(entry, "connected", json_boolean(match->presence[seat].connected));
        set(entry, "remaining_ms", view_absence(match, seat, viewpoint.now_ms));
    }
    set(view, "seats", seats);

    const struct result *result = match_result(match);
    set(view, "moves", view_moves_made(match));
    view_add_clock(view, match, viewpoint.now_ms);
    set(view, "position", match_has_started(match) ? view_position(match) : json_null());
    set(view, "result", result != NULL ? view_result(result) : json_null());
    set(view, "settlement", result != NULL ? view_settlement(match, result) : json_null());
    return view;
}

bool view_can_show(const struct record *record, struct problem *problem)
{
    if (record->found && !record->damaged) {
        return true;
    }
    *problem = problem_of_refusal(record->found ? REFUSAL_DAMAGED : REFUSAL_NOT_FOUND);
    return false;
}

json_t *view_record(const struct api *api, const struct record *record, int64_t player_id)
{
    const struct roster *roster = &record->roster;
    /* Any node will answer for a match that is over, or wait with a player for an adoption. */
    bool anywhere = record->socket_url == NULL || status_is_over(roster->status);
    struct viewpoint viewpoint = {
        .now_ms = api_now_ms(),
        .socket_url = anywhere ? api->socket_url : record->socket_url,
        .seated = roster_seat_of(roster, player_id) != SEAT_NONE,
    };

    /* The owner has the true clock. Others reckon it from when the last event was stored. */
    const struct match *live = host_find(api->host, roster->id);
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

json_t *view_records(const struct api *api, const PGresult *rows, int64_t player_id)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct record record = catalog_read(rows, row);
        json_t *view = record.damaged ? NULL : view_record(api, &record, player_id);
        if (view != NULL) {
            json_array_append_new(items, view);
        }
        record_free(&record);
    }
    return items;
}
