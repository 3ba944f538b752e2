/* What operators watch, and what each node stores for them. The readers give one row of JSON. */
#pragma once

#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/match/event.h"

enum overview_choice {
    CHOICE_EITHER,
    CHOICE_NO,
    CHOICE_YES,
};

/* Which live matches to list. Zeroed, a filter lets all through. */
struct overview_filter {
    int64_t page_size;
    int64_t offset;
    enum overview_choice paused;
    enum overview_choice staked;
    int64_t node;
    int64_t match_id;
    int64_t player_id;
    const char *username;
};

void overview_read(struct pg_call call, const struct overview_filter *filter);

/* `step_s` is a multiple of 10. */
void overview_read_charts(struct pg_call call, int step_s, int steps);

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
