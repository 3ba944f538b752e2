#include "lobby/seating/budget.h"

#include "engine/base/names.h"

static const char *const NAMES[BUDGET_COUNT] = {
    [BUDGET_STAKE] = "stake",
    [BUDGET_LOSS_DAY] = "loss_day",
    [BUDGET_LOSS_WEEK] = "loss_week",
    [BUDGET_LOSS_MONTH] = "loss_month",
    [BUDGET_DEPOSIT_DAY] = "deposit_day",
    [BUDGET_DEPOSIT_WEEK] = "deposit_week",
    [BUDGET_DEPOSIT_MONTH] = "deposit_month",
};

int64_t budgets_stake_left(const struct budget budgets[BUDGET_COUNT])
{
    int64_t least = INT64_MAX;
    for (int kind = BUDGET_STAKE; kind <= BUDGET_LOSS_MONTH; kind++) {
        int64_t left = 0;
        if (budgets[kind].set &&
            !__builtin_sub_overflow(budgets[kind].limit, budgets[kind].used, &left) &&
            left < least) {
            least = left > 0 ? left : 0;
        }
    }
    return least;
}

const char *budget_kind_name(enum budget_kind kind)
{
    return NAMES[kind];
}

int budget_kind_named(const char *name)
{
    return NAMES_FIND(NAMES, name);
}
