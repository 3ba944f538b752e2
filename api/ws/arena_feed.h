/* Live standings, for the sockets that subscribe, each to one arena. A notification makes us read
 * that arena again and send it whole, so the next one makes up for one that is lost. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <uv.h>

#include "api/ws/sessions.h"
#include "ledger/pg/pool.h"

enum {
    /* Changed arenas that are remembered. With more, each one counts as changed. */
    ARENA_FEED_CHANGED_MAX = 32,
    ARENA_ANY = 0,
};

struct arena_feed {
    struct pg_pool *reads;
    struct arena_subscriber *by_id;
    LIST_HEAD(, arena_subscriber) subscribers;
    struct arena_subscriber *next_to_read;   /* NULL between rounds */
    int64_t changed[ARENA_FEED_CHANGED_MAX]; /* since the last round began */
    size_t changed_count;
    uv_timer_t gap;
    bool busy;  /* reading, or waiting out the gap */
    bool stale; /* a change or a subscriber has come since the last round began */
    bool closed;
};

void arena_feed_init(struct arena_feed *feed, uv_loop_t *loop, struct pg_pool *reads);
void arena_feed_close(struct arena_feed *feed);

void arena_feed_subscribe(struct arena_feed *feed, const struct session *session, int64_t arena_id);
void arena_feed_unsubscribe(struct arena_feed *feed, const struct session *session);

/* This arena, or with ARENA_ANY each one, may have changed. */
void arena_feed_refresh(struct arena_feed *feed, int64_t arena_id);
