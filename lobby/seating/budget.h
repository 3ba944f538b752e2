/* The limits that a player sets for themselves. Losses and deposits count over a rolling day, week
 * and 30 days. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

/* The most that can be staked, and lost, within every budget. INT64_MAX if there is none. */
int64_t budgets_stake_left(const struct budget budgets[BUDGET_COUNT]);

const char *budget_kind_name(enum budget_kind kind);

/* The kind, or -1. */
int budget_kind_named(const char *name);
