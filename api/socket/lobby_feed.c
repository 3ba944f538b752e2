#include "api/socket/lobby_feed.h"

#include <stdlib.h>
#include <string.h>

#include "api/rest/page.h"
#include "api/rest/reply.h"
#include "api/state.h"
#include "api/wire/views.h"
#include "lobby/store/catalog.h"

void lobby_feed_init(struct api *api, uv_loop_t *loop)
{
    struct lobby_feed *feed = &api->feed;
    LIST_INIT(&feed->subscribers);
    feed->listed = json_object();
    uv_timer_init(loop, &feed->gap);
    feed->gap.data = api;
}

void lobby_feed_close(struct api *api)
{
    api->feed.closed = true;
    json_decref(api->feed.listed);
    uv_close((uv_handle_t *)&api->feed.gap, NULL);
}

/* Takes `message`. */
static void broadcast(const struct api *api, enum subscription to, json_t *message)
{
    char *text = reply_text(message);
    size_t bytes = strlen(text);
    const struct session *session = NULL;
    LIST_FOREACH (session, &api->feed.subscribers, subscribers) {
        if (session->subscription == to) {
            websocket_send(api->server, session->id, text, bytes);
        }
    }
    free(text);
}

static void send_differences(struct api *api, json_t *items)
{
    json_t *before = api->feed.listed;
    json_t *listed = json_object();
    for (size_t i = json_array_size(items); i-- > 0;) {
        json_t *lobby = json_array_get(items, i);
        const char *id = json_string_value(json_object_get(lobby, "id"));
        json_object_set(listed, id, lobby);
        if (!json_equal(lobby, json_object_get(before, id))) {
            broadcast(
                api, SUBSCRIPTION_LIVE,
                json_pack("{s:s, s:s, s:O}", "type", "lobby_listed", "id", id, "match", lobby));
        }
        json_object_del(before, id);
    }
    for (void *gone = json_object_iter(before); gone != NULL;
         gone = json_object_iter_next(before, gone)) {
        broadcast(
            api, SUBSCRIPTION_LIVE,
            json_pack("{s:s, s:s}", "type", "lobby_unlisted", "id", json_object_iter_key(gone)));
    }
    json_decref(before);
    api->feed.listed = listed;
}

static void publish(struct api *api, const PGresult *rows)
{
    json_t *page = page_json(view_records(api, rows, 0), PQntuples(rows), PAGE_SIZE_DEFAULT);
    send_differences(api, json_object_get(page, "items"));

    json_t *whole = json_pack("{s:s}", "type", "lobbies");
    json_object_update_new(whole, page);
    broadcast(api, SUBSCRIPTION_WAITING, whole);
    struct session *session = NULL;
    LIST_FOREACH (session, &api->feed.subscribers, subscribers) {
        session->subscription = SUBSCRIPTION_LIVE;
    }
}

static void on_gap_over(uv_timer_t *timer)
{
    struct api *api = timer->data;
    api->feed.busy = false;
    if (api->feed.stale) {
        lobby_feed_refresh(api);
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
    uv_timer_start(&api->feed.gap, on_gap_over, LOBBY_FEED_GAP_MS, 0);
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
    if (session->subscription != SUBSCRIPTION_NONE) {
        LIST_REMOVE(session, subscribers);
        session->subscription = SUBSCRIPTION_NONE;
    }
}
