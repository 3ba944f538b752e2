#include "lobby/runtime/request_handlers.h"

#include <string.h>

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/play.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/seat_connections.h"

/* Only a seated player's moves and resignations go in the timeline. */
static void note_refusal(const struct live_match *live, const struct match_request *request,
                         const char *code)
{
    int seat = live->open ? roster_seat_of(&live->match.roster, request->player_id) : SEAT_NONE;
    if (seat == SEAT_NONE || (request->kind != REQUEST_MOVE && request->kind != REQUEST_RESIGN)) {
        return;
    }
    struct note note = {
        .kind = strcmp(code, refusal_code(REFUSAL_NOT_PLAYING)) == 0 ? NOTE_UNTIMELY : NOTE_REFUSED,
        .at_ms = request->move.received_ms, /* 0, and so now, if it was never queued */
        .code = code,
        .is_move = request->kind == REQUEST_MOVE,
        .ply = request->move.ply,
    };
    memcpy(note.said, request->said, sizeof note.said);
    live_match_note(live, seat, note);
}

static void refuse(struct live_match *live, const struct match_request *request, const char *code,
                   const char *detail)
{
    note_refusal(live, request, code);
    connections_send(live, request->socket_id,
                     (struct outgoing){
                         .kind = OUTGOING_REFUSED,
                         .code = code,
                         .detail = detail,
                         .has_ply = request->kind == REQUEST_MOVE,
                         .ply = request->move.ply,
                     });
}

void requests_refuse(struct live_match *live, const struct match_request *request,
                     enum refusal refusal)
{
    refuse(live, request, refusal_code(refusal), refusal_detail(refusal));
}

static void catch_up(struct live_match *live, int seat, const struct match_request *attach)
{
    const struct match *match = &live->match;
    if (!attach_is_replayed(match, attach->after, attach->hints)) {
        connections_send_hinted(live, attach->socket_id, (struct outgoing){.kind = OUTGOING_STATE});
        return;
    }
    for (int64_t i = attach->after; i < match->seq; i++) {
        connections_send_hinted(
            live, attach->socket_id,
            (struct outgoing){.kind = OUTGOING_EVENT, .event = &match->events[i]});
    }
    connections_send_hinted(live, attach->socket_id, (struct outgoing){.kind = OUTGOING_SYNCED});

    bool in_play = status_is_in_play(match->roster.status);
    for (int other = 0; in_play && other < match->roster.count; other++) {
        if (other != seat && presence_matters(match, other) &&
            presence_shows_away(match, other, live_match_now_ms(live))) {
            connections_send(live, attach->socket_id,
                             (struct outgoing){.kind = OUTGOING_PRESENCE, .seat = other});
        }
    }
}

static void answer_attach(struct live_match *live, int seat, const struct match_request *attach)
{
    struct transport *transport = live->node->options->transport;
    if (!transport->is_open(transport, attach->socket_id)) {
        return;
    }
    if (status_is_over(live->match.roster.status)) {
        live_match_note(live, seat, (struct note){.kind = NOTE_ATTACHED});
        catch_up(live, seat, attach);
        return;
    }
    if (attach->if_vacant && connections_defer_to_holder(live, seat, attach->socket_id)) {
        return;
    }
    connections_attach(live, seat, attach);
    catch_up(live, seat, attach);
    if (live->match.roster.status == STATUS_READYING) {
        pregame_show_check(live, seat);
    }
    connections_ping(live, seat, HEARTBEAT_SAMPLES);
}

static void answer_ready(struct live_match *live, int seat, const struct queued_request *queued)
{
    const struct match *match = &live->match;
    /* A second `ready` can cross the start, and one sent during a pause is asked for again. */
    if (match_has_started(match) || match->pause.active) {
        return;
    }
    if (!queued->attached) {
        requests_refuse(live, &queued->request, REFUSAL_NOT_ATTACHED);
    } else if (match->roster.status != STATUS_READYING ||
               !ready_confirm(&live->check, seat, queued->received_ms)) {
        requests_refuse(live, &queued->request, REFUSAL_NO_READY_CHECK);
    } else {
        pregame_measure(live, seat, queued->received_ms);
    }
}

static void carry_out(struct live_match *live, const struct queued_request *queued,
                      struct ruling ruling)
{
    const struct match_request *request = &queued->request;
    if (ruling.repeat != NULL) {
        connections_send_hinted(live, request->socket_id,
                                (struct outgoing){.kind = OUTGOING_EVENT, .event = ruling.repeat});
    } else if (!queued->attached && ruling.refusal != REFUSAL_NOT_PLAYING) {
        requests_refuse(live, request, REFUSAL_NOT_ATTACHED);
    } else if (ruling.refusal == REFUSAL_ILLEGAL_MOVE) {
        refuse(live, request, move_refusal_code(ruling.illegal),
               move_refusal_detail(ruling.illegal));
    } else if (ruling.refusal != REFUSAL_NONE) {
        requests_refuse(live, request, ruling.refusal);
    } else {
        play_commit(live, &ruling.decision, queued->received_ms);
    }
}

/* For a sender with no seat in `roster`, who may watch a public match once it has started. */
static void answer_stranger(struct live_match *live, const struct queued_request *queued,
                            const struct roster *roster)
{
    const struct match_request *request = &queued->request;
    struct transport *transport = live->node->options->transport;
    if (roster->status == STATUS_CLOSED) {
        requests_refuse(live, request, REFUSAL_LOBBY_CLOSED);
    } else if (request->kind != REQUEST_ATTACH || status_is_lobby(roster->status) ||
               !roster_admits(roster, NULL)) {
        requests_refuse(live, request, REFUSAL_NOT_SEATED);
    } else if (!queued->unwatched) {
        transport->spectate(transport, request, roster);
    }
}

static void answer(struct live_match *live, const struct queued_request *queued)
{
    const struct match_request *request = &queued->request;
    const struct match *match = &live->match;
    int seat = roster_seat_of(&match->roster, request->player_id);
    if (seat == SEAT_NONE) {
        answer_stranger(live, queued, &match->roster);
        return;
    }
    int acting = match_seat_for(match, request->player_id);
    switch (request->kind) {
    case REQUEST_ATTACH:
        answer_attach(live, seat, request);
        break;
    case REQUEST_READY:
        answer_ready(live, seat, queued);
        break;
    case REQUEST_MOVE:
        carry_out(live, queued, referee_move(match, acting, &request->move));
        break;
    case REQUEST_RESIGN:
        carry_out(live, queued, referee_resign(match, acting, queued->received_ms));
        break;
    case REQUEST_UNDO:
        carry_out(live, queued, referee_undo(match, acting, queued->received_ms));
        break;
    }
}

/* Bytes that are read just after a deadline may have arrived before it. They get the benefit of
 * the doubt, until the sockets have been read through that deadline. */
static int64_t receipt_ms(const struct live_match *live, const struct match_request *request)
{
    struct receipt_time received =
        request->received.by_ms != 0 ? request->received : node_view_receipt_time(live->node);
    int64_t deadline_ms = live->match.roster.status == STATUS_READYING
                              ? live->check.deadline_ms
                              : match_turn_deadline_ms(&live->match);
    bool in_doubt = live->open && received.after_ms <= deadline_ms;
    return in_doubt ? min_ms(received.by_ms, deadline_ms) : received.by_ms;
}

static struct queued_request stamp(const struct live_match *live,
                                   const struct match_request *request)
{
    struct queued_request queued = {.request = *request, .received_ms = receipt_ms(live, request)};
    queued.request.move.received_ms = queued.received_ms;
    queued.request.move.lag_ms =
        connections_lag_ms(live, connections_seat_of(live, request->socket_id));
    return queued;
}

void requests_add(struct live_match *live, const struct match_request *request)
{
    struct queued_request queued = stamp(live, request);
    queued.attached = connections_seat_of(live, request->socket_id) != SEAT_NONE;
    if (!request_queue_add(&live->requests, &queued)) {
        requests_refuse(live, request, REFUSAL_BACKLOG);
    }
}

void requests_reattach_all(struct live_match *live)
{
    const struct match *match = &live->match;
    for (int seat = 0; seat < match->roster.count; seat++) {
        const struct seat_connection *connection = &live->connections[seat];
        if (connection->socket_id == 0) {
            continue;
        }
        live_match_note(live, seat, (struct note){.kind = NOTE_DETACHED, .code = "handed_over"});
        struct match_request attach = {
            .kind = REQUEST_ATTACH,
            .match_id = live->id,
            .player_id = match->roster.seats[seat].id,
            .socket_id = connection->socket_id,
            .address = connection->address,
            .local = connection->local,
            .hints = connection->hints,
            .after = match->seq,
        };
        struct queued_request queued = stamp(live, &attach);
        request_queue_put_first(&live->requests, &queued);
    }
}

/* A move that comes during a pause can be refused at once, unless it may be the very move that is
 * being committed, sent again. */
static bool is_sure_to_be_refused(const struct live_match *live,
                                  const struct queued_request *queued)
{
    const struct pause *pause = &live->match.pause;
    const struct write *write = live->pending != NULL ? &live->pending->write : NULL;
    bool move_under_way = write != NULL && write->decision.events[0].kind == EVENT_MOVED &&
                          write->decision.events[0].moved.ply == queued->request.move.ply;
    return queued->request.kind == REQUEST_MOVE && pause->active && pause->owes_event &&
           queued->received_ms > pause->declared_ms && !move_under_way;
}

static bool must_wait(struct live_match *live, const struct queued_request *queued)
{
    const struct roster *roster = &live->match.roster;
    const struct match_request *request = &queued->request;
    if (status_is_over(roster->status)) {
        return false;
    }
    /* Any node may have changed a lobby. */
    if (status_is_lobby(roster->status) && !queued->attached &&
        queued->freshness != FRESHNESS_READ) {
        if (queued->freshness == FRESHNESS_NONE) {
            live->needs.load = true;
        }
        return true;
    }
    if (roster_seat_of(roster, request->player_id) == SEAT_NONE) {
        return false;
    }
    if (live->unconfirmed) {
        return true;
    }
    if (is_sure_to_be_refused(live, queued)) {
        /* Unless it repeats an earlier move: the answer is then an event, which takes a lease. */
        return request->move.ply < live->match.game.ply && !live_match_may_act(live);
    }
    bool may_write = request->kind != REQUEST_ATTACH && request->kind != REQUEST_READY;
    return (may_write && live->pending != NULL) || !live_match_may_act(live);
}

void requests_serve(struct live_match *live)
{
    struct queued_request *queued = TAILQ_FIRST(&live->requests);
    while (queued != NULL && !must_wait(live, queued)) {
        answer(live, queued);
        queued = request_queue_remove(&live->requests, queued);
    }
}

void requests_refuse_all(struct live_match *live, enum refusal refusal)
{
    struct queued_request *queued = TAILQ_FIRST(&live->requests);
    while (queued != NULL) {
        if (queued->freshness == FRESHNESS_READ) {
            requests_refuse(live, &queued->request, refusal);
            queued = request_queue_remove(&live->requests, queued);
        } else {
            queued = TAILQ_NEXT(queued, link);
        }
    }
}

void requests_answer_strangers(struct live_match *live, const struct roster *roster)
{
    struct queued_request *queued = TAILQ_FIRST(&live->requests);
    while (queued != NULL) {
        if (queued->freshness == FRESHNESS_READ &&
            roster_seat_of(roster, queued->request.player_id) == SEAT_NONE) {
            answer_stranger(live, queued, roster);
            queued = request_queue_remove(&live->requests, queued);
        } else {
            queued = TAILQ_NEXT(queued, link);
        }
    }
}

void requests_drop_closed(struct live_match *live)
{
    struct transport *transport = live->node->options->transport;
    struct queued_request *queued = TAILQ_FIRST(&live->requests);
    while (queued != NULL) {
        if (!transport->is_open(transport, queued->request.socket_id)) {
            queued = request_queue_remove(&live->requests, queued);
        } else {
            queued = TAILQ_NEXT(queued, link);
        }
    }
}

void requests_redirect(struct live_match *live, const char *socket_url)
{
    uint64_t told = 0;
    const struct queued_request *queued = NULL;
    TAILQ_FOREACH (queued, &live->requests, link) {
        /* One redirect answers an attach and the commands sent behind it. */
        if (!queued->attached && queued->request.socket_id != told) {
            told = queued->request.socket_id;
            connections_send(
                live, told, (struct outgoing){.kind = OUTGOING_REDIRECT, .socket_url = socket_url});
        }
    }
    request_queue_clear(&live->requests);
}
