/* Runs the lobbies and matches that this node owns: timers, batched commits, the lease, adoption
 * and incidents. It does no I/O itself, so the simulator runs it as it is.
 *
 *     request -> inbox -> referee decides -> lane commits -> match applies -> transport is told
 *
 * The caller passes input in as it arrives, then calls runtime_step once per turn of its loop, and
 * sleeps no later than runtime_next_wake_ms. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lobby/match/referee.h"
#include "lobby/runtime/note.h"
#include "lobby/runtime/store.h"
#include "lobby/runtime/transport.h"
#include "lobby/seating/eligibility.h"

enum report_kind {
    REPORT_REGISTERED,         /* value: the node's new id */
    REPORT_RETIRED,            /* by a neighbour; value: the tables given up */
    REPORT_ADOPTED,            /* value: how many */
    REPORT_INCIDENT_BEGAN,     /* cause; value: ms since the first symptom */
    REPORT_INCIDENT_ENDED,     /* cause; value: ms that it lasted */
    REPORT_INTERVENTION_BEGAN, /* value: the id of an operator's intervention */
    REPORT_INTERVENTION_ENDED, /* likewise */
    REPORT_DAMAGED,            /* value: a match that cannot be replayed */
    REPORT_REJECTED,           /* value: a match whose write the store refuses */
};

struct report {
    enum report_kind kind;
    enum cause cause;
    int64_t value;
};

/* The computer is to move. Valid during the call that carries it. */
struct ai_request {
    int64_t match_id;
    uint32_t seq;
    int level;
    int32_t remaining_ms;
    const struct game *game; /* as its seat sees it */
    struct walls blocked;    /* refused in this turn, for something that it cannot see */
};

struct runtime_options {
    struct store *store;
    struct transport *transport;

    int64_t (*now_ms)(void *context);
    uint64_t (*random)(void *context); /* unpredictable: it draws seats */
    void (*report)(void *context, const struct report *report);
    void (*on_note)(void *context, const struct note *note); /* may be NULL */
    /* Optional. Hears of each event that this node commits, once it is announced. */
    void (*on_event)(void *context, const struct match *match, const struct event *event);
    /* Answered later by runtime_ai_reply. A question makes earlier ones about its match moot. */
    void (*request_ai_move)(void *context, const struct ai_request *ai_request);
    void *context;

    const char *socket_url; /* must outlive the runtime */
    struct policy policy;
    int64_t lease_ms;
    int64_t commit_window_ms;    /* the longest wait between two batches */
    int64_t database_silence_ms; /* these three make an incident */
    int64_t stall_ms;
    int64_t crowd_min;
};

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
    /* Matches that may be waiting to be read at once, since a client can name any id. */
    RUNTIME_LOOKUPS_MAX = 20000,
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
    int64_t after;                /* attach: the last seq that the socket has, or AFTER_NOTHING */
    struct move_command move;     /* move; the runtime fills in received_ms and lag_ms */
    char said[NOTE_SAID_SIZE];    /* move: the start of its text, in case it is refused */
};

struct runtime;

struct runtime *runtime_new(const struct runtime_options *options);

/* The store must not complete any call after this. */
void runtime_free(struct runtime *runtime);

/* Does what is due. Everything that reached a socket before `heard_through_ms` must have been
 * passed in: deadlines are judged by that time, so no move is beaten by a timer while it sits
 * unread. */
void runtime_step(struct runtime *runtime, int64_t heard_through_ms);

/* When runtime_step next needs `heard_through_ms` to have reached. May be in the past. */
int64_t runtime_next_wake_ms(const struct runtime *runtime);

/* Under load, a move that is read before this time commits no sooner. May be in the past. */
int64_t runtime_next_batch_ms(const struct runtime *runtime);

void runtime_request(struct runtime *runtime, const struct match_request *request);

/* An attach of the socket's that is still waiting is not to make it a spectator. */
void runtime_unwatch(struct runtime *runtime, int64_t match_id, uint64_t socket_id);

/* Whether an attach with this `after` is answered by events rather than by the state. */
bool runtime_replays(const struct match *match, int64_t after);

/* For a socket that holds a seat in the match. From any other, these mean nothing. */
void runtime_heard(struct runtime *runtime, int64_t match_id, uint64_t socket_id);
void runtime_pong(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int64_t n);
void runtime_closed(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int close_code);

/* The answer to a question. One that comes too late means nothing. */
void runtime_ai_reply(struct runtime *runtime, int64_t match_id, uint32_t seq, struct move move);

/* The lobby, which `owner` owns, has reached `version`. */
void runtime_lobby_changed(struct runtime *runtime, int64_t match_id, int32_t version,
                           int64_t owner);

/* Hints may have been missed. */
void runtime_resync(struct runtime *runtime);

/* For input that is read now, and passed in later. */
struct receipt_time runtime_receipt_time(const struct runtime *runtime);

/* The oldest token that is still being checked came at `oldest_ms`, or NEVER_MS if there is none.
 * Its socket may be anyone's and carry a move, so no later deadline is enforced meanwhile. */
void runtime_await_tokens(struct runtime *runtime, int64_t oldest_ms);

/* A token that came at `came_ms` has proved to be that of a player in this match. If we kept them
 * out for as long as makes an incident, it is one for this match alone. */
void runtime_token_checked(struct runtime *runtime, int64_t match_id, int64_t came_ms);

/* Whether an operator has asked this node to drain. */
bool runtime_drain_is_requested(const struct runtime *runtime);

/* Pauses every match, gives it up, and redirects its players if a neighbour takes it. */
void runtime_drain(struct runtime *runtime);
bool runtime_is_drained(const struct runtime *runtime);

/* Whether the node holds its lease, the database answers, and it is not draining. */
bool runtime_is_ready(const struct runtime *runtime);

/* Whether the database has been silent long enough to be an incident. */
bool runtime_database_is_away(const struct runtime *runtime);

/* The id to own new lobbies under. */
int64_t runtime_node(const struct runtime *runtime);

/* The match, if it is being played here. Valid until the next call into the runtime. */
const struct match *runtime_find(const struct runtime *runtime, int64_t match_id);

/* Lobbies and matches in memory, including those that are only being looked up. */
size_t runtime_match_count(const struct runtime *runtime);

/* The seats, taken or not, of the lobbies and matches that are run here. */
size_t runtime_seat_count(const struct runtime *runtime);
