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

static bool read_number(const char *name, const char *text, int min, int max, int *number)
{
    if (text == NULL) {
        return true;
    }
    long value = strtol(text, NULL, 10);
    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0' || value < min || value > max) {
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

bool load_options_read(struct load_plan *plan, const char *const values[LOAD_OPTION_COUNT])
{
    static const char *const names[LOAD_OPTION_COUNT] = {LOAD_OPTIONS};
    *plan = (struct load_plan){.matches = 100, .rate = 100, .warm_up_s = 2, .window_s = 10};
    return read_number(names[0], values[0], 1, MATCHES_MAX, &plan->matches) &&
           read_number(names[1], values[1], 1, RATE_MAX, &plan->rate) &&
           read_number(names[2], values[2], 0, SECONDS_MAX, &plan->warm_up_s) &&
           read_number(names[3], values[3], 1, SECONDS_MAX, &plan->window_s) &&
           read_number(names[4], values[4], 0, plan->matches, &plan->expiring) &&
           read_format(values[5], &plan->json) && is_feasible(plan);
}
