/* Live standings, for the sockets that subscribe. Each watches one arena. A hint makes us read that
 * arena again and send it whole, so a lost hint heals with the next one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <uv.h>

enum {
    /* The least time between two rounds of reads, however busy the arenas are. */
    ARENA_FEED_GAP_MS = 500,
    /* Watchers that one read is for, and so that one turn of the loop tells. */
    ARENA_FEED_BATCH = 512,
    /* Arenas that hints are kept for. With more, each one counts as changed. */
    ARENA_FEED_HINTS_MAX = 32,
    ARENA_ANY = 0,
};

struct api;
struct session;

/* A session's part. Starts zeroed. */
struct arena_watch {
    int64_t arena_id; /* or 0 */
    bool stale;       /* the arena may have changed since it was last read for this socket */
    LIST_ENTRY(session) watchers;
};

struct arena_feed {
    LIST_HEAD(, session) watchers;
    struct session *next_to_read;        /* NULL between rounds */
    int64_t hints[ARENA_FEED_HINTS_MAX]; /* since the last round began */
    size_t hint_count;
    uv_timer_t gap;
    bool busy;  /* reading, or waiting out the gap */
    bool stale; /* a hint or a watcher has come since the last round began */
    bool closed;
};

void arena_feed_init(struct api *api, uv_loop_t *loop);
void arena_feed_close(struct api *api);

void arena_feed_subscribe(struct session *session, int64_t arena_id);
void arena_feed_unsubscribe(struct session *session);

/* This arena, or with ARENA_ANY each one, may have changed. */
void arena_feed_refresh(struct api *api, int64_t arena_id);
