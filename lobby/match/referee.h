/* Decides what happens next in a match. Nothing here changes the match: a decision is a list of
 * events, to be committed together and only then applied. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/match.h"
#include "lobby/match/refusal.h"

/* The last move and the result. */
enum {
    DECISION_EVENTS_MAX = 2
};

struct decision {
    int count; /* 0 if there is nothing to do */
    struct event events[DECISION_EVENTS_MAX];
};

struct move_command {
    int64_t ply;
    bool readable; /* false if the text was not notation */
    struct move move;
    int64_t received_ms;
    int64_t lag_ms; /* the lowest of the sender's recent round trips, or 0 */
};

/* Exactly one of the refusal, the repeat and the decision is set. */
struct ruling {
    enum refusal refusal;
    enum move_refusal illegal;  /* with REFUSAL_ILLEGAL_MOVE */
    const struct event *repeat; /* the move was made already; valid until the next apply */
    struct decision decision;
};

/* The next deadline, and who it runs against. */
struct expiry {
    int64_t deadline_ms; /* NEVER_MS if none */
    int seat;            /* SEAT_NONE if the match would be void */
    enum reason reason;
};

struct decision referee_start(const struct match *match);
struct ruling referee_move(const struct match *match, int seat, const struct move_command *command);
struct ruling referee_resign(const struct match *match, int seat, int64_t received_ms);

/* Takes back the player's last move, and all that followed it. The banks get nothing back. */
struct ruling referee_undo(const struct match *match, int seat, int64_t received_ms);

struct decision referee_void(const struct match *match, enum reason reason);

/* What is due without any command or deadline: pausing, resuming, voiding, skipping a turn. */
struct decision referee_proceed(const struct match *match, int64_t now_ms);

struct expiry referee_next_expiry(const struct match *match);

/* Ends the match, or puts a seat out, by its next expiry. The caller must know that the deadline
 * has passed, and that the node was healthy when it did. */
struct decision referee_expire(const struct match *match);

/* For a game that has ended on the board. */
struct result referee_result(struct game_result result);
