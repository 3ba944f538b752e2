/* The first page of open lobbies, kept live for the sockets that subscribe. A notification makes us
 * read the page again and send what differs, so the next one makes up for one that is lost. No read
 * begins before the last is sent, so many subscribers fall behind instead of piling work up. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include <jansson.h>
#include <uv.h>

#include "api/net/buffer.h"
#include "api/ws/sessions.h"
#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"

struct lobby_feed {
    /* Set these, zero the rest, and call lobby_feed_init. */
    struct pg_pool *reads;
    const struct runtime *runtime;
    const char *socket_url;

    struct lobby_subscriber *by_id;
    LIST_HEAD(, lobby_subscriber) subscribers; /* newest first, so that none joins a round */
    json_t *listed;                            /* by id: what live subscribers have been sent */

    /* What the last read has to send, as text. */
    struct buffer changes; /* for live subscribers: messages, each ending in a NUL */
    char *whole;           /* for the others */
    struct lobby_subscriber *next_to_send;
    uv_idle_t slices;

    uv_timer_t gap;
    bool busy;  /* reading, sending, or waiting out the gap */
    bool stale; /* something may have changed since the last read began */
    bool closed;
};

void lobby_feed_init(struct lobby_feed *feed, uv_loop_t *loop);
void lobby_feed_close(struct lobby_feed *feed);

void lobby_feed_subscribe(struct lobby_feed *feed, struct session *session);
void lobby_feed_unsubscribe(struct lobby_feed *feed, struct session *session);

/* The open lobbies may have changed. */
void lobby_feed_refresh(struct lobby_feed *feed);
