/* A plan from the words of a command line. */
#pragma once

#include <stdbool.h>

#include "ops/config/arguments.h"
#include "ops/loadgen/load.h"

#define LOAD_OPTIONS "matches", "rate", "warm-up", "seconds", "expire", "format"

/* Reads the LOAD_OPTIONS. On false it has said what is wrong. */
bool load_options_read(struct load_plan *plan, const struct arguments *arguments);
