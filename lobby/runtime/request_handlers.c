#include "lobby/runtime/request_handlers.h"

#include "lobby/match/presence.h"
#include "lobby/runtime/play.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"
#include "lobby/runtime/timeline_record.h"

static void refuse(struct table *table, const struct match_request *request, const char *code,
                   const char *detail)
{
    timeline_record_refusal(table, request, code);
    places_tell(table, request->socket_id,
                (struct outgoing){
                    .kind = OUTGOING_REFUSED,
                    .code = code,
                    .detail = detail,
                    .has_ply = request->kind == REQUEST_MOVE,
                    .ply = request->move.ply,
                });
}

void answer_refuse(struct table *table, const struct match_request *request, enum refusal refusal)
{
    refuse(table, request, refusal_code(refusal), refusal_detail(refusal));
}

static void catch_up(struct table *table, int seat, const struct match_request *attach)
{
    const struct match *match = &table->match;
    if (!runtime_replays(match, attach->after)) {
        places_tell(table, attach->socket_id, (struct outgoing){.kind = OUTGOING_STATE});
        return;
    }
    for (int64_t i = attach->after; i < match->seq; i++) {
        places_tell(table, attach->socket_id,
                    (struct outgoing){.kind = OUTGOING_EVENT, .event = &match->events[i]});
    }
    places_tell(table, attach->socket_id, (struct outgoing){.kind = OUTGOING_SYNCED});

    bool in_play = status_is_in_play(match->roster.status);
    for (int other = 0; in_play && other < match->roster.count; other++) {
        if (other != seat && presence_matters(match, other) &&
            presence_shows_away(match, other, runtime_now_ms(table->runtime))) {
            places_tell(table, attach->socket_id,
                        (struct outgoing){.kind = OUTGOING_PRESENCE, .seat = other});
        }
    }
}

static void answer_attach(struct table *table, int seat, const struct match_request *attach)
{
    struct transport *transport = table->runtime->options.transport;
    if (!transport->is_open(transport, attach->socket_id)) {
        return;
    }
    if (status_is_over(table->match.roster.status)) {
        timeline_record_seat(table, seat, (struct note){.kind = NOTE_ATTACHED});
        catch_up(table, seat, attach);
        return;
    }
    places_take(table, seat, attach);
    catch_up(table, seat, attach);
    if (table->match.roster.status == STATUS_READYING) {
        pregame_show_check(table, seat);
    }
    places_ping(table, seat, HEARTBEAT_SAMPLES);
}

static void answer_ready(struct table *table, int seat, const struct letter *letter)
{
    const struct match *match = &table->match;
    /* A second `ready` can cross the start, and one sent during a hold is asked for again. */
    if (match_has_started(match) || match->pause.active) {
        return;
    }
    if (!letter->attached) {
        answer_refuse(table, &letter->request, REFUSAL_NOT_ATTACHED);
    } else if (match->roster.status != STATUS_READYING ||
               !ready_confirm(&table->check, seat, letter->received_ms)) {
        answer_refuse(table, &letter->request, REFUSAL_NO_READY_CHECK);
    } else {
        pregame_measure(table, seat, letter->received_ms);
    }
}

static void carry_out(struct table *table, const struct letter *letter, struct ruling ruling)
{
    const struct match_request *request = &letter->request;
    if (ruling.repeat != NULL) {
        places_tell(table, request->socket_id,
                    (struct outgoing){.kind = OUTGOING_EVENT, .event = ruling.repeat});
    } else if (!letter->attached && ruling.refusal != REFUSAL_NOT_PLAYING) {
        answer_refuse(table, request, REFUSAL_NOT_ATTACHED);
    } else if (ruling.refusal == REFUSAL_ILLEGAL_MOVE) {
        refuse(table, request, move_refusal_code(ruling.illegal),
               move_refusal_detail(ruling.illegal));
    } else if (ruling.refusal != REFUSAL_NONE) {
        answer_refuse(table, request, ruling.refusal);
    } else {
        play_commit(table, &ruling.decision, letter->received_ms);
    }
}

void answer_stranger(struct table *table, const struct letter *letter, const struct roster *roster)
{
    const struct match_request *request = &letter->request;
    struct transport *transport = table->runtime->options.transport;
    if (roster->status == STATUS_CLOSED) {
        answer_refuse(table, request, REFUSAL_LOBBY_CLOSED);
    } else if (request->kind != REQUEST_ATTACH || status_is_lobby(roster->status) ||
               !roster_admits(roster, NULL)) {
        answer_refuse(table, request, REFUSAL_NOT_SEATED);
    } else if (!letter->unwatched) {
        transport->spectate(transport, request, roster);
    }
}

void answer_letter(struct table *table, const struct letter *letter)
{
    const struct match_request *request = &letter->request;
    const struct match *match = &table->match;
    int seat = roster_seat_of(&match->roster, request->player_id);
    if (seat == SEAT_NONE) {
        answer_stranger(table, letter, &match->roster);
        return;
    }
    int acting = match_seat_for(match, request->player_id);
    switch (request->kind) {
    case REQUEST_ATTACH:
        answer_attach(table, seat, request);
        break;
    case REQUEST_READY:
        answer_ready(table, seat, letter);
        break;
    case REQUEST_MOVE:
        carry_out(table, letter, referee_move(match, acting, &request->move));
        break;
    case REQUEST_RESIGN:
        carry_out(table, letter, referee_resign(match, acting, letter->received_ms));
        break;
    case REQUEST_UNDO:
        carry_out(table, letter, referee_undo(match, acting, letter->received_ms));
        break;
    }
}
