#include "lobby/runtime/live_match.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/pause.h"
#include "lobby/runtime/disconnect.h"
#include "lobby/runtime/owner_lookup.h"
#include "lobby/runtime/play.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/request_queue.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

/* Every move looks here, and each link of a chain is a miss of the cache. The default is 10. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 4U

enum {
    BUSY_RETRY_MS = 50,
    REJECTED_RETRY_MS = 5000
};

struct table *table_find(const struct runtime *runtime, int64_t id)
{
    struct table *table = NULL;
    HASH_FIND(hh, runtime->tables, &id, sizeof id, table);
    return table;
}

struct table *table_get(struct runtime *runtime, int64_t id)
{
    struct table *table = table_find(runtime, id);
    if (table == NULL) {
        table = memory_zeroed(1, sizeof *table);
        table->runtime = runtime;
        table->id = id;
        table->retry_ms = LONG_AGO_MS;
        TAILQ_INIT(&table->inbox);
        HASH_ADD(hh, runtime->tables, id, sizeof table->id, table);
    }
    return table;
}

static void unpark(struct table *table)
{
    if (table->parked) {
        table->parked = false;
        LIST_REMOVE(table, parking);
    }
}

static void park(struct table *table)
{
    if (!table->parked) {
        table->parked = true;
        LIST_INSERT_HEAD(&table->runtime->parked, table, parking);
    }
}

/* A lane that still has the write frees it when it finds that we have let go. */
static void let_go_of_write(struct table *table)
{
    if (table->pending_is_ours) {
        free(table->pending);
    }
    table->pending = NULL;
    table->pending_is_ours = false;
}

static void shut(struct table *table)
{
    if (table->open) {
        table->runtime->open_tables--;
        table->runtime->seats -= (size_t)terms_seats(&table->match.roster.terms);
    }
    table->open = false;
    table->thought = (struct thought){0};
    let_go_of_write(table);
    match_free(&table->match);
}

void table_free(struct table *table)
{
    struct runtime *runtime = table->runtime;
    HASH_DELETE(hh, runtime->tables, table);
    timer_heap_set(&runtime->agenda, &table->appointment, NEVER_MS);
    unpark(table);
    request_queue_clear(table);
    shut(table);
    free(table);
}

bool table_reached(struct table *table, int64_t at_ms)
{
    if (at_ms > table->runtime->heard_through_ms) {
        table->wake_ms = min_ms(table->wake_ms, at_ms);
        return false;
    }
    return true;
}

bool table_may_enforce(struct table *table, int64_t deadline_ms)
{
    if (!table_reached(table, deadline_ms + 1)) {
        return false;
    }
    if (watch_vouched_ms(table->runtime) <= deadline_ms) {
        lease_hurry(table->runtime, deadline_ms);
        park(table);
        return false;
    }
    return table_knows_senders(table, deadline_ms);
}

bool table_knows_senders(struct table *table, int64_t at_ms)
{
    bool known = table->runtime->unidentified_ms > at_ms;
    if (!known) {
        park(table);
    }
    return known;
}

bool table_may_act(struct table *table)
{
    bool held = lease_is_held(table->runtime);
    if (!held) {
        park(table);
    }
    return held;
}

static void send_write(struct table *table)
{
    struct runtime *runtime = table->runtime;
    table->pending_is_ours = false;
    lane_add(table->pending->write.kind == WRITE_EVENT ? &runtime->moves : &runtime->money,
             table->pending);
}

void table_write(struct table *table, const struct write *write)
{
    assert(table->open && table->pending == NULL);
    table->pending = memory_copy(&(struct pending){.write = *write}, sizeof *table->pending);
    table->pending->write.match_id = table->id;
    table->pending->write.epoch = table->epoch;
    send_write(table);
}

/* The hold outlasts the write under way, so that it covers a match that this write starts. */
static bool is_trouble_over(struct table *table)
{
    const struct runtime *runtime = table->runtime;
    return table->pending == NULL && !runtime->watch.active &&
           runtime->handover.stage == HANDOVER_NONE && !disconnect_awaits_crowd(table);
}

static void tend_hold(struct table *table)
{
    struct match *match = &table->match;
    handover_hold(table);
    int64_t ordered_ms = orders_for(table).paused_ms;
    if (!match->pause.active) {
        if (ordered_ms != NEVER_MS) {
            pause_begin(match, CAUSE_OPERATOR, ordered_ms, runtime_now_ms(table->runtime));
        }
        return;
    }
    if (!is_trouble_over(table) ||
        (ordered_ms != NEVER_MS && match->pause.cause == CAUSE_OPERATOR)) {
        return;
    }
    int64_t now_ms = runtime_now_ms(table->runtime);
    pause_end(match, now_ms);
    if (ordered_ms != NEVER_MS) {
        pause_begin(match, CAUSE_OPERATOR, now_ms, now_ms);
        return;
    }
    places_start_afresh(table);
    if (match->roster.status == STATUS_READYING) {
        pregame_begin_check(table, true);
    }
}

static void advance_open(struct table *table)
{
    tend_hold(table);
    request_queue_serve(table);
    if (status_is_over(table->match.roster.status)) {
        places_release(table);
        return;
    }
    places_tend(table);

    if (table->pending_is_ours && table_reached(table, table->retry_ms)) {
        send_write(table);
    } else if (table->pending == NULL && request_queue_is_clear_to_decide(table)) {
        (match_has_started(&table->match) ? play_advance : pregame_advance)(table);
    }
}

void table_advance(struct table *table)
{
    unpark(table);
    table->wake_ms = NEVER_MS;
    table->wants_any_sound = false;
    (table->open ? advance_open : owner_lookup_advance)(table);

    bool needed = (table->open && !status_is_over(table->match.roster.status)) ||
                  !TAILQ_EMPTY(&table->inbox) || table->load_queued || table->load_sent;
    if (needed) {
        timer_heap_set(&table->runtime->agenda, &table->appointment, table->wake_ms);
    } else {
        table_free(table);
    }
}

static void evict(struct table *table)
{
    places_evict(table);
    shut(table);
    table->seen_owner = 0;
    loader_request(table);
}

static void retry_later(struct table *table, int64_t delay_ms)
{
    table->pending_is_ours = true;
    table->retry_ms = runtime_now_ms(table->runtime) + delay_ms;
}

static void apply_write(struct table *table, const struct write *write)
{
    table->unconfirmed = false;
    if (write->kind == WRITE_UNSEAT) {
        pregame_unseated(table, write);
        return;
    }
    if (write->kind == WRITE_START) {
        places_start_match(table, &write->roster);
    }
    play_committed(table, write);
}

void table_written(struct table *table)
{
    struct pending *pending = table->pending;
    table->pending_is_ours = true;
    switch (pending->write.verdict) {
    case VERDICT_COMMITTED:
        apply_write(table, &pending->write);
        let_go_of_write(table);
        break;
    case VERDICT_FENCED:
        evict(table);
        break;
    case VERDICT_STALE:
        let_go_of_write(table);
        table->owed_record = true;
        loader_request(table);
        break;
    case VERDICT_BUSY:
        retry_later(table, BUSY_RETRY_MS);
        /* Decide a start anew when we can: a player may have gone by the time the lock does. */
        if (pending->write.kind == WRITE_START && !pending->unsure) {
            let_go_of_write(table);
        }
        break;
    case VERDICT_REJECTED:
        runtime_report(table->runtime,
                       (struct report){.kind = REPORT_REJECTED, .value = table->id});
        retry_later(table, REJECTED_RETRY_MS);
        break;
    }
    table_advance(table);
}

void table_loaded(struct table *table, const struct match_record *record)
{
    request_queue_note_loaded(table);
    if (!table->open) {
        owner_lookup_loaded(table, record);
    } else if (status_is_lobby(table->match.roster.status)) {
        if (record->found && !record->damaged && record->epoch == table->epoch) {
            pregame_loaded(table, record);
        } else {
            evict(table);
        }
    }
    table_advance(table);
}

void table_hint(struct runtime *runtime, int64_t id, int32_t version)
{
    struct table *table = table_get(runtime, id);
    const struct roster *roster = &table->match.roster;
    table->load_is_urgent = true;
    if (!table->open || (status_is_lobby(roster->status) && version > roster->version)) {
        loader_request(table);
    }
}

void table_advance_all(struct runtime *runtime)
{
    struct table *table = NULL;
    struct table *next = NULL;
    HASH_ITER (hh, runtime->tables, table, next) {
        table_advance(table);
    }
}

void table_unpark_all(struct runtime *runtime)
{
    /* Those that park again go to the front, behind the walk. */
    struct table *next = NULL;
    for (struct table *table = LIST_FIRST(&runtime->parked); table != NULL; table = next) {
        next = LIST_NEXT(table, parking);
        table_advance(table);
    }
}

void table_hold_all(struct runtime *runtime, enum cause cause, int64_t since_ms)
{
    int64_t now_ms = runtime_now_ms(runtime);
    for (struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            /* One that awaits a verdict in a handover is not held yet, but its clock has stopped.
             */
            pause_begin(&table->match, cause, min_ms(since_ms, runtime->handover.stopped_ms),
                        now_ms);
        }
    }
    table_advance_all(runtime);
}

void table_evict_all(struct runtime *runtime)
{
    for (struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        if (table->open) {
            evict(table);
        }
    }
    table_advance_all(runtime);
}
