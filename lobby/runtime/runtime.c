/* Drives the runtime's parts. Each takes what it needs, and reports by its return value or by a
 * callback. The path of a move:
 *
 *   down  runtime_request -> requests_add, registry_advance -> match_step_advance -> requests_serve
 *         -> referee_move -> play_commit; runtime_step -> commit_queue_step -> the store
 *   up    the store -> the commit queue -> match_step_written -> play_committed -> match_apply
 *         -> the transport
 */
#include "lobby/runtime/runtime.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/pause.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/joint_disconnects.h"
#include "lobby/runtime/match_registry.h"
#include "lobby/runtime/match_step.h"
#include "lobby/runtime/request_handlers.h"
#include "lobby/runtime/seat_connections.h"

enum {
    MASS_DISCONNECT_MIN_MS = 500
};

struct runtime {
    struct runtime_options options;
    struct runtime_stats stats;
    struct match_registry matches;
    struct lease lease;
    bool adopting;
    struct incident_detector incidents;
    struct mass_disconnect_scan scan;
    struct intervention_set interventions;
    struct handover handover;
};

/* Ownership */

static void adopt(struct runtime *runtime, struct overdue_node overdue);

static void on_adopted(void *context, bool ok, const struct owned_match *owned, size_t count)
{
    struct runtime *runtime = context;
    runtime->adopting = false;
    if (!ok) {
        runtime_resync(runtime); /* they may be ours all the same */
        return;
    }
    for (size_t i = 0; i < count; i++) {
        registry_load_if_behind(&runtime->matches, owned[i].match_id, owned[i].version);
    }
    if (count > 0) {
        options_report(&runtime->options,
                       (struct report){.kind = REPORT_ADOPTED, .value = (int64_t)count});
    }
    if (count == STORE_ADOPT_MAX) {
        adopt(runtime, (struct overdue_node){0});
    }
}

static void adopt(struct runtime *runtime, struct overdue_node overdue)
{
    /* Renewals can succeed while moves do not, and then a match is better off elsewhere. */
    if (!runtime->adopting && runtime->handover.stage == HANDOVER_NONE &&
        !runtime->incidents.database_away) {
        struct store *store = runtime->options.store;
        runtime->adopting = true;
        store->adopt(store, runtime->lease.node, overdue, on_adopted, runtime);
    }
}

static void on_lease_reply(void *context, const struct lease_reply *reply)
{
    struct runtime *runtime = context;
    if (!reply->held) {
        /* A neighbour took us for dead. That is final: give everything up, and start again. */
        int64_t count = (int64_t)runtime_match_count(runtime);
        options_report(&runtime->options, (struct report){.kind = REPORT_RETIRED, .value = count});
        lease_restart(&runtime->lease);
        registry_evict_all(&runtime->matches);
        return;
    }
    if (intervention_set_replace(&runtime->interventions, reply, runtime->lease.sent_ms,
                                 &runtime->options, &runtime->stats)) {
        registry_advance_all(&runtime->matches);
    }
    if (reply->overdue.node != 0 && lease_may_retire_others(&runtime->lease)) {
        adopt(runtime, reply->overdue);
    } else if (reply->orphans) {
        adopt(runtime, (struct overdue_node){0});
    }
}

/* The step */

static void pause_all(struct runtime *runtime)
{
    int64_t now_ms = options_now_ms(&runtime->options);
    /* A match that awaits a forfeit in a handover is not paused yet, but its clock has stopped. */
    int64_t since_ms = min_ms(runtime->incidents.since_ms, runtime->handover.stopped_ms);
    FOR_EACH_OPEN (slot, &runtime->matches) {
        pause_begin(&slot->live.match, runtime->incidents.cause, since_ms, now_ms);
    }
    registry_advance_all(&runtime->matches);
}

static void check_database(struct runtime *runtime, int64_t now_ms)
{
    bool was_away = runtime->incidents.database_away;
    if (incident_check_database(&runtime->incidents, runtime->matches.view.heard_through_ms,
                                now_ms)) {
        pause_all(runtime);
    }
    if (runtime->incidents.database_away && !was_away) {
        FOR_EACH_OPEN (slot, &runtime->matches) {
            if (slot->live.match.roster.status == STATUS_PLAYING) {
                connections_send_all(&slot->live, (struct outgoing){.kind = OUTGOING_PAUSED});
            }
        }
    }
}

static void check_mass_disconnect(struct runtime *runtime, int64_t now_ms)
{
    if (runtime->incidents.active ||
        !mass_disconnect_begin(&runtime->scan, &runtime->matches.view, now_ms)) {
        return;
    }
    FOR_EACH_OPEN (slot, &runtime->matches) {
        mass_disconnect_count(&runtime->scan, &slot->live);
    }
    int64_t since_ms =
        mass_disconnect_end(&runtime->scan, &runtime->matches.view.mass_disconnect_possible);
    if (since_ms == NEVER_MS) {
        return;
    }
    /* It lasts long enough to cover those who are still to drop, even if the first went silent long
     * ago and the rest are closing now. */
    int64_t until_ms =
        max_ms(since_ms + MASS_DISCONNECT_WINDOW_MS, now_ms + MASS_DISCONNECT_MIN_MS);
    if (incident_declare(&runtime->incidents, CAUSE_MASS_DISCONNECT, since_ms, until_ms)) {
        pause_all(runtime);
    }
}

static void check_for_incidents(struct runtime *runtime)
{
    struct incident_detector *incidents = &runtime->incidents;
    int64_t now_ms = options_now_ms(&runtime->options);
    if (incident_check_loop(incidents, now_ms)) {
        pause_all(runtime);
    }
    incident_mark_step(incidents, now_ms);
    if (runtime->lease.stopped) {
        return;
    }
    check_database(runtime, now_ms);
    check_mass_disconnect(runtime, now_ms);

    /* Only now that any incident has been declared may more time count as healthy. */
    int64_t before_ms = incidents->healthy_until_ms;
    if (incident_check_recovery(incidents, now_ms)) {
        mass_disconnect_reset(&runtime->scan, now_ms);
        registry_advance_all(&runtime->matches);
    }
    if (incidents->healthy_until_ms != before_ms) {
        registry_advance_parked(&runtime->matches);
    }
}

static bool all_paused(const struct runtime *runtime)
{
    FOR_EACH_OPEN (slot, &runtime->matches) {
        const struct match *match = &slot->live.match;
        bool owes_forfeit = match->roster.status == STATUS_PAUSED && !match->pause.active;
        if (slot->live.pending != NULL || match->roster.status == STATUS_PLAYING || owes_forfeit) {
            return false;
        }
    }
    return true;
}

static void hand_over(struct runtime *runtime)
{
    if (runtime->handover.stage == HANDOVER_PAUSING &&
        handover_finish_pausing(&runtime->handover, all_paused(runtime))) {
        lease_stop(&runtime->lease);
        registry_evict_all(&runtime->matches);
    }
    handover_step(&runtime->handover, runtime->lease.node, runtime->matches.slots == NULL);
}

void runtime_step(struct runtime *runtime, int64_t heard_through_ms)
{
    assert(heard_through_ms <= options_now_ms(&runtime->options));
    runtime->matches.view.heard_through_ms =
        max_ms(runtime->matches.view.heard_through_ms, heard_through_ms);

    /* Incidents first: they stop the clocks that the matches are about to read. */
    check_for_incidents(runtime);
    registry_advance_due(&runtime->matches);
    hand_over(runtime);

    /* Sends last, so that all that this turn decided goes in one batch. */
    commit_queue_step(&runtime->matches.moves);
    commit_queue_step(&runtime->matches.money);
    /* Reads that a troubled database cannot finish would only pile up in it. */
    if (!runtime->incidents.database_away) {
        match_loader_step(&runtime->matches.loader, runtime->lease.node);
    }
    lease_step(&runtime->lease);
}

int64_t runtime_next_wake_ms(const struct runtime *runtime)
{
    int64_t wake_ms = min_ms(registry_next_timer_ms(&runtime->matches),
                             incident_next_wake_ms(&runtime->incidents));
    wake_ms = min_ms(wake_ms, commit_queue_next_wake_ms(&runtime->matches.moves));
    wake_ms = min_ms(wake_ms, commit_queue_next_wake_ms(&runtime->matches.money));
    if (!runtime->incidents.database_away) {
        wake_ms = min_ms(wake_ms, match_loader_next_wake_ms(&runtime->matches.loader));
    }
    return min_ms(wake_ms, lease_next_wake_ms(&runtime->lease));
}

int64_t runtime_next_batch_ms(const struct runtime *runtime)
{
    return runtime->matches.moves.busy_until_ms;
}

/* Input */

void runtime_request(struct runtime *runtime, const struct match_request *request)
{
    assert(request->socket_id != 0);
    struct match_slot *slot = registry_find_or_add(&runtime->matches, request->match_id);
    struct live_match *live = &slot->live;
    bool is_new = !request->has_seat && !live->open && !slot->load.queued && !live->load_sent &&
                  TAILQ_EMPTY(&live->requests);
    if (!is_new ||
        runtime_match_count(runtime) - runtime->matches.open_count <= RUNTIME_LOOKUPS_MAX) {
        slot->load.urgent |= request->has_seat;
        requests_add(live, request);
    } else {
        requests_refuse(live, request, REFUSAL_BACKLOG);
    }
    registry_advance(&runtime->matches, slot);
}

void runtime_unwatch(struct runtime *runtime, int64_t match_id, uint64_t socket_id)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL) {
        request_queue_unwatch(&slot->live.requests, socket_id);
    }
}

void runtime_heard(struct runtime *runtime, int64_t match_id, uint64_t socket_id)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL && match_step_heard(&slot->live, socket_id)) {
        registry_advance(&runtime->matches, slot);
    }
}

void runtime_pong(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int64_t n)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL && match_step_pong(&slot->live, socket_id, n)) {
        registry_advance(&runtime->matches, slot);
    }
}

void runtime_closed(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int close_code)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL && match_step_closed(&slot->live, socket_id, close_code)) {
        registry_advance(&runtime->matches, slot);
    }
}

void runtime_ai_reply(struct runtime *runtime, int64_t match_id, uint32_t seq, struct move move)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL && match_step_ai_reply(&slot->live, seq, move)) {
        registry_advance(&runtime->matches, slot);
    }
}

void runtime_token_checked(struct runtime *runtime, int64_t match_id, int64_t came_ms,
                           int64_t unanswered_ms)
{
    struct match_slot *slot = registry_find(&runtime->matches, match_id);
    if (slot != NULL && match_step_token_checked(&slot->live, came_ms, unanswered_ms)) {
        registry_advance(&runtime->matches, slot);
    }
}

void runtime_await_tokens(struct runtime *runtime, int64_t oldest_ms)
{
    bool moved_on = oldest_ms > runtime->matches.view.oldest_token_ms;
    runtime->matches.view.oldest_token_ms = oldest_ms;
    if (moved_on) {
        registry_advance_parked(&runtime->matches);
    }
}

void runtime_lobby_changed(struct runtime *runtime, int64_t match_id, int32_t version,
                           int64_t owner)
{
    if (owner == runtime->lease.node) {
        registry_load_if_behind(&runtime->matches, match_id, version);
    }
}

void runtime_resync(struct runtime *runtime)
{
    match_loader_list_soon(&runtime->matches.loader);
}

void runtime_drain(struct runtime *runtime)
{
    if (runtime->handover.stage != HANDOVER_NONE) {
        return;
    }
    int64_t now_ms = options_now_ms(&runtime->options);
    handover_begin(&runtime->handover, incident_suspected_outage_ms(&runtime->incidents, now_ms));
    FOR_EACH_OPEN (slot, &runtime->matches) {
        connections_ping_all(&slot->live); /* so that a mass disconnect shows in time */
    }
    registry_advance_all(&runtime->matches);
}

/* Life cycle and state */

struct runtime *runtime_new(const struct runtime_options *options)
{
    struct runtime *runtime = memory_zeroed(1, sizeof *runtime);
    runtime->options = *options;
    struct node_view view = {
        .options = &runtime->options,
        .lease = &runtime->lease,
        .incidents = &runtime->incidents,
        .handover = &runtime->handover,
        .interventions = &runtime->interventions,
        .stats = &runtime->stats,
        .heard_through_ms = options_now_ms(options),
        .oldest_token_ms = NEVER_MS,
    };
    registry_init(&runtime->matches, view, &runtime->lease);
    lease_init(&runtime->lease, &runtime->options, on_lease_reply, runtime);
    incident_detector_init(&runtime->incidents, &runtime->options, &runtime->stats, &runtime->lease,
                           &runtime->matches.moves);
    mass_disconnect_reset(&runtime->scan, runtime->incidents.stepped_ms);
    handover_init(&runtime->handover, &runtime->options);
    return runtime;
}

void runtime_free(struct runtime *runtime)
{
    registry_free(&runtime->matches);
    intervention_set_free(&runtime->interventions);
    free(runtime);
}

struct receipt_time runtime_receipt_time(const struct runtime *runtime)
{
    return node_view_receipt_time(&runtime->matches.view);
}

bool runtime_drain_is_requested(const struct runtime *runtime)
{
    return intervention_set_has(&runtime->interventions, INTERVENTION_DRAIN);
}

bool runtime_is_drained(const struct runtime *runtime)
{
    return runtime->handover.stage == HANDOVER_DONE;
}

bool runtime_is_ready(const struct runtime *runtime)
{
    return lease_is_held(&runtime->lease) && !runtime->incidents.database_away &&
           runtime->handover.stage == HANDOVER_NONE;
}

bool runtime_database_is_away(const struct runtime *runtime)
{
    return runtime->incidents.database_away;
}

int64_t runtime_node(const struct runtime *runtime)
{
    return runtime->lease.node;
}

const struct match *runtime_find(const struct runtime *runtime, int64_t match_id)
{
    const struct match_slot *slot = registry_find(&runtime->matches, match_id);
    bool ours = slot != NULL && slot->live.open && !slot->live.unconfirmed &&
                lease_is_held(&runtime->lease);
    return ours && status_is_in_play(slot->live.match.roster.status) ? &slot->live.match : NULL;
}

size_t runtime_match_count(const struct runtime *runtime)
{
    return HASH_COUNT(runtime->matches.slots);
}

size_t runtime_seat_count(const struct runtime *runtime)
{
    return runtime->matches.view.seats;
}

const struct runtime_stats *runtime_stats(const struct runtime *runtime)
{
    return &runtime->stats;
}

void runtime_visit_absences(const struct runtime *runtime,
                            void (*visit)(void *context, int64_t match_id, int seat,
                                          int64_t deadline_ms),
                            void *context)
{
    FOR_EACH_OPEN (slot, &runtime->matches) {
        const struct match *match = &slot->live.match;
        bool counts =
            (match->roster.status == STATUS_PLAYING || match->roster.status == STATUS_PAUSED) &&
            !match->pause.active;
        int seat = counts ? presence_first_due(match) : SEAT_NONE;
        if (seat != SEAT_NONE) {
            visit(context, slot->live.id, seat, match->presence[seat].deadline_ms);
        }
    }
}

struct runtime_gauges runtime_gauges(const struct runtime *runtime)
{
    int64_t now_ms = options_now_ms(&runtime->options);
    struct runtime_gauges gauges = {
        .in_incident = runtime->incidents.active ||
                       intervention_set_has(&runtime->interventions, INTERVENTION_INCIDENT),
    };
    FOR_EACH_OPEN (slot, &runtime->matches) {
        const struct pending_write *pending = slot->live.pending;
        gauges.by_status[slot->live.match.roster.status]++;
        if (pending != NULL && pending->write.kind == WRITE_END) {
            gauges.oldest_unsettled_ms =
                max_ms(gauges.oldest_unsettled_ms, now_ms - pending->write.caused_ms);
        }
    }
    return gauges;
}
