/* A plan from the words of a command line. */
#pragma once

#include <stdbool.h>

#include "ops/loadgen/load.h"

#define LOAD_OPTIONS "matches", "rate", "warm-up", "seconds", "expire", "format"

enum {
    LOAD_OPTION_COUNT = 6
};

/* `values` follows LOAD_OPTIONS, with NULL for the default. On false it has said what is wrong. */
bool load_options_read(struct load_plan *plan, const char *const values[LOAD_OPTION_COUNT]);
