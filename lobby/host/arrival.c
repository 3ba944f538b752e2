#include "lobby/host/arrival.h"

#include "lobby/hold.h"
#include "lobby/host/gather.h"
#include "lobby/host/inbox.h"
#include "lobby/host/places.h"
#include "lobby/host/play.h"
#include "lobby/host/state.h"

enum {
    LOOK_AGAIN_MS = 150
};

void arrival_advance(struct table *table)
{
    inbox_drop_closed(table);
    if (!TAILQ_EMPTY(&table->inbox) && !table->load_sent && table_reached(table, table->retry_ms)) {
        loader_request(table);
    }
}

static void refuse_damaged(struct table *table)
{
    host_report(table->host, (struct report){.kind = REPORT_DAMAGED, .value = table->id});
    inbox_refuse_all(table, REFUSAL_DAMAGED);
}

static void take_up(struct table *table, const struct record *record, int64_t now_ms)
{
    struct match *match = &table->match;
    const struct watch *watch = &table->host->watch;
    if (match_has_started(match) || record->epoch > 1) {
        hold_adopt(match, record->handed_over, now_ms - record->orphaned_ago_ms, now_ms);
        table->unconfirmed = match_has_started(match) && match->hold.owes_pause;
    } else if (watch->active) {
        hold_begin(match, watch->cause, watch->since_ms, now_ms);
    }
    if (match->roster.status == STATUS_READYING) {
        gather_begin_check(table, false);
    } else if (record->decided.count > 0 &&
               match_may_end_with(match, record->decided.events, record->decided.count)) {
        play_commit(table, &record->decided, now_ms);
    }
}

static void open_table(struct table *table, const struct record *record)
{
    int64_t now_ms = host_now_ms(table->host);
    if (!match_restore(&table->match, &record->roster, record->events, record->event_count,
                       now_ms - record->last_event_ago_ms)) {
        match_free(&table->match);
        refuse_damaged(table);
        return;
    }
    table->open = true;
    table->load_is_urgent = true;
    table->host->open_tables++;
    table->host->seats += (size_t)terms_seats(&record->roster.terms);
    table->unconfirmed = false;
    table->epoch = record->epoch;
    places_init(table);
    if (!status_is_over(record->roster.status)) {
        take_up(table, record, now_ms);
    }
}

/* Nobody is sent to a node before it has renewed its lease under our eyes. A dead one never does,
 * so its players wait here for the adoption instead of knocking on a closed door. */
static void wait_or_redirect(struct table *table, const struct record *record)
{
    inbox_answer_strangers(table, &record->roster);
    if (record->owner != 0 && record->owner != table->host->lease.node &&
        record->owner == table->seen_owner && record->owner_beats != table->seen_beats) {
        inbox_redirect(table, record->socket_url);
    }
    table->seen_owner = record->owner;
    table->seen_beats = record->owner_beats;
    table->retry_ms = host_now_ms(table->host) + LOOK_AGAIN_MS;
}

void arrival_loaded(struct table *table, const struct record *record)
{
    const struct host *host = table->host;
    bool ours = record->owner == host->lease.node && host->handover.stage == HANDOVER_NONE;
    if (!record->found) {
        inbox_refuse_all(table, REFUSAL_NOT_FOUND);
    } else if (record->damaged) {
        refuse_damaged(table);
    } else if (ours || status_is_over(record->roster.status)) {
        open_table(table, record);
    } else {
        wait_or_redirect(table, record);
    }
}
