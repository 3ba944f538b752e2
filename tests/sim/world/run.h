/* Runs seeds. Each is a world of its own: settings, bots and faults are drawn from it, the faults
 * stop once enough matches have started, and the world must then drain. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "tests/sim/world/totals.h"
#include "tests/sim/world/trace.h"

/* A few more start while the last lobbies empty. */
enum {
    RUN_MATCHES_PER_SEED = 250
};

/* Adds to `totals`. The failure's `check` is NULL if all held. */
struct failure run_seed(uint64_t seed, struct trace trace, struct totals *totals);

/* Runs seeds from `first` to `last`, stopping once `matches` have ended. At the first failure,
 * writes its trace and its seed to `out` and returns false. */
bool run_seeds(uint64_t first, uint64_t last, int64_t matches, struct totals *totals, FILE *out);
