/* The operators' interventions in force, as of the last renewal of the lease. A deadline waits for
 * a renewal that was sent after it, so one that came before a deadline is always known in time. */
#pragma once

#include "lobby/runtime/runtime_options.h"
#include "lobby/runtime/stats.h"

/* Starts zeroed. */
struct intervention_set {
    struct intervention *items;
    size_t count;
    int64_t asked_ms; /* what their ages count back from */
};

/* What they mean for one match. Times are NEVER_MS if there is no such incident. */
struct intervention_effect {
    bool voided;
    int64_t paused_ms;
    int64_t voiding_ms; /* the start of an incident that voids the match if it lasts */
};

void intervention_set_free(struct intervention_set *set);

/* Takes those of a renewal that was sent at `asked_ms`, and reports each that began or ended.
 * Returns whether anything changed. */
bool intervention_set_replace(struct intervention_set *set, const struct lease_reply *reply,
                              int64_t asked_ms, const struct runtime_options *options,
                              struct runtime_stats *stats);

struct intervention_effect intervention_set_effect(const struct intervention_set *set,
                                                   int64_t match_id, bool staked);
bool intervention_set_has(const struct intervention_set *set, enum intervention_kind kind);
