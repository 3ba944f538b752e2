#include "lobby/host/host.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/hold.h"
#include "lobby/host/answer.h"
#include "lobby/host/gather.h"
#include "lobby/host/inbox.h"
#include "lobby/host/places.h"
#include "lobby/host/state.h"
#include "lobby/host/witness.h"

static_assert(offsetof(struct table, appointment) == 0, "the agenda's entries are cast back");

struct host *host_new(const struct host_options *options)
{
    struct host *host = memory_zeroed(1, sizeof *host);
    host->options = *options;
    host->heard_through_ms = host_now_ms(host);
    host->unidentified_ms = NEVER_MS;
    host->handover.began_ms = NEVER_MS;
    host->handover.stopped_ms = NEVER_MS;
    LIST_INIT(&host->parked);
    lane_init(&host->moves, host, false);
    lane_init(&host->money, host, true);
    loader_init(&host->loader);
    lease_init(host);
    watch_init(host);
    return host;
}

void host_free(struct host *host)
{
    struct table *table = NULL;
    struct table *next = NULL;
    HASH_ITER (hh, host->tables, table, next) {
        table_free(table);
    }
    lane_free(&host->moves);
    lane_free(&host->money);
    orders_free(&host->orders);
    agenda_free(&host->agenda);
    free(host);
}

static int64_t next_table_wake_ms(const struct host *host)
{
    const struct appointment *first = agenda_first(&host->agenda);
    return first != NULL ? first->at_ms : NEVER_MS;
}

void host_step(struct host *host, int64_t heard_through_ms)
{
    assert(heard_through_ms <= host_now_ms(host));
    host->heard_through_ms = max_ms(host->heard_through_ms, heard_through_ms);

    /* Incidents first: they stop the clocks that the tables are about to read. */
    watch_step(host);
    while (next_table_wake_ms(host) <= host->heard_through_ms) {
        histogram_add(&host->tally.timer_late_ms, host_now_ms(host) - next_table_wake_ms(host));
        table_advance((struct table *)agenda_first(&host->agenda));
    }
    handover_step(host);

    /* Sends last, so that all that this turn decided goes in one batch. */
    lane_step(&host->moves);
    lane_step(&host->money);
    loader_step(host);
    lease_step(host);
}

int64_t host_next_wake_ms(const struct host *host)
{
    int64_t wake_ms = min_ms(next_table_wake_ms(host), watch_next_wake_ms(host));
    wake_ms = min_ms(wake_ms, lane_next_wake_ms(&host->moves));
    wake_ms = min_ms(wake_ms, lane_next_wake_ms(&host->money));
    wake_ms = min_ms(wake_ms, loader_next_wake_ms(host));
    return min_ms(wake_ms, lease_next_wake_ms(host));
}

int64_t host_next_batch_ms(const struct host *host)
{
    return host->moves.busy_until_ms;
}

void host_request(struct host *host, const struct request *request)
{
    assert(request->viewer != 0);
    struct table *table = table_get(host, request->match_id);
    bool is_new = !request->has_seat && !table->open && !table->load_queued && !table->load_sent &&
                  TAILQ_EMPTY(&table->inbox);
    if (!is_new || host_table_count(host) - host->open_tables <= HOST_LOOKUPS_MAX) {
        table->load_is_urgent |= request->has_seat;
        inbox_add(table, request);
    } else {
        answer_refuse(table, request, REFUSAL_BACKLOG);
    }
    table_advance(table);
}

void host_unwatch(struct host *host, int64_t match_id, uint64_t viewer)
{
    struct table *table = table_find(host, match_id);
    if (table != NULL) {
        inbox_unwatch(table, viewer);
    }
}

bool host_replays(const struct match *match, int64_t after)
{
    return match_has_started(match) && after != AFTER_NOTHING && after <= match->seq &&
           match->seq - after <= REPLAY_EVENTS_MAX;
}

/* NULL unless `viewer` holds a seat in the match. */
static struct table *find_seat(const struct host *host, int64_t match_id, uint64_t viewer,
                               int *seat)
{
    struct table *table = table_find(host, match_id);
    *seat = table != NULL ? places_seat_of(table, viewer) : SEAT_NONE;
    return *seat != SEAT_NONE ? table : NULL;
}

void host_heard(struct host *host, int64_t match_id, uint64_t viewer)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(host, match_id, viewer, &seat);
    if (table == NULL) {
        return;
    }
    bool news = table->match.presence[seat].deadline_ms != NEVER_MS || table->wants_any_sound;
    if (!table->match.presence[seat].connected) {
        witness_seat(table, seat, (struct note){.kind = NOTE_HEARD});
    }
    places_heard(table, seat);
    if (news) {
        table_advance(table);
    }
}

void host_pong(struct host *host, int64_t match_id, uint64_t viewer, int64_t n)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(host, match_id, viewer, &seat);
    if (table == NULL) {
        return;
    }
    int64_t now_ms = host_now_ms(host);
    int64_t rtt_ms = link_ponged(&table->places[seat].link, n, now_ms);
    if (rtt_ms >= 0) {
        histogram_add(&host->tally.round_trip_ms, rtt_ms);
        if (link_turned_slow(&table->places[seat].link,
                             table->match.roster.terms.timing.rtt_max_ms)) {
            witness_seat(table, seat, (struct note){.kind = NOTE_SLOW});
        }
    }
    if (table->match.roster.status == STATUS_READYING) {
        gather_measure(table, seat, now_ms);
        gather_show_connection(table, seat);
        table_advance(table);
    }
}

void host_closed(struct host *host, int64_t match_id, uint64_t viewer, int close_code)
{
    int seat = SEAT_NONE;
    struct table *table = find_seat(host, match_id, viewer, &seat);
    if (table != NULL) {
        places_closed(table, seat);
        witness_seat(
            table, seat,
            (struct note){.kind = NOTE_DETACHED, .code = "closed", .close_code = close_code});
        table_advance(table);
    }
}

void host_hint(struct host *host, int64_t match_id, int32_t version, int64_t owner)
{
    if (owner == host->lease.node) {
        table_hint(host, match_id, version);
    }
}

void host_resurvey(struct host *host)
{
    host->loader.next_survey_ms = LONG_AGO_MS;
}

struct receipt_time host_receipt_time(const struct host *host)
{
    return (struct receipt_time){host->heard_through_ms, watch_receipt_ms(host)};
}

void host_await_tokens(struct host *host, int64_t oldest_ms)
{
    bool frees = oldest_ms > host->unidentified_ms;
    host->unidentified_ms = oldest_ms;
    if (frees) {
        table_unpark_all(host);
    }
}

void host_token_checked(struct host *host, int64_t match_id, int64_t came_ms)
{
    struct table *table = table_find(host, match_id);
    int64_t now_ms = host_now_ms(host);
    if (now_ms - came_ms < host->options.database_silence_ms || table == NULL || !table->open) {
        return;
    }
    const struct hold *hold = &table->match.hold;
    bool made_up_for = hold->active || (hold->declared_ms != 0 && hold->declared_ms >= came_ms);
    if (!made_up_for && came_ms <= referee_next_expiry(&table->match).deadline_ms) {
        hold_begin(&table->match, CAUSE_DATABASE, came_ms, now_ms);
        table_advance(table);
    }
}

bool host_is_dismissed(const struct host *host)
{
    return orders_include(&host->orders, DIRECTIVE_DRAIN);
}

void host_drain(struct host *host)
{
    handover_begin(host);
}

bool host_is_drained(const struct host *host)
{
    return host->handover.stage == HANDOVER_DONE;
}

bool host_is_ready(const struct host *host)
{
    return lease_is_held(host) && !host->watch.database_away &&
           host->handover.stage == HANDOVER_NONE;
}

bool host_database_is_away(const struct host *host)
{
    return host->watch.database_away;
}

int64_t host_node(const struct host *host)
{
    return host->lease.node;
}

const struct match *host_find(const struct host *host, int64_t match_id)
{
    const struct table *table = table_find(host, match_id);
    bool ours = table != NULL && table->open && !table->unconfirmed && lease_is_held(host);
    return ours && status_is_in_play(table->match.roster.status) ? &table->match : NULL;
}

size_t host_table_count(const struct host *host)
{
    return HASH_COUNT(host->tables);
}

size_t host_seat_count(const struct host *host)
{
    return host->seats;
}
