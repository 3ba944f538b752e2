#include "api/ws/lobby_feed.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/rest/reply.h"
#include "api/state.h"
#include "lobby/store/catalog.h"

enum {
    /* Visiting a subscriber costs about as much as sending this many. */
    VISIT_BYTES = 256
};

void lobby_feed_init(struct api *api, uv_loop_t *loop)
{
    struct lobby_feed *feed = &api->feed;
    LIST_INIT(&feed->subscribers);
    feed->listed = json_object();
    uv_timer_init(loop, &feed->gap);
    feed->gap.data = api;
    uv_idle_init(loop, &feed->slices);
    feed->slices.data = api;
}

static void forget_texts(struct lobby_feed *feed)
{
    buffer_release(&feed->changes);
    free(feed->whole);
    feed->whole = NULL;
}

void lobby_feed_close(struct api *api)
{
    api->feed.closed = true;
    json_decref(api->feed.listed);
    forget_texts(&api->feed);
    uv_close((uv_handle_t *)&api->feed.slices, NULL);
    uv_close((uv_handle_t *)&api->feed.gap, NULL);
}

/* Takes `message`. */
static void add_change(struct lobby_feed *feed, json_t *message)
{
    char *text = reply_text(message);
    buffer_append(&feed->changes, text, strlen(text) + 1);
    free(text);
}

static void find_changes(struct api *api, json_t *items)
{
    json_t *before = api->feed.listed;
    json_t *listed = json_object();
    for (size_t i = json_array_size(items); i-- > 0;) {
        json_t *lobby = json_array_get(items, i);
        const char *id = json_string_value(json_object_get(lobby, "id"));
        json_object_set(listed, id, lobby);
        if (!json_equal(lobby, json_object_get(before, id))) {
            add_change(&api->feed, json_pack("{s:s, s:s, s:O}", "type", "lobby_listed", "id", id,
                                             "match", lobby));
        }
        json_object_del(before, id);
    }
    for (void *gone = json_object_iter(before); gone != NULL;
         gone = json_object_iter_next(before, gone)) {
        add_change(&api->feed, json_pack("{s:s, s:s}", "type", "lobby_unlisted", "id",
                                         json_object_iter_key(gone)));
    }
    json_decref(before);
    api->feed.listed = listed;
}

static void publish(struct api *api, const PGresult *rows)
{
    json_t *page = pagination_json(view_records(api->runtime, api->socket_url, rows, 0),
                                   PQntuples(rows), PAGE_SIZE_DEFAULT);
    find_changes(api, json_object_get(page, "items"));

    json_t *whole = json_pack("{s:s}", "type", "lobbies");
    json_object_update_new(whole, page);
    api->feed.whole = reply_text(whole);
    api->feed.next_to_tell = LIST_FIRST(&api->feed.subscribers);
}

static size_t send_text(const struct session *session, const char *text)
{
    size_t bytes = strlen(text);
    websocket_send(session->api->server, session->id, text, bytes);
    return bytes;
}

/* Returns how many bytes that took. */
static size_t tell(const struct lobby_feed *feed, struct session *session)
{
    if (session->subscription == SUBSCRIPTION_WAITING) {
        session->subscription = SUBSCRIPTION_LIVE;
        return send_text(session, feed->whole);
    }
    for (size_t at = 0; at < feed->changes.bytes;) {
        at += send_text(session, feed->changes.data + at) + 1;
    }
    return feed->changes.bytes;
}

static void on_gap_over(uv_timer_t *timer)
{
    struct api *api = timer->data;
    api->feed.busy = false;
    if (api->feed.stale) {
        lobby_feed_refresh(api);
    }
}

static void on_slice(uv_idle_t *idle)
{
    struct lobby_feed *feed = &((struct api *)idle->data)->feed;
    for (size_t bytes = 0; bytes < LOBBY_FEED_SLICE_BYTES && feed->next_to_tell != NULL;) {
        struct session *session = feed->next_to_tell;
        feed->next_to_tell = LIST_NEXT(session, subscribers);
        bytes += VISIT_BYTES + tell(feed, session);
    }
    if (feed->next_to_tell == NULL) {
        forget_texts(feed);
        uv_idle_stop(idle);
        uv_timer_start(&feed->gap, on_gap_over, LOBBY_FEED_GAP_MS, 0);
    }
}

static void on_lobbies(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    if (api->feed.closed) {
        return;
    }
    if (reply->status == PG_OK) {
        publish(api, reply->rows);
    } else {
        api->feed.stale = true;
    }
    uv_idle_start(&api->feed.slices, on_slice);
}

void lobby_feed_refresh(struct api *api)
{
    struct lobby_feed *feed = &api->feed;
    feed->stale = true;
    if (!feed->busy && !feed->closed && !LIST_EMPTY(&feed->subscribers)) {
        feed->busy = true;
        feed->stale = false;
        catalog_open_lobbies((struct pg_call){api->options.reads, on_lobbies, api, PG_NODE},
                             INT64_MAX, PAGE_SIZE_DEFAULT + 1);
    }
}

void lobby_feed_subscribe(struct session *session)
{
    if (session->subscription == SUBSCRIPTION_NONE) {
        LIST_INSERT_HEAD(&session->api->feed.subscribers, session, subscribers);
    }
    session->subscription = SUBSCRIPTION_WAITING;
    lobby_feed_refresh(session->api);
}

void lobby_feed_unsubscribe(struct session *session)
{
    struct lobby_feed *feed = &session->api->feed;
    if (feed->next_to_tell == session) {
        feed->next_to_tell = LIST_NEXT(session, subscribers);
    }
    if (session->subscription != SUBSCRIPTION_NONE) {
        LIST_REMOVE(session, subscribers);
        session->subscription = SUBSCRIPTION_NONE;
    }
}
