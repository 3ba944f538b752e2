#include "api/ws/lobby_feed.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/rest/reply.h"
#include "engine/base/memory.h"
#include "lobby/store/catalog.h"

enum {
    /* The least time between two reads, however busy the lobbies are. */
    LOBBY_FEED_GAP_MS = 100,
    /* Sent in one turn of the loop. A slice finishes the subscriber that it is at. */
    LOBBY_FEED_SLICE_BYTES = 256 * 1024,
    /* Visiting a subscriber costs about as much as sending this many. */
    VISIT_BYTES = 256,
};

struct lobby_subscriber {
    struct session *session;
    bool live; /* it has had the whole page, and now gets changes */
    UT_hash_handle hh;
    LIST_ENTRY(lobby_subscriber) link;
};

void lobby_feed_init(struct lobby_feed *feed, uv_loop_t *loop)
{
    LIST_INIT(&feed->subscribers);
    feed->listed = json_object();
    uv_timer_init(loop, &feed->gap);
    feed->gap.data = feed;
    uv_idle_init(loop, &feed->slices);
    feed->slices.data = feed;
}

static void forget_texts(struct lobby_feed *feed)
{
    buffer_release(&feed->changes);
    free(feed->whole);
    feed->whole = NULL;
}

void lobby_feed_close(struct lobby_feed *feed)
{
    feed->closed = true;
    json_decref(feed->listed);
    forget_texts(feed);
    uv_close((uv_handle_t *)&feed->slices, NULL);
    uv_close((uv_handle_t *)&feed->gap, NULL);
}

/* Takes `message`. */
static void add_change(struct lobby_feed *feed, json_t *message)
{
    char *text = reply_text(message);
    buffer_append(&feed->changes, text, strlen(text) + 1);
    free(text);
}

static void find_changes(struct lobby_feed *feed, json_t *items)
{
    json_t *before = feed->listed;
    json_t *listed = json_object();
    for (size_t i = json_array_size(items); i-- > 0;) {
        json_t *lobby = json_array_get(items, i);
        const char *id = json_string_value(json_object_get(lobby, "id"));
        json_object_set(listed, id, lobby);
        if (!json_equal(lobby, json_object_get(before, id))) {
            add_change(feed, json_pack("{s:s, s:s, s:O}", "type", "lobby_listed", "id", id, "match",
                                       lobby));
        }
        json_object_del(before, id);
    }
    for (void *gone = json_object_iter(before); gone != NULL;
         gone = json_object_iter_next(before, gone)) {
        add_change(feed, json_pack("{s:s, s:s}", "type", "lobby_unlisted", "id",
                                   json_object_iter_key(gone)));
    }
    json_decref(before);
    feed->listed = listed;
}

static void publish(struct lobby_feed *feed, const PGresult *rows)
{
    json_t *page = pagination_json(view_records(feed->runtime, feed->socket_url, rows, 0),
                                   PQntuples(rows), PAGE_SIZE_DEFAULT);
    find_changes(feed, json_object_get(page, "items"));

    json_t *whole = json_pack("{s:s}", "type", "lobbies");
    json_object_update_new(whole, page);
    feed->whole = reply_text(whole);
    feed->next_to_send = LIST_FIRST(&feed->subscribers);
}

/* Returns how many bytes that took. */
static size_t send_update(const struct lobby_feed *feed, struct lobby_subscriber *subscriber)
{
    if (!subscriber->live) {
        subscriber->live = true;
        return session_send_text(subscriber->session, feed->whole);
    }
    for (size_t at = 0; at < feed->changes.bytes;) {
        at += session_send_text(subscriber->session, feed->changes.data + at) + 1;
    }
    return feed->changes.bytes;
}

static void on_gap_over(uv_timer_t *timer)
{
    struct lobby_feed *feed = timer->data;
    feed->busy = false;
    if (feed->stale) {
        lobby_feed_refresh(feed);
    }
}

static void on_slice(uv_idle_t *idle)
{
    struct lobby_feed *feed = idle->data;
    for (size_t bytes = 0; bytes < LOBBY_FEED_SLICE_BYTES && feed->next_to_send != NULL;) {
        struct lobby_subscriber *subscriber = feed->next_to_send;
        feed->next_to_send = LIST_NEXT(subscriber, link);
        bytes += VISIT_BYTES + send_update(feed, subscriber);
    }
    if (feed->next_to_send == NULL) {
        forget_texts(feed);
        uv_idle_stop(idle);
        uv_timer_start(&feed->gap, on_gap_over, LOBBY_FEED_GAP_MS, 0);
    }
}

static void on_lobbies(void *context, const struct pg_reply *reply)
{
    struct lobby_feed *feed = context;
    if (feed->closed) {
        return;
    }
    if (reply->status == PG_OK) {
        publish(feed, reply->rows);
    } else {
        feed->stale = true;
    }
    uv_idle_start(&feed->slices, on_slice);
}

void lobby_feed_refresh(struct lobby_feed *feed)
{
    feed->stale = true;
    if (!feed->busy && !feed->closed && !LIST_EMPTY(&feed->subscribers)) {
        feed->busy = true;
        feed->stale = false;
        catalog_open_lobbies((struct pg_call){feed->reads, on_lobbies, feed, PG_NODE}, INT64_MAX,
                             PAGE_SIZE_DEFAULT + 1);
    }
}

static struct lobby_subscriber *find(const struct lobby_feed *feed, uint64_t id)
{
    struct lobby_subscriber *subscriber = NULL;
    HASH_FIND(hh, feed->by_id, &id, sizeof id, subscriber);
    return subscriber;
}

void lobby_feed_subscribe(struct lobby_feed *feed, struct session *session)
{
    struct lobby_subscriber *subscriber = find(feed, session->id);
    if (subscriber == NULL) {
        subscriber = memory_zeroed(1, sizeof *subscriber);
        subscriber->session = session;
        HASH_ADD_KEYPTR(hh, feed->by_id, &session->id, sizeof session->id, subscriber);
        LIST_INSERT_HEAD(&feed->subscribers, subscriber, link);
    }
    subscriber->live = false;
    session->ping_often = true;
    lobby_feed_refresh(feed);
}

void lobby_feed_unsubscribe(struct lobby_feed *feed, struct session *session)
{
    struct lobby_subscriber *subscriber = find(feed, session->id);
    if (subscriber == NULL) {
        return;
    }
    if (feed->next_to_send == subscriber) {
        feed->next_to_send = LIST_NEXT(subscriber, link);
    }
    session->ping_often = false;
    LIST_REMOVE(subscriber, link);
    HASH_DELETE(hh, feed->by_id, subscriber);
    free(subscriber);
}
