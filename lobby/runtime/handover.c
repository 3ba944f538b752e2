#include "lobby/runtime/handover.h"

#include "engine/base/instant.h"
#include "lobby/match/pause.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

static void enter(struct runtime *runtime, enum handover_stage stage, int64_t within_ms)
{
    runtime->handover.stage = stage;
    runtime->handover.due_ms = runtime_now_ms(runtime) + within_ms;
}

void handover_begin(struct runtime *runtime)
{
    if (runtime->handover.stage != HANDOVER_NONE) {
        return;
    }
    runtime->handover.began_ms = runtime_now_ms(runtime);
    runtime->handover.stopped_ms = min_ms(runtime->handover.began_ms, watch_doubted_ms(runtime));
    enter(runtime, HANDOVER_PAUSING, HANDOVER_PAUSE_MAX_MS);
    for (struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            places_ping_all(table); /* so that a mass drop shows within HANDOVER_VERDICT_MS */
        }
    }
    table_advance_all(runtime);
}

void handover_hold(struct table *table)
{
    const struct handover *handover = &table->runtime->handover;
    struct match *match = &table->match;
    if (handover->stage != HANDOVER_NONE &&
        (!status_is_in_play(match->roster.status) ||
         referee_next_expiry(match).deadline_ms >= handover->stopped_ms)) {
        pause_begin(match, CAUSE_HANDOVER, handover->stopped_ms, handover->began_ms);
    }
}

bool handover_has_let_go(const struct runtime *runtime)
{
    return runtime->handover.stage >= HANDOVER_RETIRING;
}

static bool all_written(const struct runtime *runtime)
{
    for (const struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        const struct match *match = &table->match;
        bool owes_verdict = match->roster.status == STATUS_PAUSED && !match->pause.active;
        if (table->open &&
            (table->pending != NULL || match->roster.status == STATUS_PLAYING || owes_verdict)) {
            return false;
        }
    }
    return true;
}

static void on_retired(void *context, bool ok, bool others_alive)
{
    struct runtime *runtime = context;
    if (!ok) {
        enter(runtime, HANDOVER_RETIRING, HANDOVER_RETRY_MS);
    } else {
        enter(runtime, others_alive ? HANDOVER_REDIRECTING : HANDOVER_DONE,
              HANDOVER_REDIRECT_MAX_MS);
    }
}

void handover_step(struct runtime *runtime)
{
    struct handover *handover = &runtime->handover;
    bool due = runtime_now_ms(runtime) >= handover->due_ms;
    switch (handover->stage) {
    case HANDOVER_PAUSING:
        if (due || all_written(runtime)) {
            /* The matches may be another's from the moment that we ask, so let go of them first. */
            enter(runtime, HANDOVER_RETIRING, 0);
            table_evict_all(runtime);
            handover_step(runtime);
        }
        break;
    case HANDOVER_RETIRING:
        if (due) {
            handover->due_ms = NEVER_MS;
            runtime->options.store->retire(runtime->options.store, runtime->lease.node, on_retired,
                                           runtime);
        }
        break;
    case HANDOVER_REDIRECTING:
        if (due || runtime->tables == NULL) {
            handover->stage = HANDOVER_DONE;
        }
        break;
    case HANDOVER_NONE:
    case HANDOVER_DONE:
        break;
    }
}
