#include "ops/loadgen/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "ops/loadgen/script.h"
#include "ops/loadgen/state.h"

enum {
    MATCHES_MAX = 100000,
    RATE_MAX = 100000,
    SECONDS_MAX = 3600,
    SPARE_DESCRIPTORS = 2 * SEATING_AT_ONCE + 32,
    SPARE_PLIES = 60, /* for the moves that keep a match alive until all are seated */
};

static bool read_number(const struct arguments *arguments, const char *name, int min, int max,
                        int *number)
{
    const char *text = arguments_option(arguments, name);
    int64_t value = *number;
    if (text != NULL && !argument_digits(text, min, max, &value)) {
        (void)fprintf(stderr, "barricade: --%s must be a whole number from %d to %d\n", name, min,
                      max);
        return false;
    }
    *number = (int)value;
    return true;
}

static bool read_format(const char *text, bool *json)
{
    *json = text != NULL && strcmp(text, "json") == 0;
    if (text != NULL && !*json && strcmp(text, "text") != 0) {
        (void)fprintf(stderr, "barricade: --format must be text or json\n");
        return false;
    }
    return true;
}

static bool is_feasible(const struct load_plan *plan)
{
    int plies = plan_plies(plan);
    if (plies > SCRIPT_PLIES - SPARE_PLIES) {
        (void)fprintf(stderr,
                      "barricade: each match would need %d moves, and can make %d; raise "
                      "--matches, or lower --rate or --seconds\n",
                      plies, SCRIPT_PLIES - SPARE_PLIES);
        return false;
    }
    int needed = DUEL_PLAYERS * plan->matches + SPARE_DESCRIPTORS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < (rlim_t)needed) {
        (void)fprintf(stderr, "barricade: %d matches need %d descriptors, and the limit is %llu\n",
                      plan->matches, needed, (unsigned long long)limit.rlim_cur);
        return false;
    }
    return true;
}

bool load_options_read(struct load_plan *plan, const struct arguments *arguments)
{
    *plan = (struct load_plan){.matches = 100, .rate = 100, .warm_up_s = 2, .window_s = 10};
    return read_number(arguments, "matches", 1, MATCHES_MAX, &plan->matches) &&
           read_number(arguments, "rate", 1, RATE_MAX, &plan->rate) &&
           read_number(arguments, "warm-up", 0, SECONDS_MAX, &plan->warm_up_s) &&
           read_number(arguments, "seconds", 1, SECONDS_MAX, &plan->window_s) &&
           read_number(arguments, "expire", 0, plan->matches, &plan->expiring) &&
           read_format(arguments_option(arguments, "format"), &plan->json) && is_feasible(plan);
}
