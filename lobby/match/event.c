#include "lobby/match/event.h"

#include "engine/base/names.h"

static const char *const KINDS[] = {
    [EVENT_STARTED] = "started", [EVENT_MOVED] = "moved",           [EVENT_PAUSED] = "paused",
    [EVENT_RESUMED] = "resumed", [EVENT_ELIMINATED] = "eliminated", [EVENT_UNDONE] = "undone",
    [EVENT_ENDED] = "ended",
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
    return KINDS[kind];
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
    return NAMES_FIND(KINDS, name);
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
