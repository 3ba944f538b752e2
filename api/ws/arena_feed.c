#include "api/ws/arena_feed.h"

#include <stdint.h>
#include <stdlib.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/net/clock.h"
#include "engine/base/memory.h"
#include "ledger/pg/call.h"

/* For one socket. The texts are JSON, within the rows. */
struct arena_update {
    uint64_t socket;
    int64_t arena_id;
    const char *arena; /* NULL if there is no such arena */
    const char *standings;
    const char *games;
    const char *me;
};

/* Adds to `watchers`, which starts as an empty array. */
static void add_reader(json_t *watchers, uint64_t socket, int64_t arena_id, int64_t player_id)
{
    json_array_append_new(watchers, json_pack("[I, I, I]", (json_int_t)socket, (json_int_t)arena_id,
                                              (json_int_t)player_id));
}

static void ask_for_updates(struct pg_call call, const json_t *watchers)
{
    char *text = json_dumps(watchers, JSON_COMPACT);
    PG_SEND(call, "select * from read_arena_updates($1, $2)", text, PG_INT(ARENA_TOP_PLACES));
    free(text);
}

enum {
    /* The least time between two rounds of reads, however busy the arenas are. */
    ARENA_FEED_GAP_MS = 500,
    /* Subscribers that one read is for, and so that one turn of the loop sends to. */
    ARENA_FEED_BATCH = 512,
};

struct arena_subscriber {
    const struct session *session;
    int64_t arena_id;
    bool stale; /* the arena may have changed since it was last read for this socket */
    UT_hash_handle hh;
    LIST_ENTRY(arena_subscriber) link;
};

static void read_stale(struct arena_feed *feed);

void arena_feed_init(struct arena_feed *feed, uv_loop_t *loop, struct pg_pool *reads)
{
    *feed = (struct arena_feed){.reads = reads};
    uv_timer_init(loop, &feed->gap);
    feed->gap.data = feed;
}

void arena_feed_close(struct arena_feed *feed)
{
    feed->closed = true;
    uv_close((uv_handle_t *)&feed->gap, NULL);
}

static struct arena_subscriber *find(const struct arena_feed *feed, uint64_t id)
{
    struct arena_subscriber *subscriber = NULL;
    HASH_FIND(hh, feed->by_id, &id, sizeof id, subscriber);
    return subscriber;
}

/* The parts are pasted as the database wrote them, so that many subscribers cost no parsing. */
static void send_arena(struct arena_feed *feed, const struct arena_update *update)
{
    const struct arena_subscriber *subscriber = find(feed, update->socket);
    if (subscriber == NULL || subscriber->arena_id != update->arena_id) {
        return;
    }
    const struct session *session = subscriber->session;
    if (update->arena == NULL) {
        json_t *cause = json_pack("{s:o}", "id", id_json(ID_ARENA, update->arena_id));
        arena_feed_unsubscribe(feed, session);
        session_refuse(session, problem_of(PROBLEM_UNKNOWN_ARENA), cause);
        json_decref(cause);
        return;
    }
    char *text = memory_printf(
        "{\"type\":\"arena\",\"id\":\"%s\",\"arena\":%s,\"standings\":%s,\"games\":%s,\"me\":%s}",
        ID_TEXT(ID_ARENA, update->arena_id), update->arena, update->standings, update->games,
        update->me);
    session_send_text(session, text);
    free(text);
}

/* A row without a socket is an arena's. The rows of its subscribers follow it. */
static void send_all(struct arena_feed *feed, const PGresult *rows)
{
    struct arena_update update = {0};
    for (int row = 0; row < PQntuples(rows); row++) {
        if (PQgetisnull(rows, row, 1)) {
            update.arena_id = pg_int(rows, row, 0);
            update.arena = pg_text(rows, row, 2);
            update.standings = pg_text(rows, row, 3);
            update.games = pg_text(rows, row, 4);
        } else {
            update.socket = (uint64_t)pg_int(rows, row, 1);
            update.me = pg_text(rows, row, 5);
            send_arena(feed, &update);
        }
    }
}

static void on_gap_over(uv_timer_t *timer)
{
    struct arena_feed *feed = timer->data;
    feed->busy = false;
    read_stale(feed);
}

static void on_read(void *context, const struct pg_reply *reply)
{
    struct arena_feed *feed = context;
    if (feed->closed) {
        return;
    }
    if (reply->status == PG_OK) {
        send_all(feed, reply->rows);
    } else {
        arena_feed_refresh(feed, ARENA_ANY);
    }
    bool goes_on = reply->status == PG_OK && feed->next_to_read != NULL;
    uv_timer_start(&feed->gap, on_gap_over, goes_on ? 0 : ARENA_FEED_GAP_MS, 0);
}

static bool has_changed(const struct arena_feed *feed, int64_t arena_id)
{
    for (size_t i = 0; i < feed->changed_count; i++) {
        if (feed->changed[i] == arena_id || feed->changed[i] == ARENA_ANY) {
            return true;
        }
    }
    return false;
}

static void begin_round(struct arena_feed *feed)
{
    struct arena_subscriber *subscriber = NULL;
    LIST_FOREACH (subscriber, &feed->subscribers, link) {
        subscriber->stale = subscriber->stale || has_changed(feed, subscriber->arena_id);
    }
    feed->changed_count = 0;
    feed->stale = false;
    feed->next_to_read = LIST_FIRST(&feed->subscribers);
}

static void read_stale(struct arena_feed *feed)
{
    if (feed->busy || feed->closed || LIST_EMPTY(&feed->subscribers) ||
        (!feed->stale && feed->next_to_read == NULL)) {
        return;
    }
    int64_t now_ms = api_now_ms();
    json_t *watchers = json_array();
    if (feed->next_to_read == NULL) {
        begin_round(feed);
    }
    while (feed->next_to_read != NULL && json_array_size(watchers) < ARENA_FEED_BATCH) {
        struct arena_subscriber *subscriber = feed->next_to_read;
        const struct session *session = subscriber->session;
        feed->next_to_read = LIST_NEXT(subscriber, link);
        /* An expired token is good for its match alone. */
        if (subscriber->stale && now_ms <= session->expires_ms) {
            subscriber->stale = false;
            add_reader(watchers, session->id, subscriber->arena_id, session->player_id);
        }
    }
    feed->busy = true;
    if (json_array_size(watchers) == 0) {
        uv_timer_start(&feed->gap, on_gap_over, ARENA_FEED_GAP_MS, 0);
    } else {
        ask_for_updates((struct pg_call){feed->reads, on_read, feed, PG_NODE}, watchers);
    }
    json_decref(watchers);
}

void arena_feed_refresh(struct arena_feed *feed, int64_t arena_id)
{
    if (feed->changed_count == ARENA_FEED_CHANGED_MAX) {
        feed->changed[0] = ARENA_ANY;
    } else if (!has_changed(feed, arena_id)) {
        feed->changed[feed->changed_count++] = arena_id;
    }
    feed->stale = true;
    read_stale(feed);
}

void arena_feed_subscribe(struct arena_feed *feed, const struct session *session, int64_t arena_id)
{
    struct arena_subscriber *subscriber = find(feed, session->id);
    if (subscriber == NULL) {
        subscriber = memory_zeroed(1, sizeof *subscriber);
        subscriber->session = session;
        HASH_ADD_KEYPTR(hh, feed->by_id, &session->id, sizeof session->id, subscriber);
        LIST_INSERT_HEAD(&feed->subscribers, subscriber, link);
    }
    subscriber->arena_id = arena_id;
    subscriber->stale = true;
    feed->stale = true;
    read_stale(feed);
}

void arena_feed_unsubscribe(struct arena_feed *feed, const struct session *session)
{
    struct arena_subscriber *subscriber = find(feed, session->id);
    if (subscriber == NULL) {
        return;
    }
    if (feed->next_to_read == subscriber) {
        feed->next_to_read = LIST_NEXT(subscriber, link);
    }
    LIST_REMOVE(subscriber, link);
    HASH_DELETE(hh, feed->by_id, subscriber);
    free(subscriber);
}
