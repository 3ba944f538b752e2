/* What happened in a match. Events are committed before anyone hears of them, and replaying them
 * gives the match back. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/move.h"
#include "engine/variant.h"

enum event_kind {
    EVENT_STARTED,
    EVENT_MOVED,
    EVENT_ELIMINATED,
    EVENT_UNDONE,
    EVENT_PAUSED,
    EVENT_RESUMED,
    EVENT_ENDED,
};

/* Why a match pauses. */
enum cause {
    CAUSE_CRASH,           /* its node died, or lost its lease */
    CAUSE_DATABASE,        /* the database did not answer */
    CAUSE_STALL,           /* the event loop stood still */
    CAUSE_MASS_DISCONNECT, /* most of the node's staked players dropped at once */
    CAUSE_OPERATOR,        /* an operator declared an incident */
    CAUSE_DISCONNECT,      /* all of this match's players dropped at once */
    /* The rest are no incidents. */
    CAUSE_HANDOVER, /* its node is shutting down */
    CAUSE_AWAITING, /* the turn came to a player who is not yet back from an earlier pause */
};

enum outcome {
    OUTCOME_WIN,
    OUTCOME_DRAW,
    OUTCOME_VOID,
};

enum reason {
    REASON_GOAL,
    REASON_TIMEOUT,
    REASON_RESIGNED,
    REASON_ABANDONED,
    REASON_REPETITION,
    REASON_NO_MOVES,
    REASON_MOVE_CAP,
    REASON_INCIDENT,
    REASON_OPERATOR,
};

/* Apart from the enums, so that a switch need not name them. */
enum {
    CAUSE_COUNT = CAUSE_AWAITING + 1,
    OUTCOME_COUNT = OUTCOME_VOID + 1,
    REASON_COUNT = REASON_OPERATOR + 1,
};

struct result {
    enum outcome outcome;
    enum reason reason;
    unsigned winners; /* a bit per seat */
    unsigned quitter; /* likewise: the seat that resigned, ran out of time or stayed away, if any */
};

/* Small, since a live match keeps all of its events. */
struct event {
    uint32_t seq;
    enum event_kind kind;
    int turn;             /* who is to move afterwards, or SEAT_NONE */
    int32_t remaining_ms; /* how long they have */
    union {
        struct {
            struct move move;
            int16_t seat;
            int16_t ply;
            int32_t used_ms; /* on a clock with a bank, less the credit for the network */
            int32_t bank_ms; /* the mover's, afterwards; not stored, but set by match_apply */
        } moved;
        struct {
            int seat;
            enum reason reason;
        } eliminated;
        struct {
            int ply;         /* how many moves stand */
            int32_t used_ms; /* as of a move: the turn that it cuts short is paid for */
        } undone;
        struct {
            enum cause cause;
            int32_t symptom_ms;         /* how long before this event the trouble began */
            uint16_t away_s[SEATS_MAX]; /* at a handover: seconds left to return, 0 if present */
        } paused;
        struct result ended;
    };
};

enum event_column_type {
    EVENT_COLUMN_INT16,
    EVENT_COLUMN_INT32,
    EVENT_COLUMN_MOVE,
    EVENT_COLUMN_CAUSE,
    EVENT_COLUMN_OUTCOME,
    EVENT_COLUMN_REASON,
    EVENT_COLUMN_SEATS,    /* a bit per seat, stored as an array of seats */
    EVENT_COLUMN_ONE_SEAT, /* at most one such bit, stored as the seat or null */
    EVENT_COLUMN_AWAY,     /* paused.away_s, which only a handover stores */
};

/* A member of struct event, and the column that stores it. */
struct event_column {
    const char *name;
    enum event_column_type type;
    size_t offset;
};

enum {
    EVENT_COLUMNS_MAX = 4
};

/* What this kind stores besides seq, kind, turn and remaining_ms. Ends with a NULL name. */
const struct event_column *event_columns(enum event_kind kind);

bool cause_is_incident(enum cause cause);

/* Whether the turn that it interrupts starts afresh, unless it has already. */
bool cause_restarts_turn(enum cause cause);

const char *event_kind_name(enum event_kind kind);
const char *cause_name(enum cause cause);
const char *outcome_name(enum outcome outcome);
const char *reason_name(enum reason reason);

/* Each returns the enum's value, or -1. */
int event_kind_named(const char *name);
int cause_named(const char *name);
int outcome_named(const char *name);
int reason_named(const char *name);
