/* A player's program: it attaches, answers pings, follows redirects, and reconnects with `after`.
 * What to play, and when to walk off, is up to a bot or a script. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tests/sim/world/socket.h"
#include "tests/sim/world/virtual_clock.h"

enum {
    CLIENT_PATIENCE_MS = 12000, /* with nothing heard, before it reconnects */
    CLIENT_RETRY_MS = 1000
};

enum news {
    NEWS_VIEW,        /* the view has changed, or been confirmed */
    NEWS_READY_CHECK, /* one has begun */
    NEWS_REFUSED,     /* a command was */
    NEWS_CUT_OFF,     /* the socket closed under it */
    NEWS_FREE,        /* the match is over, or the seat is lost */
};

struct client {
    struct world *world;
    int64_t id;
    uint64_t address;
    int64_t lag_ms;
    bool lag_is_steady;

    int64_t match_id; /* 0 if it has none */
    struct view view;
    struct socket *socket; /* NULL if it has none */
    uint64_t newest_viewer;
    int64_t heard_ms;
    const char *refusal; /* the latest */
    bool away;           /* it does not reconnect */
    struct task upkeep;

    void (*on_news)(void *context, enum news news); /* may be NULL */
    void *context;
};

void client_init(struct client *client, struct world *world, int64_t id);

/* It has a seat here, and attaches at `node`. */
void client_enter(struct client *client, int64_t match_id, struct node *node);

/* Drops the match and the socket. */
void client_forget(struct client *client);

/* Opens a new socket, at any node if `node` is NULL. An older one stays as it is. */
void client_connect(struct client *client, struct node *node);

/* Stays away until client_connect. Leaving silently, it tells the node nothing. */
void client_leave(struct client *client, bool silently);

/* Lost if there is no socket. */
void client_send(struct client *client, struct up up);

void client_receive(struct client *client, struct socket *socket, const struct down *down);
