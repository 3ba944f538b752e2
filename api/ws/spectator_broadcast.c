#include "api/ws/spectator_broadcast.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/match/heartbeat.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

static_assert((int)REPLAY_EVENTS_MAX <= (int)SPECTATOR_VIEW_NEWS_MAX,
              "a show keeps what a replay needs");

/* Each step of a slice returns its cost, in messages. */
enum {
    NEWS_COST = SPECTATOR_BROADCAST_SLICE_MESSAGES / 4,
    LOAD_COST = SPECTATOR_BROADCAST_SLICE_MESSAGES,
};

static int send_text(const struct session *session, const char *text)
{
    websocket_send(session->api->server, session->id, text, strlen(text));
    return 1;
}

static struct spectator *due_for_ping(const struct spectators *gallery)
{
    struct spectator *first = TAILQ_FIRST(&gallery->by_ping);
    return first != NULL && first->ping_ms <= api_now_ms() ? first : NULL;
}

static int ping(struct api *api, struct spectator *spectator)
{
    spectator->ping_ms = api_now_ms() + HEARTBEAT_PING_EVERY_MS;
    TAILQ_REMOVE(&api->gallery.by_ping, spectator, by_ping);
    TAILQ_INSERT_TAIL(&api->gallery.by_ping, spectator, by_ping);

    /* Once per socket, however much it watches. The runtime pings one that holds a seat. */
    struct session *session = spectator->session;
    int64_t since_ms = (int64_t)(api->sessions.now_s - session->pinged_s + 1) * SESSION_TICK_MS;
    if (session->match_id == 0 && since_ms >= HEARTBEAT_PING_EVERY_MS) {
        session->pinged_s = api->sessions.now_s;
        send_text(session, "{\"type\":\"ping\",\"n\":0}");
    }
    return 1;
}

static int send_events(const struct api *api, struct spectator *spectator)
{
    struct spectator_view *show = &spectator->box->show;
    int cost = 0;
    while (spectator->seq < show->match.seq) {
        cost += send_text(spectator->session,
                          spectator_view_event(show, api, (uint32_t)++spectator->seq));
    }
    return cost;
}

static int welcome(const struct api *api, struct spectator *spectator)
{
    struct spectator_view *show = &spectator->box->show;
    spectator->welcomed = true;
    spectator->box->unwelcomed--;
    if (!runtime_replays(&show->match, spectator->seq)) {
        spectator->seq = show->match.seq;
        return send_text(spectator->session, spectator_view_state(show, api));
    }
    int cost = send_events(api, spectator);
    return cost + send_text(spectator->session, spectator_view_synced(show, api));
}

static int tell(struct api *api, struct spectator *spectator)
{
    const struct box *box = spectator->box;
    int cost = 0;
    if (spectator->welcomed) {
        cost = send_events(api, spectator);
    } else if (box->current && spectator->round < box->round) {
        /* By a read that began after its attach, so it is not behind what REST showed. */
        cost = welcome(api, spectator);
    }
    if (spectator->welcomed && match_result(&box->show.match) != NULL) {
        spectators_dismiss(&api->gallery, spectator);
    }
    return cost;
}

/* A commit can reach our read before it reaches the runtime that made it. */
static bool is_ahead_of_players(const struct api *api, const struct box *box, uint32_t events)
{
    const struct match *live = runtime_find(api->runtime, box->match_id);
    return live != NULL && live->seq < box->show.match.seq + events;
}

static int take_news(struct api *api, struct box *box)
{
    bool is_first = !match_has_started(&box->show.match);
    struct match_record record =
        is_first ? record_decode(box->news) : record_decode_events(box->news);
    free(box->news);
    box->news = NULL;
    if (is_ahead_of_players(api, box, record.event_count)) {
        box->current = false;
    } else if (spectator_view_follow(&box->show, &record, api->relay.read_ms)) {
        box->current = is_first || record.event_count < SPECTATOR_VIEW_NEWS_MAX;
    } else {
        spectators_evacuate(&api->gallery, box, REFUSAL_DAMAGED);
    }
    record_free(&record);
    return is_first ? LOAD_COST : NEWS_COST;
}

static int serve(struct api *api, struct box *box)
{
    struct spectator *spectator = box->next_to_tell;
    if (box->news != NULL) {
        return take_news(api, box);
    }
    if (spectator != NULL) {
        box->next_to_tell = LIST_NEXT(spectator, in_box);
        return tell(api, spectator);
    }
    spectator_view_forget_clock(&box->show);
    box->due = false;
    TAILQ_REMOVE(&api->gallery.due, box, by_turn);
    return 0;
}

static void on_slice(uv_idle_t *idle)
{
    struct api *api = idle->data;
    struct spectator_broadcast *relay = &api->relay;
    for (int cost = 0; cost < SPECTATOR_BROADCAST_SLICE_MESSAGES;) {
        struct spectator *unpinged = due_for_ping(&api->gallery);
        if (unpinged != NULL) {
            cost += ping(api, unpinged);
        } else if (relay->phase == SPECTATOR_BROADCAST_TELLING && !TAILQ_EMPTY(&api->gallery.due)) {
            cost += serve(api, TAILQ_FIRST(&api->gallery.due));
        } else {
            relay->phase = relay->phase == SPECTATOR_BROADCAST_TELLING ? SPECTATOR_BROADCAST_RESTING
                                                                       : relay->phase;
            uv_idle_stop(idle);
            return;
        }
    }
}

static void line_up(struct api *api, const PGresult *rows)
{
    struct spectators *gallery = &api->gallery;
    for (int row = 0; row < PQntuples(rows); row++) {
        struct match_news news = catalog_read_news(rows, row);
        struct box *box = spectators_find(gallery, news.match_id);
        /* Not a box that was emptied and opened again meanwhile. */
        if (box != NULL && box->round == api->relay.round) {
            box->news = memory_copy_text(news.text != NULL ? news.text : "");
        }
    }
    for (struct box *box = gallery->boxes; box != NULL; box = box->hh.next) {
        if (box->round == api->relay.round && (box->news != NULL || box->unwelcomed > 0)) {
            box->current = true;
            box->due = true;
            box->next_to_tell = LIST_FIRST(&box->spectators);
            TAILQ_INSERT_TAIL(&gallery->due, box, by_turn);
        }
    }
}

static void on_news(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    struct spectator_broadcast *relay = &api->relay;
    if (relay->phase == SPECTATOR_BROADCAST_CLOSED) {
        return;
    }
    if (reply->status == PG_OK) {
        line_up(api, reply->rows);
    }
    relay->phase = SPECTATOR_BROADCAST_HOLDING;
    relay->read_ms = api_now_ms();
    uv_timer_again(&relay->beat);
}

static void read_news(struct api *api)
{
    int64_t ids[SPECTATORS_BOXES_MAX];
    int64_t seqs[SPECTATORS_BOXES_MAX];
    size_t count = 0;
    int loads = 0;
    api->relay.round++;
    for (struct box *box = api->gallery.boxes; box != NULL; box = box->hh.next) {
        if (match_has_started(&box->show.match) || loads++ < SPECTATOR_BROADCAST_LOADS_MAX) {
            box->round = api->relay.round;
            ids[count] = box->match_id;
            seqs[count++] = box->show.match.seq;
        }
    }
    api->relay.phase = SPECTATOR_BROADCAST_READING;
    catalog_news((struct pg_call){api->options.reads, on_news, api, PG_NODE}, ids, seqs, count,
                 SPECTATOR_VIEW_NEWS_MAX);
}

static void on_beat(uv_timer_t *timer)
{
    struct api *api = timer->data;
    struct spectator_broadcast *relay = &api->relay;
    if (relay->phase == SPECTATOR_BROADCAST_HOLDING) {
        relay->phase = SPECTATOR_BROADCAST_TELLING;
    } else if (relay->phase == SPECTATOR_BROADCAST_RESTING && api->gallery.boxes == NULL) {
        uv_timer_stop(timer);
    } else if (relay->phase == SPECTATOR_BROADCAST_RESTING &&
               !runtime_database_is_away(api->runtime)) {
        read_news(api);
    }
    /* In every phase, since pings do not wait for the database. */
    uv_idle_start(&relay->slices, on_slice);
}

void spectator_broadcast_wake(struct api *api)
{
    struct spectator_broadcast *relay = &api->relay;
    if (relay->phase != SPECTATOR_BROADCAST_CLOSED && !uv_is_active((uv_handle_t *)&relay->beat)) {
        uv_timer_start(&relay->beat, on_beat, 0, SPECTATOR_BROADCAST_BEAT_MS);
    }
}

void spectator_broadcast_init(struct api *api, uv_loop_t *loop)
{
    spectators_init(&api->gallery);
    uv_timer_init(loop, &api->relay.beat);
    uv_idle_init(loop, &api->relay.slices);
    api->relay.beat.data = api;
    api->relay.slices.data = api;
}

void spectator_broadcast_close(struct api *api)
{
    api->relay.phase = SPECTATOR_BROADCAST_CLOSED;
    uv_close((uv_handle_t *)&api->relay.beat, NULL);
    uv_close((uv_handle_t *)&api->relay.slices, NULL);
}
