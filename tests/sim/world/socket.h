/* A player's connection to a node, for one match. Packets take time and keep their order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/runtime.h"

struct client;
struct node;
struct world;

enum up_kind {
    UP_ATTACH,
    UP_READY,
    UP_MOVE,
    UP_RESIGN,
    UP_UNDO,
    UP_PONG,
    UP_CLOSE,
};

/* From a player to a node. */
struct up {
    enum up_kind kind;
    int64_t number; /* attach: after; move: ply; pong: n */
    struct move move;
    bool unreadable;
};

/* What a player can know of their match. */
struct view {
    enum status status;
    uint32_t seq;
    int ply;
    unsigned seats; /* their own, a bit each */
    unsigned still_in;
    int turn;
    int32_t remaining_ms;
};

/* From a node to a player. */
struct down {
    bool closed; /* and nothing else */
    enum outgoing_kind kind;
    struct view view;   /* state, lobby, synced; of an event, only the seats */
    struct event event; /* event */
    int32_t n;          /* ping */
    int node;           /* redirect */
    const char *code;   /* refused */
};

enum {
    TRIPS_OPEN_MAX = 8,
    TRIPS_RECENT = 3,
    LAG_CREDIT_MAX_MS = 1000,
};

/* The round trips that the node can have measured since the socket took its seat. */
struct trips {
    struct {
        int64_t n; /* plus one, so that 0 is none */
        int64_t sent_ms;
    } open[TRIPS_OPEN_MAX];
    int64_t recent_ms[TRIPS_RECENT];
    int pings;
    int pongs;
};

struct socket {
    uint64_t socket_id;
    struct client *client;
    struct node *node;
    int life; /* the node's */
    int64_t match_id;

    bool open;     /* as the node sees it */
    bool seated;   /* likewise */
    bool severed;  /* nothing gets through any more, not even a close */
    int64_t up_ms; /* when the latest packet each way arrives */
    int64_t down_ms;

    int64_t knocked_ms; /* when an attach that is still unanswered arrived, or NEVER_MS */
    int64_t shown_seq;  /* the socket has every event up to this one */
    struct trips trips;
};

/* The world owns it. The node must be up. */
struct socket *socket_open(struct client *client, struct node *node, int64_t match_id);

struct socket *socket_of(const struct world *world, uint64_t socket_id);

void socket_send(struct socket *socket, struct up up);
void socket_tell(struct socket *socket, const struct outgoing *outgoing);

/* Whether a ping has gone unanswered for this long. */
bool socket_owes_pong(const struct socket *socket, int64_t for_ms);

/* What a bank is to be credited for a move on this socket. */
int64_t socket_lag_credit_ms(const struct socket *socket);

/* Something on the way closes both ends. */
void socket_reset(struct socket *socket);

/* The node has stopped. */
void socket_reset_all(struct node *node);
