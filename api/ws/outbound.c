#include "api/ws/outbound.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/board_view.h"
#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/rest/reply.h"
#include "api/state.h"
#include "engine/base/append.h"
#include "engine/base/memory.h"
#include "engine/visibility.h"

static_assert(offsetof(struct api, audience) == 0, "the audience is cast back");

enum {
    SHORT_MESSAGE_SIZE = 256,
    EVENTS_PER_MESSAGE = 50,
};

static json_t *message(const char *type, const struct notice *notice)
{
    return json_pack("{s:s, s:o}", "type", type, "id", id_json(ID_MATCH, notice->match_id));
}

/* Takes `fields`. */
static json_t *message_with(const char *type, const struct notice *notice, json_t *fields)
{
    json_t *json = message(type, notice);
    json_object_update_new(json, fields);
    return json;
}

/* Only in fog; any other move is spelt out below. */
static void add_moved(json_t *json, const struct notice *notice, int64_t player_id)
{
    const struct match *match = notice->match;
    const struct event *event = notice->event;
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

static json_t *event_message(const struct notice *notice, int64_t player_id)
{
    const struct event *event = notice->event;
    json_t *json = message(event_kind_name(event->kind), notice);
    json_object_set_new(json, "seq", json_integer(event->seq));
    switch (event->kind) {
    case EVENT_ENDED:
        view_add_ending(json, notice->match, &event->ended);
        return json;
    case EVENT_STARTED:
        json_object_set_new(json, "seats", view_seats(&notice->match->roster));
        break;
    case EVENT_MOVED:
        add_moved(json, notice, player_id);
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

static json_t *match_message(const char *type, const struct api *api, const struct notice *notice,
                             int64_t player_id)
{
    /* Only the runtime knows who is connected, and it speaks only to players. */
    struct viewpoint viewpoint = {notice->now_ms, api->socket_url, player_id,
                                  .live = player_id != 0};
    return message_with(type, notice,
                        json_pack("{s:o}", "match", view_match(notice->match, viewpoint)));
}

static json_t *synced_message(const struct notice *notice)
{
    const struct match *match = notice->match;
    json_t *json = message_with("synced", notice,
                                json_pack("{s:i, s:s}", "last_seq", match->seq, "status",
                                          status_name(match->roster.status)));
    view_add_clock(json, match, notice->now_ms);
    return json;
}

static json_t *ready_check_message(const struct notice *notice)
{
    const struct terms *terms = &notice->match->roster.terms;
    struct quote quote = terms_quote(terms);
    return message_with("ready_check", notice,
                        json_pack("{s:I, s:I, s:I, s:I, s:I}", "stake", (json_int_t)terms->stake,
                                  "pot", (json_int_t)quote.pot, "fee", (json_int_t)quote.fee,
                                  "payout", (json_int_t)quote.payout, "remaining_ms",
                                  (json_int_t)notice->remaining_ms));
}

static json_t *presence_message(const struct notice *notice)
{
    const struct match *match = notice->match;
    return message_with("presence", notice,
                        json_pack("{s:i, s:b, s:o}", "seat", notice->seat, "connected",
                                  match->presence[notice->seat].connected, "remaining_ms",
                                  view_absence(match, notice->seat, notice->now_ms)));
}

static json_t *error_message(const struct notice *notice)
{
    json_t *json = message_with(
        "error", notice, json_pack("{s:s, s:s}", "code", notice->code, "detail", notice->detail));
    if (notice->has_ply) {
        json_object_set_new(json, "ply", json_integer(notice->ply));
    }
    return json;
}

static json_t *notice_message(const struct api *api, const struct notice *notice, int64_t player_id)
{
    switch (notice->kind) {
    case NOTICE_STATE:
        return match_message("state", api, notice, player_id);
    case NOTICE_LOBBY:
        return match_message("lobby", api, notice, player_id);
    case NOTICE_EVENT:
        return event_message(notice, player_id);
    case NOTICE_SYNCED:
        return synced_message(notice);
    case NOTICE_READY_CHECK:
        return ready_check_message(notice);
    case NOTICE_CONNECTION:
        return message_with("connection", notice,
                            json_pack("{s:I, s:i}", "rtt_ms", (json_int_t)notice->rtt_ms,
                                      "rtt_max_ms", notice->match->roster.terms.timing.rtt_max_ms));
    case NOTICE_UNSEATED:
        return message_with("unseated", notice,
                            json_pack("{s:o, s:s}", "player_id",
                                      id_json(ID_PLAYER, notice->player_id), "code", notice->code));
    case NOTICE_PRESENCE:
        return presence_message(notice);
    case NOTICE_HELD:
        return message_with("paused", notice,
                            json_pack("{s:s}", "cause", cause_name(CAUSE_DATABASE)));
    case NOTICE_SUPERSEDED:
        return message("superseded", notice);
    case NOTICE_REDIRECT:
        return message_with("redirect", notice,
                            json_pack("{s:s}", "socket_url", notice->socket_url));
    case NOTICE_REFUSED:
        return error_message(notice);
    case NOTICE_PING:
        break;
    }
    abort();
}

static char *spell_moved(char *at, const struct match *match, const struct event *event)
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

/* Nearly every message is a move or a ping. Neither holds a user's text, so they are spelt out.
 * Returns the length, or 0 for any other notice. */
static size_t spell_short_message(const struct notice *notice, char text[SHORT_MESSAGE_SIZE])
{
    char *end = NULL;
    if (notice->kind == NOTICE_PING) {
        end = append_number(text, "{\"type\":\"ping\",\"n\":", (uint64_t)notice->n);
        if (notice->rtt_ms >= 0) {
            end = append_number(end, ",\"rtt_ms\":", (uint64_t)notice->rtt_ms);
        }
    } else if (notice->kind == NOTICE_EVENT && notice->event->kind == EVENT_MOVED) {
        end = spell_moved(text, notice->match, notice->event);
    }
    return end != NULL ? (size_t)(append_text(end, "}") - text) : 0;
}

static void send_to(const struct api *api, const uint64_t *viewers, size_t count, const char *text,
                    size_t bytes)
{
    for (size_t i = 0; i < count; i++) {
        websocket_send(api->server, viewers[i], text, bytes);
    }
}

/* Takes `json`. */
static void send_json_to(const struct api *api, const uint64_t *viewers, size_t count, json_t *json)
{
    char *text = reply_text(json);
    send_to(api, viewers, count, text, strlen(text));
    free(text);
}

static bool depends_on_viewer(const struct notice *notice)
{
    return notice->kind == NOTICE_STATE || notice->kind == NOTICE_LOBBY ||
           (notice->kind == NOTICE_EVENT && visibility_is_limited(&notice->match->game.position));
}

/* A state lists every move, so a long one counts as several messages of whoever asked for it. */
static void charge_for_state(struct api *api, const struct session *session,
                             const struct notice *notice)
{
    if (notice->kind == NOTICE_STATE) {
        limiter_charge(&api->limits.messages, (uint64_t)session->player_id,
                       (int)(notice->match->seq / EVENTS_PER_MESSAGE), notice->now_ms);
    }
}

static void tell(struct audience *audience, const uint64_t *viewers, size_t count,
                 const struct notice *notice)
{
    struct api *api = (struct api *)audience;
    if (notice->kind == NOTICE_REFUSED) {
        refusals_add(&api->traffic.socket_refusals, notice->code, count);
    }
    if (depends_on_viewer(notice)) {
        for (size_t i = 0; i < count; i++) {
            const struct session *session = session_find(api, viewers[i]);
            if (session != NULL) {
                session_send(session, notice_message(api, notice, session->player_id));
                charge_for_state(api, session, notice);
            }
        }
        return;
    }
    char spelt[SHORT_MESSAGE_SIZE];
    size_t bytes = spell_short_message(notice, spelt);
    if (bytes > 0) {
        send_to(api, viewers, count, spelt, bytes);
    } else {
        send_json_to(api, viewers, count, notice_message(api, notice, 0));
    }
}

char *notice_for_spectators(const struct api *api, const struct notice *notice)
{
    char spelt[SHORT_MESSAGE_SIZE];
    size_t bytes = depends_on_viewer(notice) ? 0 : spell_short_message(notice, spelt);
    if (bytes == 0) {
        return reply_text(notice_message(api, notice, 0));
    }
    spelt[bytes] = '\0';
    return memory_copy_text(spelt);
}

void notice_refuse(const struct session *session, const struct request *request,
                   const struct problem *problem)
{
    struct notice notice = {
        .kind = NOTICE_REFUSED,
        .match_id = request->match_id,
        .code = problem->code,
        .detail = problem->detail,
        .has_ply = request->kind == REQUEST_MOVE,
        .ply = request->move.ply,
    };
    tell(&session->api->audience, &session->id, 1, &notice);
}

static bool only_watches(const struct match *match, int64_t player_id)
{
    return match != NULL &&
           (roster_seats_of(&match->roster, player_id) & match->game.position.still_in) == 0;
}

static void seat(struct audience *audience, uint64_t viewer, int64_t match_id, bool holds)
{
    struct api *api = (struct api *)audience;
    struct session *session = session_find(api, viewer);
    if (session == NULL) {
        return;
    }
    /* A socket shows presence in one match, which must not be one that its player is out of while
     * they play another. */
    bool takes = holds && (session->match_id == 0 ||
                           !only_watches(runtime_find(api->runtime, match_id), session->player_id));
    if (takes || (!holds && session->match_id == match_id)) {
        session_set_match(session, holds ? match_id : 0);
    }
}

static void vacate(struct audience *audience, int64_t player_id, int64_t match_id)
{
    const struct notice notice = {.match_id = match_id};
    for (const struct session *session = session_of_player((struct api *)audience, player_id);
         session != NULL; session = LIST_NEXT(session, of_player)) {
        if (session->match_id != match_id && session->lasting_match_id == match_id) {
            session_send(session, message("vacated", &notice));
        }
    }
}

static bool is_open(struct audience *audience, uint64_t viewer)
{
    return session_find((struct api *)audience, viewer) != NULL;
}

static void usher(struct audience *audience, const struct request *attach,
                  const struct roster *roster)
{
    struct session *session = session_find((struct api *)audience, attach->viewer);
    if (session != NULL) {
        spectators_admit(session, roster, attach->after);
    }
}

struct audience outbound_audience(void)
{
    return (struct audience){tell, seat, vacate, is_open, usher};
}
