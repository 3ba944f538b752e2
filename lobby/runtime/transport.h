/* What passes between the runtime and players' sockets: requests in, and messages out. A socket's
 * id is never 0 and never used twice. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lobby/match/referee.h"
#include "lobby/runtime/note.h"

enum match_request_kind {
    REQUEST_ATTACH,
    REQUEST_READY,
    REQUEST_MOVE,
    REQUEST_RESIGN,
    REQUEST_UNDO,
};

enum {
    AFTER_NOTHING = -1,
    /* More events than this make a longer message than the whole state. */
    REPLAY_EVENTS_MAX = 12,
    REPLAY_HINTED_EVENTS_MAX = 4,
};

/* Input reached the node between these two times. */
struct receipt_time {
    int64_t after_ms;
    int64_t by_ms;
};

/* Its answers go to the transport. */
struct match_request {
    enum match_request_kind kind;
    int64_t match_id;
    int64_t player_id;
    uint64_t socket_id;
    bool has_seat; /* the sender is known to play in this match, so it is looked up first */
    struct receipt_time received; /* zeroed for now */
    uint64_t address;             /* attach: equal for sockets from one address */
    bool local;                   /* attach: it is this machine's, so says nothing of the player */
    bool if_vacant;               /* attach: it leaves the seat to a socket that holds it */
    bool hints;                   /* attach: it wants hints with each turn of its own */
    int64_t after;                /* attach: the last seq that the socket has, or AFTER_NOTHING */
    struct move_command move;     /* move; the runtime fills in received_ms and lag_ms */
    char said[NOTE_SAID_SIZE];    /* move: the start of its text, in case it is refused */
};

/* Whether an attach with this `after` is answered by events rather than by the state. */
static inline bool attach_is_replayed(const struct match *match, int64_t after, bool hints)
{
    return match_has_started(match) && after != AFTER_NOTHING && after <= match->seq &&
           match->seq - after <= (hints ? REPLAY_HINTED_EVENTS_MAX : REPLAY_EVENTS_MAX);
}

enum outgoing_kind {
    OUTGOING_STATE,         /* match */
    OUTGOING_LOBBY,         /* match: someone came or went */
    OUTGOING_EVENT,         /* match, event */
    OUTGOING_SYNCED,        /* match: the socket has now had every event */
    OUTGOING_READY_CHECK,   /* match, remaining_ms */
    OUTGOING_AWAITING_HOST, /* match, remaining_ms */
    OUTGOING_CONNECTION,    /* match, rtt_ms */
    OUTGOING_UNSEATED,      /* player_id, code */
    OUTGOING_PRESENCE,      /* match, seat */
    OUTGOING_PAUSED,        /* paused, which cannot be stored while the database is away */
    OUTGOING_PING,          /* n, and rtt_ms or -1 */
    OUTGOING_SUPERSEDED,    /* a newer socket holds the seat */
    OUTGOING_REDIRECT,      /* socket_url */
    OUTGOING_REFUSED,       /* code, detail, and ply if has_ply */
};

/* Valid during the call that carries it. */
struct outgoing {
    enum outgoing_kind kind;
    int64_t match_id;
    int64_t now_ms;
    const struct match *match;
    const struct event *event;
    bool hints; /* an event, a state or a `synced` carries them, for the seat that has the turn */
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

/* None of these calls may call back into the runtime. */
struct transport {
    /* One call for all who get the same message, so that it is encoded once. */
    void (*send_message)(struct transport *transport, const uint64_t *socket_ids, size_t count,
                         const struct outgoing *outgoing);

    /* The socket has taken, or no longer holds, a seat in this match. */
    void (*set_seated)(struct transport *transport, uint64_t socket_id, int64_t match_id,
                       bool holds);

    /* The socket that held the player's seat has closed or gone silent. */
    void (*on_vacated)(struct transport *transport, int64_t player_id, int64_t match_id);

    /* Asked after a wait, so that a socket which closed meanwhile is never seated. */
    bool (*is_open)(struct transport *transport, uint64_t socket_id);

    /* Takes over the attach of someone who may only watch. The runtime keeps nothing of them. */
    void (*spectate)(struct transport *transport, const struct match_request *attach,
                     const struct roster *roster);
};
