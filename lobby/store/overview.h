/* What each node stores for the operators' overview: its samples and its incidents. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/match/event.h"

/* What a node did over `span_ms`. A percentile is -1 if nothing was measured. */
struct sample {
    int64_t node;
    int64_t span_ms;
    int64_t playing;
    int64_t paused;
    int64_t moves;
    int64_t endings;
    int64_t cpu_ms;
    int64_t memory_bytes;
    int64_t move_p50_ms;
    int64_t move_p99_ms;
    int64_t commit_p99_ms;
    int64_t payout_p99_ms;
    int64_t timer_late_p99_ms;
    int64_t lag_p99_ms;
};

void overview_store_sample(struct pg_call call, const struct sample *sample);

struct incident {
    int64_t node;
    int64_t serial; /* with the node, it makes storing safe to repeat */
    enum cause cause;
    int64_t began_ms;
    int64_t ended_ms; /* NEVER_MS while it lasts */
};

void overview_store_incident(struct pg_call call, const struct incident *incident, int64_t now_ms);
