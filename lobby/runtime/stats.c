#include "lobby/runtime/stats.h"

#include "engine/base/instant.h"
#include "lobby/runtime/state.h"

const struct runtime_stats *runtime_stats(const struct runtime *runtime)
{
    return &runtime->stats;
}

struct runtime_gauges runtime_gauges(const struct runtime *runtime)
{
    int64_t now_ms = runtime_now_ms(runtime);
    struct runtime_gauges live = {.in_incident =
                                      runtime->watch.active ||
                                      orders_include(&runtime->orders, INTERVENTION_INCIDENT)};
    for (const struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            live.by_status[table->match.roster.status]++;
        }
        if (table->pending != NULL && table->pending->write.kind == WRITE_END) {
            live.oldest_unsettled_ms =
                max_ms(live.oldest_unsettled_ms, now_ms - table->pending->write.caused_ms);
        }
    }
    return live;
}

void stats_event(struct runtime_stats *stats, const struct event *event, int64_t waited_ms)
{
    switch (event->kind) {
    case EVENT_STARTED:
        stats->starts++;
        break;
    case EVENT_MOVED:
        histogram_add(&stats->turn_used_ms, event->moved.used_ms);
        histogram_add(&stats->move_ms, waited_ms);
        break;
    case EVENT_PAUSED:
        stats->pauses[event->paused.cause]++;
        break;
    case EVENT_ELIMINATED:
    case EVENT_UNDONE:
    case EVENT_RESUMED:
        break;
    case EVENT_ENDED:
        stats->endings[event->ended.outcome][event->ended.reason]++;
        histogram_add(&stats->payout_ms, waited_ms);
        break;
    }
}
