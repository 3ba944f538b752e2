#include "lobby/host/handover.h"

#include "engine/base/instant.h"
#include "lobby/hold.h"
#include "lobby/host/places.h"
#include "lobby/host/state.h"

static void enter(struct host *host, enum handover_stage stage, int64_t within_ms)
{
    host->handover.stage = stage;
    host->handover.due_ms = host_now_ms(host) + within_ms;
}

void handover_begin(struct host *host)
{
    if (host->handover.stage != HANDOVER_NONE) {
        return;
    }
    host->handover.began_ms = host_now_ms(host);
    host->handover.stopped_ms = min_ms(host->handover.began_ms, watch_doubted_ms(host));
    enter(host, HANDOVER_PAUSING, HANDOVER_PAUSE_MAX_MS);
    for (struct table *table = host->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            places_ping_all(table); /* so that a mass drop shows within HANDOVER_VERDICT_MS */
        }
    }
    table_advance_all(host);
}

void handover_hold(struct table *table)
{
    const struct handover *handover = &table->host->handover;
    struct match *match = &table->match;
    if (handover->stage != HANDOVER_NONE &&
        (!status_is_in_play(match->roster.status) ||
         referee_next_expiry(match).deadline_ms >= handover->stopped_ms)) {
        hold_begin(match, CAUSE_HANDOVER, handover->stopped_ms, handover->began_ms);
    }
}

bool handover_has_let_go(const struct host *host)
{
    return host->handover.stage >= HANDOVER_RETIRING;
}

static bool all_written(const struct host *host)
{
    for (const struct table *table = host->tables; table != NULL; table = table->hh.next) {
        const struct match *match = &table->match;
        bool owes_verdict = match->roster.status == STATUS_PAUSED && !match->hold.active;
        if (table->open &&
            (table->pending != NULL || match->roster.status == STATUS_PLAYING || owes_verdict)) {
            return false;
        }
    }
    return true;
}

static void on_retired(void *context, bool ok, bool others_alive)
{
    struct host *host = context;
    if (!ok) {
        enter(host, HANDOVER_RETIRING, HANDOVER_RETRY_MS);
    } else {
        enter(host, others_alive ? HANDOVER_REDIRECTING : HANDOVER_DONE, HANDOVER_REDIRECT_MAX_MS);
    }
}

void handover_step(struct host *host)
{
    struct handover *handover = &host->handover;
    bool due = host_now_ms(host) >= handover->due_ms;
    switch (handover->stage) {
    case HANDOVER_PAUSING:
        if (due || all_written(host)) {
            /* The matches may be another's from the moment that we ask, so let go of them first. */
            enter(host, HANDOVER_RETIRING, 0);
            table_evict_all(host);
            handover_step(host);
        }
        break;
    case HANDOVER_RETIRING:
        if (due) {
            handover->due_ms = NEVER_MS;
            host->options.store->retire(host->options.store, host->lease.node, on_retired, host);
        }
        break;
    case HANDOVER_REDIRECTING:
        if (due || host->tables == NULL) {
            handover->stage = HANDOVER_DONE;
        }
        break;
    case HANDOVER_NONE:
    case HANDOVER_DONE:
        break;
    }
}
