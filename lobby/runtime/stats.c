#include "lobby/runtime/stats.h"

#include "engine/base/instant.h"
#include "lobby/runtime/state.h"

const struct stats *stats_of(const struct runtime *runtime)
{
    return &runtime->tally;
}

struct stock stats_take_stock(const struct runtime *runtime)
{
    int64_t now_ms = runtime_now_ms(runtime);
    struct stock stock = {.in_incident = runtime->watch.active ||
                                         orders_include(&runtime->orders, DIRECTIVE_INCIDENT)};
    for (const struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            stock.by_status[table->match.roster.status]++;
        }
        if (table->pending != NULL && table->pending->write.kind == WRITE_END) {
            stock.oldest_unsettled_ms =
                max_ms(stock.oldest_unsettled_ms, now_ms - table->pending->write.caused_ms);
        }
    }
    return stock;
}

void stats_event(struct stats *tally, const struct event *event, int64_t waited_ms)
{
    switch (event->kind) {
    case EVENT_STARTED:
        tally->starts++;
        break;
    case EVENT_MOVED:
        histogram_add(&tally->turn_used_ms, event->moved.used_ms);
        histogram_add(&tally->move_ms, waited_ms);
        break;
    case EVENT_PAUSED:
        tally->pauses[event->paused.cause]++;
        break;
    case EVENT_ELIMINATED:
    case EVENT_UNDONE:
    case EVENT_RESUMED:
        break;
    case EVENT_ENDED:
        tally->endings[event->ended.outcome][event->ended.reason]++;
        histogram_add(&tally->payout_ms, waited_ms);
        break;
    }
}
