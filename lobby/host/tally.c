#include "lobby/host/tally.h"

#include "engine/base/instant.h"
#include "lobby/host/state.h"

const struct tally *tally_of(const struct host *host)
{
    return &host->tally;
}

struct stock tally_take_stock(const struct host *host)
{
    int64_t now_ms = host_now_ms(host);
    struct stock stock = {.in_incident = host->watch.active ||
                                         orders_include(&host->orders, DIRECTIVE_INCIDENT)};
    for (const struct table *table = host->tables; table != NULL; table = table->hh.next) {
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

void tally_event(struct tally *tally, const struct event *event, int64_t waited_ms)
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
