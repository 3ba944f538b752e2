/* Who watches which match on this node, within what bounds. The runtime knows none of them, and
 * spectator_broadcast.h tells them what happens. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include <uthash.h>

#include "api/ws/spectator_view.h"
#include "lobby/runtime/runtime.h"

enum {
    SPECTATORS_PER_SOCKET_MAX = 16,
    SPECTATORS_PER_ACCOUNT_MAX = 64,
    SPECTATORS_SPECTATORS_MAX = 10000,
    SPECTATORS_BOXES_MAX = 1000,
};

struct api;
struct patron;
struct problem;
struct session;

/* One socket, watching one match. */
struct spectator {
    struct session *session; /* it leaves the gallery before it is freed */
    struct box *box;
    struct patron *patron;
    LIST_ENTRY(spectator) in_box;
    LIST_ENTRY(spectator) of_patron;
    TAILQ_ENTRY(spectator) by_ping;
    int64_t ping_ms;

    bool welcomed;  /* its attach has been answered */
    uint64_t round; /* the relay's when it attached */
    int64_t seq;    /* the last event that it has, or AFTER_NOTHING */
};

/* All who watch one match. It goes with the last of them. */
struct box {
    int64_t match_id;
    UT_hash_handle hh;
    struct roster roster; /* only to tell the players from everyone else */
    struct spectator_view show;
    LIST_HEAD(, spectator) spectators;
    size_t unwelcomed;

    /* The relay's. */
    uint64_t round; /* the last that asked after this match */
    char *news;     /* read, but not yet taken into the show */
    bool current;   /* that round left no event unread */
    bool due;
    TAILQ_ENTRY(box) by_turn;
    struct spectator *next_to_tell;
};

struct spectators {
    struct box *boxes;
    struct patron *patrons;
    size_t spectators;
    TAILQ_HEAD(, spectator) by_ping; /* soonest first */
    TAILQ_HEAD(, box) due;           /* with something to tell in this round */
};

void spectators_init(struct spectators *gallery);

struct box *spectators_find(const struct spectators *gallery, int64_t match_id);

/* Answers an attach to a started public match in which the sender has no seat. */
void spectators_admit(struct session *session, const struct roster *roster, int64_t after);

/* Answers a request from outside the seats of a watched match, so that it never reaches the
 * runtime. False for any other. */
bool spectators_intercept(struct session *session, const struct match_request *request);

/* Answers `detached`, whether or not it was watching. Refuses a socket that holds a seat there. */
bool spectators_detach(struct session *session, int64_t match_id, struct problem *problem);

void spectators_detach_all(struct session *session);

/* Frees the spectator, and the box if nobody else is in it. */
void spectators_dismiss(struct spectators *gallery, struct spectator *spectator);

/* Sends everyone away with this refusal, and frees the box. */
void spectators_evacuate(struct spectators *gallery, struct box *box, enum refusal refusal);
