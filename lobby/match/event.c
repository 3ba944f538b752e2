#include "lobby/match/event.h"

#include <string.h>

#include "engine/base/names.h"

#define COLUMN(name, type, member)                                \
    {                                                             \
        name, EVENT_COLUMN_##type, offsetof(struct event, member) \
    }

/* Each kind's name and stored form. lobby/store writes and reads events by this table alone. */
static const struct {
    const char *name;
    struct event_column columns[EVENT_COLUMNS_MAX + 1];
} KINDS[] = {
    [EVENT_STARTED] = {.name = "started"},
    [EVENT_MOVED] = {"moved",
                     {COLUMN("seat", INT16, moved.seat), COLUMN("ply", INT16, moved.ply),
                      COLUMN("used_ms", INT32, moved.used_ms), COLUMN("move", MOVE, moved.move)}},
    [EVENT_ELIMINATED] = {"eliminated",
                          {COLUMN("seat", INT32, eliminated.seat),
                           COLUMN("reason", REASON, eliminated.reason)}},
    [EVENT_UNDONE] = {"undone",
                      {COLUMN("ply", INT32, undone.ply), COLUMN("used_ms", INT32, undone.used_ms)}},
    [EVENT_PAUSED] = {"paused",
                      {COLUMN("cause", CAUSE, paused.cause),
                       COLUMN("symptom_ms", INT32, paused.symptom_ms),
                       COLUMN("away_s", AWAY, paused.away_s)}},
    [EVENT_RESUMED] = {.name = "resumed"},
    [EVENT_ENDED] = {"ended",
                     {COLUMN("outcome", OUTCOME, ended.outcome),
                      COLUMN("reason", REASON, ended.reason),
                      COLUMN("winners", SEATS, ended.winners),
                      COLUMN("seat", ONE_SEAT, ended.quitter)}},
};

static const char *const CAUSES[] = {
    [CAUSE_CRASH] = "crash",           [CAUSE_DATABASE] = "database",
    [CAUSE_STALL] = "stall",           [CAUSE_MASS_DISCONNECT] = "network",
    [CAUSE_DISCONNECT] = "disconnect", [CAUSE_OPERATOR] = "operator",
    [CAUSE_HANDOVER] = "handover",     [CAUSE_AWAITING] = "awaiting_player",
};

static const char *const OUTCOMES[] = {
    [OUTCOME_WIN] = "win",
    [OUTCOME_DRAW] = "draw",
    [OUTCOME_VOID] = "void",
};

static const char *const REASONS[] = {
    [REASON_GOAL] = "goal",
    [REASON_TIMEOUT] = "timeout",
    [REASON_RESIGNED] = "resigned",
    [REASON_ABANDONED] = "abandoned",
    [REASON_REPETITION] = "repetition",
    [REASON_NO_MOVES] = "no_moves",
    [REASON_MOVE_CAP] = "move_cap",
    [REASON_INCIDENT] = "incident",
    [REASON_OPERATOR] = "operator",
};

bool cause_is_incident(enum cause cause)
{
    return cause < CAUSE_HANDOVER;
}

bool cause_restarts_turn(enum cause cause)
{
    return cause < CAUSE_DISCONNECT;
}

const char *event_kind_name(enum event_kind kind)
{
    return KINDS[kind].name;
}

const struct event_column *event_columns(enum event_kind kind)
{
    return KINDS[kind].columns;
}

const char *cause_name(enum cause cause)
{
    return CAUSES[cause];
}

const char *outcome_name(enum outcome outcome)
{
    return OUTCOMES[outcome];
}

const char *reason_name(enum reason reason)
{
    return REASONS[reason];
}

int event_kind_named(const char *name)
{
    for (size_t kind = 0; name != NULL && kind < sizeof KINDS / sizeof *KINDS; kind++) {
        if (strcmp(KINDS[kind].name, name) == 0) {
            return (int)kind;
        }
    }
    return -1;
}

int cause_named(const char *name)
{
    return NAMES_FIND(CAUSES, name);
}

int outcome_named(const char *name)
{
    return NAMES_FIND(OUTCOMES, name);
}

int reason_named(const char *name)
{
    return NAMES_FIND(REASONS, name);
}
