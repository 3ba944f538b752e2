#include "api/notices.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/ids.h"
#include "api/reply.h"
#include "api/state.h"
#include "api/views.h"
#include "lobby/spell.h"

static_assert(offsetof(struct api, audience) == 0, "the audience is cast back");

enum {
    SHORT_MESSAGE_SIZE = 192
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

static json_t *event_message(const struct notice *notice)
{
    const struct event *event = notice->event;
    json_t *json = message(event_kind_name(event->kind), notice);
    json_object_set_new(json, "seq", json_integer(event->seq));
    if (event->kind == EVENT_ENDED) {
        json_object_set_new(json, "result", view_result(&event->ended));
        json_object_set_new(json, "settlement", view_settlement(notice->match, &event->ended));
        return json;
    }
    if (event->kind == EVENT_STARTED) {
        json_object_set_new(json, "seats", view_seats(&notice->match->roster));
    } else if (event->kind == EVENT_PAUSED) {
        json_object_set_new(json, "cause", json_string(cause_name(event->paused.cause)));
    }
    json_object_set_new(json, "turn", json_integer(event->turn));
    json_object_set_new(json, "remaining_ms", json_integer(event->remaining_ms));
    return json;
}

static json_t *match_message(const char *type, const struct api *api, const struct notice *notice)
{
    struct viewpoint viewpoint = {notice->now_ms, api->socket_url, .seated = true, .live = true};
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

static json_t *notice_message(const struct api *api, const struct notice *notice)
{
    switch (notice->kind) {
    case NOTICE_STATE:
        return match_message("state", api, notice);
    case NOTICE_LOBBY:
        return match_message("lobby", api, notice);
    case NOTICE_EVENT:
        return event_message(notice);
    case NOTICE_SYNCED:
        return synced_message(notice);
    case NOTICE_READY_CHECK:
        return ready_check_message(notice);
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

static char *spell_moved(char *at, int64_t match_id, const struct event *event)
{
    char move[MOVE_TEXT_SIZE];
    move_format(event->moved.move, move);
    at = spell_number(at, "{\"type\":\"moved\",\"id\":\"m_", (uint64_t)match_id);
    at = spell_number(at, "\",\"seq\":", event->seq);
    at = spell_number(at, ",\"ply\":", (uint64_t)event->moved.ply);
    at = spell_number(at, ",\"seat\":", (uint64_t)event->moved.seat);
    at = spell_text(spell_text(at, ",\"move\":\""), move);
    at = event->turn != SEAT_NONE ? spell_number(at, "\",\"turn\":", (uint64_t)event->turn)
                                  : spell_text(at, "\",\"turn\":null");
    return spell_number(at, ",\"remaining_ms\":", (uint64_t)event->remaining_ms);
}

/* Nearly every message is a move or a ping. Neither holds a user's text, so they are spelt out.
 * Returns the length, or 0 for any other notice. */
static size_t spell_short_message(const struct notice *notice, char text[SHORT_MESSAGE_SIZE])
{
    char *end = NULL;
    if (notice->kind == NOTICE_PING) {
        end = spell_number(text, "{\"type\":\"ping\",\"n\":", (uint64_t)notice->n);
    } else if (notice->kind == NOTICE_EVENT && notice->event->kind == EVENT_MOVED) {
        end = spell_moved(text, notice->match_id, notice->event);
    }
    return end != NULL ? (size_t)(spell_text(end, "}") - text) : 0;
}

static void tell(struct audience *audience, const uint64_t *viewers, size_t count,
                 const struct notice *notice)
{
    struct api *api = (struct api *)audience;
    if (notice->kind == NOTICE_REFUSED) {
        refusals_add(&api->traffic.socket_refusals, notice->code, count);
    }
    char spelt[SHORT_MESSAGE_SIZE];
    size_t spelt_bytes = spell_short_message(notice, spelt);
    char *built = spelt_bytes > 0 ? NULL : reply_text(notice_message(api, notice));
    const char *text = built != NULL ? built : spelt;
    size_t bytes = built != NULL ? strlen(built) : spelt_bytes;
    for (size_t i = 0; i < count; i++) {
        websocket_send(api->server, viewers[i], text, bytes);
    }
    free(built);
}

static void seat(struct audience *audience, uint64_t viewer, int64_t match_id, bool holds)
{
    struct api *api = (struct api *)audience;
    struct session *session = session_find(api, viewer);
    if (session != NULL && (holds || session->match_id == match_id)) {
        session_set_match(session, holds ? match_id : 0);
    }
}

static bool is_open(struct audience *audience, uint64_t viewer)
{
    return session_find((struct api *)audience, viewer) != NULL;
}

struct audience notices_audience(void)
{
    return (struct audience){tell, seat, is_open};
}
