#include "api/ws/outbound.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/hints.h"
#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/rest/reply.h"
#include "engine/base/append.h"
#include "engine/base/memory.h"
#include "engine/visibility.h"

enum {
    SHORT_MESSAGE_SIZE = 256,
    EVENTS_PER_MESSAGE = 50,
};

static json_t *message(const char *type, const struct outgoing *outgoing)
{
    return json_pack("{s:s, s:o}", "type", type, "id", id_json(ID_MATCH, outgoing->match_id));
}

/* Takes `fields`. */
static json_t *message_with(const char *type, const struct outgoing *outgoing, json_t *fields)
{
    json_t *json = message(type, outgoing);
    json_object_update_new(json, fields);
    return json;
}

/* Only in fog; append_moved writes any other move. */
static void add_moved(json_t *json, const struct outgoing *outgoing, int64_t player_id)
{
    const struct match *match = outgoing->match;
    const struct event *event = outgoing->event;
    json_object_update_new(
        json, json_pack("{s:i, s:i}", "ply", event->moved.ply, "seat", event->moved.seat));
    if (terms_bank_ms(&match->roster.terms) > 0) {
        json_object_set_new(json, "bank_ms", json_integer(event->moved.bank_ms));
    }
    /* One device shows the board to whoever moves next. */
    bool is_next = event->turn != SEAT_NONE && match->roster.seats[event->turn].id == player_id;
    view_add_move_in_fog(json, match, event,
                         is_next ? event->turn : roster_seat_of(&match->roster, player_id));
}

static json_t *event_message(const struct outgoing *outgoing, int64_t player_id)
{
    const struct event *event = outgoing->event;
    json_t *json = message(event_kind_name(event->kind), outgoing);
    json_object_set_new(json, "seq", json_integer(event->seq));
    switch (event->kind) {
    case EVENT_ENDED:
        view_add_ending(json, outgoing->match, &event->ended);
        return json;
    case EVENT_STARTED:
        json_object_set_new(json, "seats", view_seats(&outgoing->match->roster));
        break;
    case EVENT_MOVED:
        add_moved(json, outgoing, player_id);
        break;
    case EVENT_ELIMINATED:
        json_object_update_new(json, json_pack("{s:i, s:s}", "seat", event->eliminated.seat,
                                               "reason", reason_name(event->eliminated.reason)));
        break;
    case EVENT_UNDONE:
        json_object_set_new(json, "ply", json_integer(event->undone.ply));
        break;
    case EVENT_PAUSED:
        json_object_set_new(json, "cause", json_string(cause_name(event->paused.cause)));
        break;
    case EVENT_RESUMED:
        break;
    }
    json_object_set_new(json, "turn",
                        event->turn != SEAT_NONE ? json_integer(event->turn) : json_null());
    json_object_set_new(json, "remaining_ms", json_integer(event->remaining_ms));
    return json;
}

static json_t *match_message(const char *type, const struct outbound *outbound,
                             const struct outgoing *outgoing, int64_t player_id)
{
    /* Only the runtime knows who is connected, and it sends only to players. */
    struct viewpoint viewpoint = {outgoing->now_ms, outbound->socket_url, player_id,
                                  .live = player_id != 0};
    return message_with(type, outgoing,
                        json_pack("{s:o}", "match", view_match(outgoing->match, viewpoint)));
}

static json_t *synced_message(const struct outgoing *outgoing)
{
    const struct match *match = outgoing->match;
    json_t *json = message_with("synced", outgoing,
                                json_pack("{s:i, s:s}", "last_seq", match->seq, "status",
                                          status_name(match->roster.status)));
    view_add_clock(json, match, outgoing->now_ms);
    return json;
}

static json_t *ready_check_message(const struct outgoing *outgoing)
{
    const struct terms *terms = &outgoing->match->roster.terms;
    struct quote quote = terms_quote(terms);
    return message_with("ready_check", outgoing,
                        json_pack("{s:I, s:I, s:I, s:I, s:I}", "stake", (json_int_t)terms->stake,
                                  "pot", (json_int_t)quote.pot, "fee", (json_int_t)quote.fee,
                                  "payout", (json_int_t)quote.payout, "remaining_ms",
                                  (json_int_t)outgoing->remaining_ms));
}

static json_t *presence_message(const struct outgoing *outgoing)
{
    const struct match *match = outgoing->match;
    return message_with("presence", outgoing,
                        json_pack("{s:i, s:b, s:o}", "seat", outgoing->seat, "connected",
                                  match->presence[outgoing->seat].connected, "remaining_ms",
                                  view_absence(match, outgoing->seat, outgoing->now_ms)));
}

static json_t *unseated_message(const struct outgoing *outgoing, int64_t player_id)
{
    const char *id = view_hides(&outgoing->match->roster, outgoing->player_id, player_id)
                         ? HIDDEN_PLAYER_ID
                         : ID_TEXT(ID_PLAYER, outgoing->player_id);
    return message_with("unseated", outgoing,
                        json_pack("{s:s, s:s}", "player_id", id, "code", outgoing->code));
}

static json_t *error_message(const struct outgoing *outgoing)
{
    json_t *json =
        message_with("error", outgoing,
                     json_pack("{s:s, s:s}", "code", outgoing->code, "detail", outgoing->detail));
    if (outgoing->has_ply) {
        json_object_set_new(json, "ply", json_integer(outgoing->ply));
    }
    return json;
}

static json_t *outgoing_json(const struct outbound *outbound, const struct outgoing *outgoing,
                             int64_t player_id)
{
    switch (outgoing->kind) {
    case OUTGOING_STATE:
        return match_message("state", outbound, outgoing, player_id);
    case OUTGOING_LOBBY:
        return match_message("lobby", outbound, outgoing, player_id);
    case OUTGOING_EVENT:
        return event_message(outgoing, player_id);
    case OUTGOING_SYNCED:
        return synced_message(outgoing);
    case OUTGOING_READY_CHECK:
        return ready_check_message(outgoing);
    case OUTGOING_AWAITING_HOST:
        return message_with("awaiting_host", outgoing,
                            json_pack("{s:I}", "remaining_ms", (json_int_t)outgoing->remaining_ms));
    case OUTGOING_CONNECTION:
        return message_with("connection", outgoing,
                            json_pack("{s:I, s:i}", "rtt_ms", (json_int_t)outgoing->rtt_ms,
                                      "rtt_max_ms",
                                      outgoing->match->roster.terms.timing.rtt_max_ms));
    case OUTGOING_UNSEATED:
        return unseated_message(outgoing, player_id);
    case OUTGOING_PRESENCE:
        return presence_message(outgoing);
    case OUTGOING_PAUSED:
        return message_with("paused", outgoing,
                            json_pack("{s:s}", "cause", cause_name(CAUSE_DATABASE)));
    case OUTGOING_SUPERSEDED:
        return message("superseded", outgoing);
    case OUTGOING_REDIRECT:
        return message_with("redirect", outgoing,
                            json_pack("{s:s}", "socket_url", outgoing->socket_url));
    case OUTGOING_REFUSED:
        return error_message(outgoing);
    case OUTGOING_PING:
        break;
    }
    abort();
}

static char *append_moved(char *at, const struct match *match, const struct event *event)
{
    char move[MOVE_TEXT_SIZE];
    move_format(event->moved.move, move);
    at = append_number(at, "{\"type\":\"moved\",\"id\":\"m_", (uint64_t)match->roster.id);
    at = append_number(at, "\",\"seq\":", event->seq);
    at = append_number(at, ",\"ply\":", (uint64_t)event->moved.ply);
    at = append_number(at, ",\"seat\":", (uint64_t)event->moved.seat);
    at = append_text(append_text(at, ",\"move\":\""), move);
    at = event->turn != SEAT_NONE ? append_number(at, "\",\"turn\":", (uint64_t)event->turn)
                                  : append_text(at, "\",\"turn\":null");
    if (terms_bank_ms(&match->roster.terms) > 0) {
        at = append_number(at, ",\"bank_ms\":", (uint64_t)event->moved.bank_ms);
    }
    return append_number(at, ",\"remaining_ms\":", (uint64_t)event->remaining_ms);
}

/* Nearly every message is a move or a ping. Neither holds a user's text, so they are written
 * without a JSON tree, about 35 times as fast. Returns the length, or 0 for any other message. */
static size_t write_short_message(const struct outgoing *outgoing, char text[SHORT_MESSAGE_SIZE])
{
    char *end = NULL;
    if (outgoing->kind == OUTGOING_PING) {
        end = append_number(text, "{\"type\":\"ping\",\"n\":", (uint64_t)outgoing->n);
        if (outgoing->rtt_ms >= 0) {
            end = append_number(end, ",\"rtt_ms\":", (uint64_t)outgoing->rtt_ms);
        }
    } else if (outgoing->kind == OUTGOING_EVENT && outgoing->event->kind == EVENT_MOVED) {
        end = append_moved(text, outgoing->match, outgoing->event);
    }
    return end != NULL ? (size_t)(append_text(end, "}") - text) : 0;
}

static void send_to(const struct outbound *outbound, const uint64_t *socket_ids, size_t count,
                    const char *text, size_t bytes)
{
    for (size_t i = 0; i < count; i++) {
        websocket_send(outbound->sessions->server, socket_ids[i], text, bytes);
    }
}

/* Takes `json`. */
static void send_json_to(const struct outbound *outbound, const uint64_t *socket_ids, size_t count,
                         json_t *json)
{
    char *text = reply_text(json);
    send_to(outbound, socket_ids, count, text, strlen(text));
    free(text);
}

static bool depends_on_player(const struct outgoing *outgoing)
{
    return outgoing->kind == OUTGOING_UNSEATED || outgoing->kind == OUTGOING_STATE ||
           outgoing->kind == OUTGOING_LOBBY ||
           (outgoing->kind == OUTGOING_EVENT &&
            visibility_is_limited(&outgoing->match->game.position));
}

/* The message as that player may see it, for free(). */
static char *outgoing_text(const struct outbound *outbound, const struct outgoing *outgoing,
                           int64_t player_id)
{
    char short_text[SHORT_MESSAGE_SIZE];
    size_t bytes = depends_on_player(outgoing) ? 0 : write_short_message(outgoing, short_text);
    if (bytes == 0) {
        return reply_text(outgoing_json(outbound, outgoing, player_id));
    }
    short_text[bytes] = '\0';
    return memory_copy_text(short_text);
}

/* What the seat to move could see after the message's event, or now. */
static struct position mover_position(const struct outgoing *outgoing)
{
    const struct match *match = outgoing->match;
    struct position position = match->game.position;
    if (outgoing->event != NULL && outgoing->event->seq != match->seq) {
        struct game game = match_game_after(match, outgoing->event->seq);
        position = game.position;
        game_free(&game);
    }
    return visibility_of(&position, position.turn);
}

static void send_to_player(const struct outbound *outbound, const struct session *session,
                           const struct outgoing *outgoing)
{
    char *text = outgoing_text(outbound, outgoing, session->player_id);
    /* A long message counts as several of its reader's. A state lists every move. */
    int surcharge =
        outgoing->kind == OUTGOING_STATE ? (int)(outgoing->match->seq / EVENTS_PER_MESSAGE) : 0;
    if (outgoing->hints) {
        struct position position = mover_position(outgoing);
        struct hints hints = hints_add(text, &position, false);
        free(text);
        text = hints.text;
        /* Those of the newest event come unasked, and must not put a fast player over their rate.
         */
        const struct event *event = outgoing->event;
        if (event == NULL || event->seq != outgoing->match->seq) {
            surcharge +=
                hints.surcharge + hints_replay_surcharge(event != NULL ? (int)event->seq : 0);
        }
    }
    session_send_text(session, text);
    free(text);
    if (surcharge > 0) {
        limiter_charge(outbound->message_rate, (uint64_t)session->player_id, surcharge,
                       outgoing->now_ms);
    }
}

void outbound_send(const struct outbound *outbound, const uint64_t *socket_ids, size_t count,
                   const struct outgoing *outgoing)
{
    if (outgoing->kind == OUTGOING_REFUSED) {
        refusals_add(outbound->sessions->refusals, outgoing->code, count);
    }
    if (depends_on_player(outgoing) || outgoing->hints) {
        for (size_t i = 0; i < count; i++) {
            const struct session *session = sessions_find(outbound->sessions, socket_ids[i]);
            if (session != NULL) {
                send_to_player(outbound, session, outgoing);
            }
        }
        return;
    }
    char short_text[SHORT_MESSAGE_SIZE];
    size_t bytes = write_short_message(outgoing, short_text);
    if (bytes > 0) {
        send_to(outbound, socket_ids, count, short_text, bytes);
    } else {
        send_json_to(outbound, socket_ids, count, outgoing_json(outbound, outgoing, 0));
    }
}

char *outbound_spectator_text(const struct outbound *outbound, const struct outgoing *outgoing)
{
    return outgoing_text(outbound, outgoing, 0);
}

void outbound_refuse(const struct outbound *outbound, const struct session *session,
                     const struct match_request *request, const struct problem *problem)
{
    struct outgoing outgoing = {
        .kind = OUTGOING_REFUSED,
        .match_id = request->match_id,
        .code = problem->code,
        .detail = problem->detail,
        .has_ply = request->kind == REQUEST_MOVE,
        .ply = request->move.ply,
    };
    outbound_send(outbound, &session->id, 1, &outgoing);
}
