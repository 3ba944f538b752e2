/* The first page of open lobbies, kept live for the sockets that subscribe. A hint makes us read
 * the page again and send what differs, so a lost hint heals with the next one. The next
 * read waits until all have been told, so a crowd falls behind instead of piling work up. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uv.h>

#include "api/net/buffer.h"

enum {
    /* The least time between two reads, however busy the lobbies are. */
    LOBBY_FEED_GAP_MS = 100,
    /* Sent in one turn of the loop. A slice finishes the subscriber that it is at. */
    LOBBY_FEED_SLICE_BYTES = 256 * 1024,
};

struct api;
struct session;

struct lobby_feed {
    LIST_HEAD(, session) subscribers;
    json_t *listed; /* by id: what live subscribers have been sent */

    /* What the last read has to tell, as text. */
    struct buffer changes; /* for live subscribers: messages, each ending in a NUL */
    char *whole;           /* for the others */
    struct session *next_to_tell;
    uv_idle_t slices;

    uv_timer_t gap;
    bool busy;  /* reading, telling, or waiting out the gap */
    bool stale; /* something may have changed since the last read began */
    bool closed;
};

void lobby_feed_init(struct api *api, uv_loop_t *loop);
void lobby_feed_close(struct api *api);

void lobby_feed_subscribe(struct session *session);
void lobby_feed_unsubscribe(struct session *session);

void lobby_feed_refresh(struct api *api);
