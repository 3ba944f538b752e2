/* What a runtime has done since it started, and what it holds now, for metrics and charts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lobby/match/event.h"
#include "lobby/match/status.h"
#include "lobby/runtime/histogram.h"

struct commit_stats {
    struct histogram commit_ms; /* of the batches that were answered */
    struct histogram batch_size;
};

struct runtime_stats {
    uint64_t starts;
    uint64_t endings[OUTCOME_COUNT][REASON_COUNT];
    uint64_t pauses[CAUSE_COUNT];
    uint64_t incidents[CAUSE_COUNT]; /* those that this node noticed */
    uint64_t disconnects;            /* seats in play whose socket closed or fell silent */

    struct histogram turn_used_ms;
    struct histogram timer_late_ms;
    struct histogram move_ms;   /* from receipt to announcement */
    struct histogram payout_ms; /* from the last move, resignation or deadline to its commit */
    struct histogram round_trip_ms;
    struct commit_stats moves;
    struct commit_stats money;
};

/* The lobbies and matches that are run here. */
struct runtime_gauges {
    size_t by_status[STATUS_COUNT];
    int64_t oldest_unsettled_ms; /* the longest that a result has waited for its commit, or 0 */
    bool in_incident;
};
