#include "lobby/host/handover.h"

#include "lobby/host/state.h"
#include "lobby/instant.h"

static void enter(struct host *host, enum handover_stage stage, int64_t within_ms)
{
    host->handover = (struct handover){stage, host_now_ms(host) + within_ms};
}

void handover_begin(struct host *host)
{
    if (host->handover.stage == HANDOVER_NONE) {
        enter(host, HANDOVER_PAUSING, HANDOVER_PAUSE_MAX_MS);
        table_hold_all(host, CAUSE_HANDOVER, host_now_ms(host));
    }
}

bool handover_has_let_go(const struct host *host)
{
    return host->handover.stage >= HANDOVER_RETIRING;
}

static bool all_written(const struct host *host)
{
    for (const struct table *table = host->tables; table != NULL; table = table->hh.next) {
        if (table->open &&
            (table->pending != NULL || table->match.roster.status == STATUS_PLAYING)) {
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
