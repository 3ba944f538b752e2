/* The runtime's insides, shared by the files of this folder. */
#pragma once

#include <sys/queue.h>

#include "lobby/runtime/commit_queue.h"
#include "lobby/runtime/handover.h"
#include "lobby/runtime/incident_detector.h"
#include "lobby/runtime/interventions.h"
#include "lobby/runtime/lease.h"
#include "lobby/runtime/live_match.h"
#include "lobby/runtime/loader.h"
#include "lobby/runtime/runtime.h"
#include "lobby/runtime/stats.h"
#include "lobby/runtime/timer_heap.h"

struct runtime {
    struct runtime_options options;
    int64_t heard_through_ms; /* the time that deadlines are judged by */
    int64_t unidentified_ms;  /* see runtime_await_tokens */

    struct table *tables; /* by id */
    size_t open_tables;
    size_t seats; /* of the open ones */
    struct timer_heap agenda;
    LIST_HEAD(, table) parked; /* waiting for the lease to vouch for more time */

    struct lane moves;
    struct lane money;
    struct loader loader;
    struct lease lease;
    struct watch watch;
    struct orders orders;
    struct handover handover;
    struct runtime_stats stats;
};

static inline int64_t runtime_now_ms(const struct runtime *runtime)
{
    return runtime->options.now_ms(runtime->options.context);
}

static inline uint64_t runtime_random(const struct runtime *runtime)
{
    return runtime->options.random(runtime->options.context);
}

static inline void runtime_report(const struct runtime *runtime, struct report report)
{
    runtime->options.report(runtime->options.context, &report);
}
