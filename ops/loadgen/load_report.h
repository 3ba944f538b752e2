/* What a run prints: text for a person, or one JSON object a line for a harness. */
#pragma once

#include "ops/loadgen/load_state.h"

void samples_add(struct samples *samples, int64_t duration_ns);
void samples_free(struct samples *samples);

/* Flushed at once, so that a harness can sample the server as the window opens and closes. */
void report_phase(const struct load *load);

/* Likewise, as matches start. */
void report_started(const struct load *load);

/* False if the run had errors. */
bool report_results(struct load *load);
