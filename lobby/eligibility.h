/* May this player stake this much? Asked at joining, and again for the start. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    /* This many failed ready checks within the window earn the wait. */
    STRIKES_MAX = 3,
    STRIKE_WINDOW_MS = 10 * 60 * 1000,
    STRIKE_WAIT_MS = 30 * 1000,

    INELIGIBLE_DETAIL_SIZE = 160,
};

/* A snapshot of one account. */
struct standing {
    int64_t player_id;
    int64_t version; /* a decision on this snapshot commits only while the account has it */
    int64_t available;
    int64_t match_id; /* where the account is engaged, or 0 */
    int strikes;
    int64_t strike_ages_ms[STRIKES_MAX]; /* newest first */
};

/* The operator's rules. */
struct policy {
    int64_t stake_min;
    int64_t stake_max;
};

struct application {
    const struct policy *policy;
    const struct standing *standing;
    int64_t stake;
    int64_t starting; /* the lobby whose start is being checked, or 0 at joining */
};

enum ineligible {
    INELIGIBLE_FUNDS,
    INELIGIBLE_STAKE_RANGE,
    INELIGIBLE_SEATED,
    INELIGIBLE_BALANCE_LIMIT,
    INELIGIBLE_READY_WAIT,
    INELIGIBLE_COUNT,
};

/* Every reason that applies, a bit each. Zero means eligible. */
unsigned eligibility_check(const struct application *application);

const char *ineligible_code(enum ineligible reason);

/* Says what the player can do about it. */
void ineligible_detail(enum ineligible reason, const struct application *application,
                       char detail[INELIGIBLE_DETAIL_SIZE]);
