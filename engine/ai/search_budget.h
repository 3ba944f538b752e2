/* Counts a search's work, and says when it must stop. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SEARCH_BUDGET_NODES_PER_LOOK = 256 /* at the clock */
};

struct search_budget {
    int64_t nodes_max; /* 0 for no limit */
    bool (*out_of_time)(void *context);
    void *context;

    int64_t nodes;
    int64_t next_look;
    bool spent;
};

/* Whether the search may go on. */
static inline bool search_budget_spend(struct search_budget *effort, int nodes)
{
    effort->nodes += nodes;
    if (effort->nodes >= effort->next_look && !effort->spent) {
        effort->next_look = effort->nodes + SEARCH_BUDGET_NODES_PER_LOOK;
        effort->spent = (effort->nodes_max > 0 && effort->nodes >= effort->nodes_max) ||
                        (effort->out_of_time != NULL && effort->out_of_time(effort->context));
    }
    return !effort->spent;
}
