/* What a runtime is given: its store, its transport, a clock, callbacks and settings. */
#pragma once

#include "lobby/runtime/note.h"
#include "lobby/runtime/store.h"
#include "lobby/runtime/transport.h"

enum report_kind {
    REPORT_REGISTERED,         /* value: the node's new id */
    REPORT_RETIRED,            /* by a neighbour; value: the matches given up */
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
    /* Answered later by runtime_ai_reply. A request cancels earlier ones for its match. */
    void (*request_ai_move)(void *context, const struct ai_request *ai_request);
    void *context;

    const char *socket_url; /* must outlive the runtime */
    struct policy policy;
    int64_t invite_ms; /* how long an invitation's host may be away */
    int64_t lease_ms;
    int64_t commit_window_ms;    /* see engine/base/batch_window.h */
    int64_t database_silence_ms; /* these three make an incident */
    int64_t stall_ms;
    int64_t crowd_min; /* the fewest addresses that make a mass disconnect */
};

static inline int64_t options_now_ms(const struct runtime_options *options)
{
    return options->now_ms(options->context);
}

static inline uint64_t options_random(const struct runtime_options *options)
{
    return options->random(options->context);
}

static inline void options_report(const struct runtime_options *options, struct report report)
{
    options->report(options->context, &report);
}
