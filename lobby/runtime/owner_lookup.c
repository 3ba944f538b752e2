#include "lobby/runtime/owner_lookup.h"

#include "lobby/match/pause.h"
#include "lobby/runtime/play.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/request_queue.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

enum {
    LOOK_AGAIN_MS = 150
};

void owner_lookup_advance(struct table *table)
{
    request_queue_drop_closed(table);
    if (!TAILQ_EMPTY(&table->inbox) && !table->load_sent && table_reached(table, table->retry_ms)) {
        loader_request(table);
    }
}

static void refuse_damaged(struct table *table)
{
    runtime_report(table->runtime, (struct report){.kind = REPORT_DAMAGED, .value = table->id});
    request_queue_refuse_all(table, REFUSAL_DAMAGED);
}

static void take_up(struct table *table, const struct match_record *record, int64_t now_ms)
{
    struct match *match = &table->match;
    const struct watch *watch = &table->runtime->watch;
    if (match_has_started(match) || record->epoch > 1) {
        pause_adopt(match, record->handed_over, now_ms - record->orphaned_ago_ms, now_ms);
        table->unconfirmed = match_has_started(match) && match->pause.owes_event;
    } else if (watch->active) {
        pause_begin(match, watch->cause, watch->since_ms, now_ms);
    }
    if (match->roster.status == STATUS_READYING) {
        pregame_begin_check(table, false);
    } else if (record->decided.count > 0 &&
               match_may_end_with(match, record->decided.events, record->decided.count)) {
        play_commit(table, &record->decided, now_ms);
    }
}

static void open_table(struct table *table, const struct match_record *record)
{
    int64_t now_ms = runtime_now_ms(table->runtime);
    if (!match_restore(&table->match, &record->roster, record->events, record->event_count,
                       now_ms - record->last_event_ago_ms)) {
        match_free(&table->match);
        refuse_damaged(table);
        return;
    }
    table->open = true;
    table->load_is_urgent = true;
    table->runtime->open_tables++;
    table->runtime->seats += (size_t)terms_seats(&record->roster.terms);
    table->unconfirmed = false;
    table->epoch = record->epoch;
    places_init(table);
    if (!status_is_over(record->roster.status)) {
        take_up(table, record, now_ms);
    }
}

/* Nobody is sent to a node before it has renewed its lease under our eyes. A dead one never does,
 * so its players wait here for the adoption instead of knocking on a closed door. */
static void wait_or_redirect(struct table *table, const struct match_record *record)
{
    request_queue_answer_strangers(table, &record->roster);
    if (record->owner != 0 && record->owner != table->runtime->lease.node &&
        record->owner == table->seen_owner && record->owner_beats != table->seen_beats) {
        request_queue_redirect(table, record->socket_url);
    }
    table->seen_owner = record->owner;
    table->seen_beats = record->owner_beats;
    table->retry_ms = runtime_now_ms(table->runtime) + LOOK_AGAIN_MS;
}

void owner_lookup_loaded(struct table *table, const struct match_record *record)
{
    const struct runtime *runtime = table->runtime;
    bool ours = record->owner == runtime->lease.node && runtime->handover.stage == HANDOVER_NONE;
    if (!record->found) {
        request_queue_refuse_all(table, REFUSAL_NOT_FOUND);
    } else if (record->damaged) {
        refuse_damaged(table);
    } else if (ours || status_is_over(record->roster.status)) {
        open_table(table, record);
    } else {
        wait_or_redirect(table, record);
    }
}
