#include "lobby/runtime/runtime.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/pause.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/request_handlers.h"
#include "lobby/runtime/request_queue.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"
#include "lobby/runtime/timeline_record.h"

static_assert(offsetof(struct table, appointment) == 0, "the agenda's entries are cast back");

struct runtime *runtime_new(const struct runtime_options *options)
{
    struct runtime *runtime = memory_zeroed(1, sizeof *runtime);
    runtime->options = *options;
    runtime->heard_through_ms = runtime_now_ms(runtime);
    runtime->unidentified_ms = NEVER_MS;
    runtime->handover.began_ms = NEVER_MS;
    runtime->handover.stopped_ms = NEVER_MS;
    LIST_INIT(&runtime->parked);
    lane_init(&runtime->moves, runtime, false);
    lane_init(&runtime->money, runtime, true);
    loader_init(&runtime->loader);
    lease_init(runtime);
    watch_init(runtime);
    return runtime;
}

void runtime_free(struct runtime *runtime)
{
    struct table *table = NULL;
    struct table *next = NULL;
    HASH_ITER (hh, runtime->tables, table, next) {
        table_free(table);
    }
    lane_free(&runtime->moves);
    lane_free(&runtime->money);
    orders_free(&runtime->orders);
    timer_heap_free(&runtime->agenda);
    free(runtime);
}

static int64_t next_table_wake_ms(const struct runtime *runtime)
{
    const struct appointment *first = timer_heap_first(&runtime->agenda);
    return first != NULL ? first->at_ms : NEVER_MS;
}

void runtime_step(struct runtime *runtime, int64_t heard_through_ms)
{
    assert(heard_through_ms <= runtime_now_ms(runtime));
    runtime->heard_through_ms = max_ms(runtime->heard_through_ms, heard_through_ms);

    /* Incidents first: they stop the clocks that the tables are about to read. */
    watch_step(runtime);
    while (next_table_wake_ms(runtime) <= runtime->heard_through_ms) {
        histogram_add(&runtime->stats.timer_late_ms,
                      runtime_now_ms(runtime) - next_table_wake_ms(runtime));
        table_advance((struct table *)timer_heap_first(&runtime->agenda));
    }
    handover_step(runtime);

    /* Sends last, so that all that this turn decided goes in one batch. */
    lane_step(&runtime->moves);
    lane_step(&runtime->money);
    loader_step(runtime);
    lease_step(runtime);
}

int64_t runtime_next_wake_ms(const struct runtime *runtime)
{
    int64_t wake_ms = min_ms(next_table_wake_ms(runtime), watch_next_wake_ms(runtime));
    wake_ms = min_ms(wake_ms, lane_next_wake_ms(&runtime->moves));
    wake_ms = min_ms(wake_ms, lane_next_wake_ms(&runtime->money));
    wake_ms = min_ms(wake_ms, loader_next_wake_ms(runtime));
    return min_ms(wake_ms, lease_next_wake_ms(runtime));
}

int64_t runtime_next_batch_ms(const struct runtime *runtime)
{
    return runtime->moves.busy_until_ms;
}

void runtime_request(struct runtime *runtime, const struct match_request *request)
{
    assert(request->socket_id != 0);
    struct table *table = table_get(runtime, request->match_id);
    bool is_new = !request->has_seat && !table->open && !table->load_queued && !table->load_sent &&
                  TAILQ_EMPTY(&table->inbox);
    if (!is_new || runtime_match_count(runtime) - runtime->open_tables <= RUNTIME_LOOKUPS_MAX) {
        table->load_is_urgent |= request->has_seat;
        request_queue_add(table, request);
    } else {
        answer_refuse(table, request, REFUSAL_BACKLOG);
    }
    table_advance(table);
}

void runtime_unwatch(struct runtime *runtime, int64_t match_id, uint64_t socket_id)
{
    struct table *table = table_find(runtime, match_id);
    if (table != NULL) {
        request_queue_unwatch(table, socket_id);
    }
}

bool runtime_replays(const struct match *match, int64_t after)
{
    return match_has_started(match) && after != AFTER_NOTHING && after <= match->seq &&
           match->seq - after <= REPLAY_EVENTS_MAX;
}

/* NULL unless `socket` holds a seat in the match. */
static struct table *find_seat(const struct runtime *runtime, int64_t match_id, uint64_t socket_id,
                               int *seat)
{
    struct table *table = table_find(runtime, match_id);
    *seat = table != NULL ? places_seat_of(table, socket_id) : SEAT_NONE;
    return *seat != SEAT_NONE ? table : NULL;
}

void runtime_heard(struct runtime *runtime, int64_t match_id, uint64_t socket_id)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(runtime, match_id, socket_id, &seat);
    if (table == NULL) {
        return;
    }
    bool news = table->match.presence[seat].deadline_ms != NEVER_MS || table->wants_any_sound;
    if (!table->match.presence[seat].connected) {
        timeline_record_seat(table, seat, (struct note){.kind = NOTE_HEARD});
    }
    places_heard(table, seat);
    if (news) {
        table_advance(table);
    }
}

void runtime_pong(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int64_t n)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(runtime, match_id, socket_id, &seat);
    if (table == NULL) {
        return;
    }
    int64_t now_ms = runtime_now_ms(runtime);
    int64_t rtt_ms = heartbeat_ponged(&table->places[seat].link, n, now_ms);
    if (rtt_ms >= 0) {
        histogram_add(&runtime->stats.round_trip_ms, rtt_ms);
        if (heartbeat_turned_slow(&table->places[seat].link,
                                  table->match.roster.terms.timing.rtt_max_ms)) {
            timeline_record_seat(table, seat, (struct note){.kind = NOTE_SLOW});
        }
    }
    if (table->match.roster.status == STATUS_READYING) {
        pregame_measure(table, seat, now_ms);
        pregame_show_connection(table, seat);
        table_advance(table);
    }
}

void runtime_closed(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int close_code)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(runtime, match_id, socket_id, &seat);
    if (table != NULL) {
        places_closed(table, seat);
        timeline_record_seat(
            table, seat,
            (struct note){.kind = NOTE_DETACHED, .code = "closed", .close_code = close_code});
        table_advance(table);
    }
}

void runtime_lobby_changed(struct runtime *runtime, int64_t match_id, int32_t version,
                           int64_t owner)
{
    if (owner == runtime->lease.node) {
        table_hint(runtime, match_id, version);
    }
}

void runtime_resync(struct runtime *runtime)
{
    runtime->loader.next_survey_ms = LONG_AGO_MS;
}

struct receipt_time runtime_receipt_time(const struct runtime *runtime)
{
    return (struct receipt_time){runtime->heard_through_ms, watch_receipt_ms(runtime)};
}

void runtime_await_tokens(struct runtime *runtime, int64_t oldest_ms)
{
    bool frees = oldest_ms > runtime->unidentified_ms;
    runtime->unidentified_ms = oldest_ms;
    if (frees) {
        table_unpark_all(runtime);
    }
}

void runtime_token_checked(struct runtime *runtime, int64_t match_id, int64_t came_ms)
{
    struct table *table = table_find(runtime, match_id);
    int64_t now_ms = runtime_now_ms(runtime);
    if (now_ms - came_ms < runtime->options.database_silence_ms || table == NULL || !table->open) {
        return;
    }
    const struct pause *pause = &table->match.pause;
    bool made_up_for = pause->active || (pause->declared_ms != 0 && pause->declared_ms >= came_ms);
    if (!made_up_for && came_ms <= referee_next_expiry(&table->match).deadline_ms) {
        pause_begin(&table->match, CAUSE_DATABASE, came_ms, now_ms);
        table_advance(table);
    }
}

bool runtime_drain_is_requested(const struct runtime *runtime)
{
    return orders_include(&runtime->orders, INTERVENTION_DRAIN);
}

void runtime_drain(struct runtime *runtime)
{
    handover_begin(runtime);
}

bool runtime_is_drained(const struct runtime *runtime)
{
    return runtime->handover.stage == HANDOVER_DONE;
}

bool runtime_is_ready(const struct runtime *runtime)
{
    return lease_is_held(runtime) && !runtime->watch.database_away &&
           runtime->handover.stage == HANDOVER_NONE;
}

bool runtime_database_is_away(const struct runtime *runtime)
{
    return runtime->watch.database_away;
}

int64_t runtime_node(const struct runtime *runtime)
{
    return runtime->lease.node;
}

const struct match *runtime_find(const struct runtime *runtime, int64_t match_id)
{
    const struct table *table = table_find(runtime, match_id);
    bool ours = table != NULL && table->open && !table->unconfirmed && lease_is_held(runtime);
    return ours && status_is_in_play(table->match.roster.status) ? &table->match : NULL;
}

size_t runtime_match_count(const struct runtime *runtime)
{
    return HASH_COUNT(runtime->tables);
}

size_t runtime_seat_count(const struct runtime *runtime)
{
    return runtime->seats;
}
