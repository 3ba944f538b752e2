/* What a run reached, so that one can see that no path goes untried. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "lobby/match/event.h"
#include "lobby/runtime/store.h"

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

enum path {
    PATH_SMASH,
    PATH_SHIFT,
    PATH_UNDO,
    PATH_ONE_DEVICE,
    PATH_COMPUTER,
    PATH_COMPUTER_AND_PEOPLE,
    PATH_COMPUTER_BLOCKED,
    PATH_COMPUTER_MOOT,
    PATH_COMPUTER_TIMED_OUT,
    PATH_COMPUTERS_WIN_TOGETHER,
    PATH_STAKED_BANK_RAN_OUT,
    PATH_OUT_BY_TIMEOUT,
    PATH_OUT_OF_TURN_RESIGNED,
    PATH_OUT_OF_TURN_ABSENT,
    PATH_OUT_IN_A_PAUSE,
    PATH_HOST_AWAITED,
    PATH_ALL_CLOSED,
    PATH_ENDING_CARRIED,
    PATH_OUT_AND_PLAYING_ELSEWHERE,
    PATH_UNEVEN_TEAM_SPLIT,
    PATH_DRAW_WITH_SEATS_OUT,
    PATH_VOID_WITH_SEATS_OUT,
    PATH_COUNT,
};

enum {
    VERDICT_COUNT = VERDICT_REJECTED + 1,
    CLOCKS_COUNT = CLOCK_KIND_10M + 1,
};

/* Nothing but counters. */
struct totals {
    int64_t seeds;
    int64_t matches;
    int64_t virtual_ms;
    int64_t moves;
    int64_t endings[OUTCOME_COUNT][REASON_COUNT];
    int64_t variants[MODE_COUNT][FORMAT_COUNT][2]; /* free, and staked */
    int64_t clocks[CLOCKS_COUNT][2];
    int64_t paths[PATH_COUNT];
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
    int64_t judged_mass_disconnects;
    int64_t unseatings;
    int64_t redirects;
    int64_t refusals;
};

const char *fault_name(enum fault_kind kind);
const char *verdict_name(enum verdict verdict);

void totals_add(struct totals *sum, const struct totals *more);
void totals_print(const struct totals *totals, FILE *out);
