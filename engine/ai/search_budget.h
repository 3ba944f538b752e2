/* Counts a search's work, and says when it must stop. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SEARCH_BUDGET_NODES_PER_CLOCK_CHECK = 256
};

struct search_budget {
    int64_t nodes_max; /* 0 for no limit */
    bool (*out_of_time)(void *context);
    void *context;

    int64_t nodes;
    int64_t next_check;
    bool spent;
};

/* Whether the search may go on. */
static inline bool search_budget_spend(struct search_budget *budget, int nodes)
{
    budget->nodes += nodes;
    if (budget->nodes >= budget->next_check && !budget->spent) {
        budget->next_check = budget->nodes + SEARCH_BUDGET_NODES_PER_CLOCK_CHECK;
        budget->spent = (budget->nodes_max > 0 && budget->nodes >= budget->nodes_max) ||
                        (budget->out_of_time != NULL && budget->out_of_time(budget->context));
    }
    return !budget->spent;
}
