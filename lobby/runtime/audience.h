/* How the runtime reaches players. A viewer is a socket, named by an id that is never 0 and never
 * used twice. None of these calls may call back into the runtime. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lobby/match/match.h"

enum notice_kind {
    NOTICE_STATE,       /* match */
    NOTICE_LOBBY,       /* match: someone came or went */
    NOTICE_EVENT,       /* match, event */
    NOTICE_SYNCED,      /* match: the viewer has now had every event */
    NOTICE_READY_CHECK, /* match, remaining_ms */
    NOTICE_CONNECTION,  /* match, rtt_ms */
    NOTICE_UNSEATED,    /* player_id, code */
    NOTICE_PRESENCE,    /* match, seat */
    NOTICE_HELD,        /* paused, which cannot be stored while the database is away */
    NOTICE_PING,        /* n, and rtt_ms or -1 */
    NOTICE_SUPERSEDED,  /* a newer socket holds the seat */
    NOTICE_REDIRECT,    /* socket_url */
    NOTICE_REFUSED,     /* code, detail, and ply if has_ply */
};

/* Valid during the call that carries it. */
struct notice {
    enum notice_kind kind;
    int64_t match_id;
    int64_t now_ms;
    const struct match *match;
    const struct event *event;
    int64_t remaining_ms;
    int64_t rtt_ms;
    int64_t player_id;
    int seat;
    int32_t n;
    const char *code;
    const char *detail;
    const char *socket_url;
    bool has_ply;
    int64_t ply;
};

struct request;

struct audience {
    /* One call for all who get the same notice, so that it is encoded once. */
    void (*tell)(struct audience *audience, const uint64_t *viewers, size_t count,
                 const struct notice *notice);

    /* The viewer has taken, or no longer holds, a seat in this match. */
    void (*seat)(struct audience *audience, uint64_t viewer, int64_t match_id, bool holds);

    /* The socket that held the player's seat has closed or gone silent. */
    void (*vacate)(struct audience *audience, int64_t player_id, int64_t match_id);

    /* Asked after a wait, so that a socket which closed meanwhile is never seated. */
    bool (*is_open)(struct audience *audience, uint64_t viewer);

    /* Takes over the attach of someone who may only watch. The runtime keeps nothing of them. */
    void (*usher)(struct audience *audience, const struct request *attach,
                  const struct roster *roster);
};
