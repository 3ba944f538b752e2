/* What a run reached, so that one can see that no path goes untried. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "lobby/event.h"
#include "lobby/host/store.h"

enum fault_kind {
    FAULT_CRASH,
    FAULT_HANDOVER,
    FAULT_BUSY,
    FAULT_FREEZE,
    FAULT_FREEZE_PAST_LEASE,
    FAULT_OUTAGE_SHORT,
    FAULT_OUTAGE,
    FAULT_OUTAGE_PAST_VOID,
    FAULT_HANG,
    FAULT_CUT_OFF,
    FAULT_ONE_POOL,
    FAULT_UNKNOWN_COMMITS,
    FAULT_LOCKED_WALLETS,
    FAULT_MASS_CLOSE,
    FAULT_MASS_SILENCE,
    FAULT_DECLARED,
    FAULT_VOIDED,
    FAULT_COUNT,
};

enum {
    VERDICT_COUNT = VERDICT_REJECTED + 1,
};

/* Nothing but counters. */
struct totals {
    int64_t seeds;
    int64_t matches;
    int64_t virtual_ms;
    int64_t moves;
    int64_t endings[OUTCOME_COUNT][REASON_COUNT];
    int64_t faults[FAULT_COUNT];
    int64_t pauses[CAUSE_COUNT];
    int64_t writes[VERDICT_COUNT];

    int64_t repeated_writes;
    int64_t unanswered_calls;
    int64_t late_landings;
    int64_t landings_after_retirement;
    int64_t adoptions;
    int64_t timed_adoptions;
    int64_t live_nodes_retired;
    int64_t judged_mass_drops;
    int64_t unseatings;
    int64_t redirects;
    int64_t refusals;
};

const char *fault_name(enum fault_kind kind);
const char *verdict_name(enum verdict verdict);

void totals_add(struct totals *sum, const struct totals *more);
void totals_print(const struct totals *totals, FILE *out);
