#include "api/ws/arena_feed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/arena/news.h"

static void read_stale(struct api *api);

void arena_feed_init(struct api *api, uv_loop_t *loop)
{
    struct arena_feed *feed = &api->arena_feed;
    LIST_INIT(&feed->watchers);
    uv_timer_init(loop, &feed->gap);
    feed->gap.data = api;
}

void arena_feed_close(struct api *api)
{
    api->arena_feed.closed = true;
    uv_close((uv_handle_t *)&api->arena_feed.gap, NULL);
}

static void refuse(struct session *session)
{
    json_t *cause = json_pack("{s:o}", "id", id_json(ID_ARENA, session->arena.arena_id));
    arena_feed_unsubscribe(session);
    session_refuse(session, problem_of(PROBLEM_UNKNOWN_ARENA), cause);
    json_decref(cause);
}

/* The parts are pasted as the database wrote them, so that a crowd costs no parsing. */
static void tell(void *context, const struct arena_news *news)
{
    struct api *api = context;
    struct session *session = session_find(api, news->socket);
    if (session == NULL || session->arena.arena_id != news->arena_id) {
        return;
    }
    if (news->arena == NULL) {
        refuse(session);
        return;
    }
    char id[ID_TEXT_SIZE];
    char *text = memory_printf(
        "{\"type\":\"arena\",\"id\":\"%s\",\"arena\":%s,\"standings\":%s,\"games\":%s,\"me\":%s}",
        id_format(ID_ARENA, news->arena_id, id), news->arena, news->standings, news->games,
        news->me);
    websocket_send(api->server, session->id, text, strlen(text));
    free(text);
}

static void on_gap_over(uv_timer_t *timer)
{
    struct api *api = timer->data;
    api->arena_feed.busy = false;
    read_stale(api);
}

static void on_news(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    if (api->arena_feed.closed) {
        return;
    }
    if (reply->status == PG_OK) {
        arena_news_read(reply->rows, tell, api);
    } else {
        arena_feed_refresh(api, ARENA_ANY);
    }
    bool goes_on = reply->status == PG_OK && api->arena_feed.next_to_read != NULL;
    uv_timer_start(&api->arena_feed.gap, on_gap_over, goes_on ? 0 : ARENA_FEED_GAP_MS, 0);
}

static bool is_hinted(const struct arena_feed *feed, int64_t arena_id)
{
    for (size_t i = 0; i < feed->hint_count; i++) {
        if (feed->hints[i] == arena_id || feed->hints[i] == ARENA_ANY) {
            return true;
        }
    }
    return false;
}

static void begin_round(struct arena_feed *feed)
{
    struct session *session = NULL;
    LIST_FOREACH (session, &feed->watchers, arena.watchers) {
        session->arena.stale = session->arena.stale || is_hinted(feed, session->arena.arena_id);
    }
    feed->hint_count = 0;
    feed->stale = false;
    feed->next_to_read = LIST_FIRST(&feed->watchers);
}

static void read_stale(struct api *api)
{
    struct arena_feed *feed = &api->arena_feed;
    if (feed->busy || feed->closed || LIST_EMPTY(&feed->watchers) ||
        (!feed->stale && feed->next_to_read == NULL)) {
        return;
    }
    int64_t now_ms = api_now_ms();
    json_t *watchers = json_array();
    if (feed->next_to_read == NULL) {
        begin_round(feed);
    }
    while (feed->next_to_read != NULL && json_array_size(watchers) < ARENA_FEED_BATCH) {
        struct session *session = feed->next_to_read;
        feed->next_to_read = LIST_NEXT(session, arena.watchers);
        /* An expired token is good for its match alone. */
        if (session->arena.stale && now_ms <= session->expires_ms) {
            session->arena.stale = false;
            arena_news_want(watchers, session->id, session->arena.arena_id, session->player_id);
        }
    }
    feed->busy = true;
    if (json_array_size(watchers) == 0) {
        uv_timer_start(&feed->gap, on_gap_over, ARENA_FEED_GAP_MS, 0);
    } else {
        arena_news_ask((struct pg_call){api->options.reads, on_news, api, PG_NODE}, watchers);
    }
    json_decref(watchers);
}

void arena_feed_refresh(struct api *api, int64_t arena_id)
{
    struct arena_feed *feed = &api->arena_feed;
    if (feed->hint_count == ARENA_FEED_HINTS_MAX) {
        feed->hints[0] = ARENA_ANY;
    } else if (!is_hinted(feed, arena_id)) {
        feed->hints[feed->hint_count++] = arena_id;
    }
    feed->stale = true;
    read_stale(api);
}

void arena_feed_subscribe(struct session *session, int64_t arena_id)
{
    if (session->arena.arena_id == 0) {
        LIST_INSERT_HEAD(&session->api->arena_feed.watchers, session, arena.watchers);
    }
    session->arena.arena_id = arena_id;
    session->arena.stale = true;
    session->api->arena_feed.stale = true;
    read_stale(session->api);
}

void arena_feed_unsubscribe(struct session *session)
{
    struct arena_feed *feed = &session->api->arena_feed;
    if (feed->next_to_read == session) {
        feed->next_to_read = LIST_NEXT(session, arena.watchers);
    }
    if (session->arena.arena_id != 0) {
        LIST_REMOVE(session, arena.watchers);
        session->arena.arena_id = 0;
    }
}
