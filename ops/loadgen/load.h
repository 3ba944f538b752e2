/* The load generator: plays many matches at a fixed offered rate, and times each move from when it
 * was due, so that a server that falls behind cannot slow the test down to its own pace. Or it
 * plays whole matches back to back, as fast as the server lets it. */
#pragma once

#include <stdbool.h>

#include "ops/config/arguments.h"

struct load_protocol;

struct load_plan {
    const struct load_protocol *protocol;
    const char *url; /* http or https, with no path */
    int matches;
    int rate; /* moves a second, over all matches */
    int warm_up_s;
    int window_s;
    int expiring; /* matches whose first move in the window is their last */
    int whole;    /* matches to play to their end, `matches` at a time and at no set rate; or 0 */
    bool json;
};

/* Prints each phase as it begins, and then the report. False if anything went wrong. */
bool load_run(const struct load_plan *plan);

#define LOAD_OPTIONS "matches", "rate", "warm-up", "seconds", "expire", "whole", "format"

/* Reads the LOAD_OPTIONS. On false it has said what is wrong. */
bool load_options_read(struct load_plan *plan, const struct arguments *arguments);
