#include "lobby/runtime/handover.h"

#include "engine/base/instant.h"

enum {
    /* A match that has not paused by then is adopted as if we had died. */
    PAUSING_MAX_MS = 3000,
    /* Players who have no redirect by then find the new owner by reconnecting. */
    REDIRECTING_MAX_MS = 3000,
    RETRY_MS = 100,
};

void handover_init(struct handover *handover, const struct runtime_options *options)
{
    *handover = (struct handover){.options = options, .began_ms = NEVER_MS, .stopped_ms = NEVER_MS};
}

static void enter(struct handover *handover, enum handover_stage stage, int64_t within_ms)
{
    handover->stage = stage;
    handover->due_ms = options_now_ms(handover->options) + within_ms;
}

static bool is_due(const struct handover *handover)
{
    return options_now_ms(handover->options) >= handover->due_ms;
}

void handover_begin(struct handover *handover, int64_t outage_ms)
{
    handover->began_ms = options_now_ms(handover->options);
    handover->stopped_ms = min_ms(handover->began_ms, outage_ms);
    enter(handover, HANDOVER_PAUSING, PAUSING_MAX_MS);
}

bool handover_finish_pausing(struct handover *handover, bool all_paused)
{
    bool finished = all_paused || is_due(handover);
    if (finished) {
        enter(handover, HANDOVER_RETIRING, 0);
    }
    return finished;
}

static void on_retired(void *context, bool ok, bool others_alive)
{
    struct handover *handover = context;
    if (!ok) {
        enter(handover, HANDOVER_RETIRING, RETRY_MS);
    } else {
        enter(handover, others_alive ? HANDOVER_REDIRECTING : HANDOVER_DONE, REDIRECTING_MAX_MS);
    }
}

void handover_step(struct handover *handover, int64_t node, bool all_redirected)
{
    if (handover->stage == HANDOVER_RETIRING && is_due(handover)) {
        handover->due_ms = NEVER_MS;
        handover->options->store->retire(handover->options->store, node, on_retired, handover);
    } else if (handover->stage == HANDOVER_REDIRECTING && (all_redirected || is_due(handover))) {
        handover->stage = HANDOVER_DONE;
    }
}
