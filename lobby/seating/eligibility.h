/* May this player stake this much? Asked at joining, and again for the start. A deposit is
 * asked about in the same way, before the player is sent to pay it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/seating/region.h"

/* The limits that a player sets for themselves. Losses and deposits count over a rolling day, week
 * and 30 days. */

enum budget_kind {
    BUDGET_STAKE,
    BUDGET_LOSS_DAY,
    BUDGET_LOSS_WEEK,
    BUDGET_LOSS_MONTH,
    BUDGET_DEPOSIT_DAY,
    BUDGET_DEPOSIT_WEEK,
    BUDGET_DEPOSIT_MONTH,
    BUDGET_COUNT,
};

struct budget {
    bool set;
    int64_t limit;
    int64_t used; /* a net loss is below zero while the player is ahead */
};

const char *budget_kind_name(enum budget_kind kind);

/* The kind, or -1. */
int budget_kind_named(const char *name);

enum {
    /* This many failed ready checks within the window earn the wait. */
    STRIKES_MAX = 3,
    STRIKE_WINDOW_MS = 10 * 60 * 1000,
    STRIKE_WAIT_MS = 30 * 1000,

    TERMS_VERSION_SIZE = 33,
    INELIGIBLE_DETAIL_SIZE = 160,
};

/* A snapshot of one account, and of how it stands to those it would play. */
struct player_status {
    int64_t player_id;
    int64_t version; /* a decision on this snapshot commits only while the account has it */
    int64_t available;
    int64_t headroom; /* how much more the wallet can hold; read only for a deposit */
    int64_t match_id; /* where the account is engaged, or 0 */
    bool queued;      /* it is engaged by a ticket instead */
    int strikes;
    int64_t strike_ages_ms[STRIKES_MAX]; /* newest first */

    char region[REGION_SIZE];   /* "" unless verified */
    int age;                    /* in years, if verified */
    char location[REGION_SIZE]; /* a region, REGION_UNKNOWN, or "" if none was asked for */
    char terms_version[TERMS_VERSION_SIZE];

    int64_t excluded_ms; /* time left */
    int64_t cooling_ms;
    bool suspended;
    bool signed_out;   /* of every token, since the seat or ticket was taken */
    bool charged_back; /* which suspends only staking */
    struct budget budgets[BUDGET_COUNT];

    bool blocked;     /* by an opponent, or the other way round */
    bool same_person; /* an opponent is another account of this person */
    int pair_games;   /* the most staked games with any one person in the last 24 hours */
    bool staking_paused;
};

/* The operator's rules. */
struct policy {
    int64_t stake_min;
    int64_t stake_max;
    int decimals;  /* of the currency, for the amounts in a reason's words */
    bool anywhere; /* for a sandbox that lists no regions */
    bool needs_location;
    struct regions regions;
    int min_age;
    char terms_version[TERMS_VERSION_SIZE];
    int pair_cap; /* 0 for none */
};

struct eligibility_query {
    const struct policy *policy;
    const struct player_status *player_status;
    int64_t stake;
    int64_t starting; /* the lobby whose start is being checked, or 0 at joining */
    bool is_deposit;  /* of the amount in `stake` */
    bool rated;
};

enum ineligible {
    INELIGIBLE_FUNDS,
    INELIGIBLE_STAKE_RANGE,
    INELIGIBLE_SEATED,
    INELIGIBLE_UNVERIFIED,
    INELIGIBLE_UNDERAGE,
    INELIGIBLE_REGION,
    INELIGIBLE_TERMS,
    INELIGIBLE_EXCLUDED,
    INELIGIBLE_COOLING,
    INELIGIBLE_SUSPENDED,
    INELIGIBLE_BUDGET,
    INELIGIBLE_OPPONENT,
    INELIGIBLE_PAUSED,
    INELIGIBLE_BALANCE_LIMIT,
    INELIGIBLE_READY_WAIT,
    INELIGIBLE_SIGNED_OUT,
    INELIGIBLE_COUNT,
};

/* Every reason that applies, a bit each. Zero means eligible. */
unsigned eligibility_check(const struct eligibility_query *query);

/* Whether two players who have played `games_today` staked games together may not play for `stake`.
 * The queue asks this too, before it pairs them. */
bool pair_cap_reached(const struct policy *policy, int64_t stake, int64_t games_today);

const char *ineligible_code(enum ineligible reason);

/* The one code to give for a lost seat or ticket. A personal reason comes first: the empty wallet
 * that a chargeback leaves is not why the player cannot play. */
const char *ineligible_main_code(unsigned reasons);

/* What other players may be told in place of `code`. That someone has excluded themselves, say, is
 * nobody else's business. */
const char *ineligible_public_code(const char *code);

/* Says what the player can do about it. */
void ineligible_detail(enum ineligible reason, const struct eligibility_query *query,
                       char detail[INELIGIBLE_DETAIL_SIZE]);
