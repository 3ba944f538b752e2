#include "lobby/runtime/match_step.h"

#include <string.h>

#include "engine/base/instant.h"
#include "lobby/match/pause.h"
#include "lobby/runtime/joint_disconnects.h"
#include "lobby/runtime/play.h"
#include "lobby/runtime/pregame.h"
#include "lobby/runtime/request_handlers.h"
#include "lobby/runtime/seat_connections.h"

enum {
    BUSY_RETRY_MS = 50,
    REJECTED_RETRY_MS = 5000,
    OWNER_LOOKUP_EVERY_MS = 150,
};

void match_step_init(struct live_match *live, const struct node_view *node, int64_t id)
{
    live->node = node;
    live->id = id;
    live->retry_ms = LONG_AGO_MS;
    TAILQ_INIT(&live->requests);
}

static void drop_write(struct live_match *live)
{
    pending_write_drop(live->pending);
    live->pending = NULL;
    live->resends = false;
    live->needs.commit = false;
}

static void close_match(struct live_match *live)
{
    live->open = false;
    live->ai = (struct ai_turn){0};
    drop_write(live);
    match_free(&live->match);
}

void match_step_free(struct live_match *live)
{
    request_queue_clear(&live->requests);
    close_match(live);
}

void match_step_evict(struct live_match *live)
{
    requests_reattach_all(live);
    connections_release(live);
    close_match(live);
    live->seen_owner = 0;
    live->needs.load = true;
}

/* A deadline that had passed before the handover is enforced first, or a deploy would undo a loss.
 */
static void pause_for_handover(struct live_match *live)
{
    const struct handover *handover = live->node->handover;
    struct match *match = &live->match;
    if (handover->stage != HANDOVER_NONE &&
        (!status_is_in_play(match->roster.status) ||
         referee_next_expiry(match).deadline_ms >= handover->stopped_ms)) {
        pause_begin(match, CAUSE_HANDOVER, handover->stopped_ms, handover->began_ms);
    }
}

/* A pause outlasts the write under way, so that it covers a match that this write starts. */
static bool may_end_pause(struct live_match *live)
{
    return live->pending == NULL && !live->node->incidents->active &&
           live->node->handover->stage == HANDOVER_NONE && !joint_disconnects_may_prove_mass(live);
}

static void begin_or_end_pause(struct live_match *live)
{
    struct match *match = &live->match;
    pause_for_handover(live);
    int64_t operator_ms = live_match_interventions(live).paused_ms;
    if (!match->pause.active) {
        if (operator_ms != NEVER_MS) {
            pause_begin(match, CAUSE_OPERATOR, operator_ms, live_match_now_ms(live));
        }
        return;
    }
    if (!may_end_pause(live) || (operator_ms != NEVER_MS && match->pause.cause == CAUSE_OPERATOR)) {
        return;
    }
    int64_t now_ms = live_match_now_ms(live);
    match->pause.had_outage = live->node->incidents->database_away_ms >= match->pause.declared_ms;
    pause_end(match, now_ms);
    if (operator_ms != NEVER_MS) {
        pause_begin(match, CAUSE_OPERATOR, now_ms, now_ms);
        return;
    }
    connections_resume(live);
    if (match->roster.status == STATUS_READYING) {
        pregame_begin_check(live, true);
    }
}

static void advance_open(struct live_match *live)
{
    begin_or_end_pause(live);
    requests_serve(live);
    if (status_is_over(live->match.roster.status)) {
        connections_release(live);
        return;
    }
    connections_check_heartbeats(live);
    bool started = match_has_started(&live->match);
    if (started) {
        joint_disconnects_pause_if_all_dropped(live);
        connections_announce_presence(live);
    }

    /* A request that waits came first, and could change what is decided. But an adopted match's are
     * waiting for that very decision, and strangers must not be able to hold up a lobby. */
    bool may_decide = TAILQ_EMPTY(&live->requests) || live->unconfirmed || !started;
    if (live->resends && live_match_reached(live, live->retry_ms)) {
        live->resends = false;
        live->needs.commit = true;
    } else if (live->pending == NULL && may_decide) {
        (started ? play_advance : pregame_advance)(live);
    }
}

static void look_up_owner(struct live_match *live)
{
    requests_drop_closed(live);
    if (!TAILQ_EMPTY(&live->requests) && !live->load_sent &&
        live_match_reached(live, live->retry_ms)) {
        live->needs.load = true;
    }
}

void match_step_advance(struct live_match *live)
{
    live->needs.wake_ms = NEVER_MS;
    live->needs.renewal_after_ms = NEVER_MS;
    live->needs.parked = false;
    live->awaits_any_input = false;
    (live->open ? advance_open : look_up_owner)(live);
}

static void resend_later(struct live_match *live, int64_t delay_ms)
{
    live->resends = true;
    live->retry_ms = live_match_now_ms(live) + delay_ms;
}

static void apply_write(struct live_match *live, const struct write *write)
{
    live->unconfirmed = false;
    if (write->kind == WRITE_UNSEAT) {
        pregame_unseated(live, write);
        return;
    }
    if (write->kind == WRITE_START) {
        connections_start_match(live, &write->roster);
    }
    play_committed(live, write);
}

void match_step_written(struct live_match *live)
{
    const struct pending_write *pending = live->pending;
    switch (pending->write.verdict) {
    case VERDICT_COMMITTED:
        apply_write(live, &pending->write);
        drop_write(live);
        break;
    case VERDICT_FENCED:
        match_step_evict(live);
        break;
    case VERDICT_STALE:
        drop_write(live);
        live->owed_record = true;
        live->needs.load = true;
        break;
    case VERDICT_BUSY:
        resend_later(live, BUSY_RETRY_MS);
        /* Decide a start anew when we can: a player may have gone by the time the lock does. */
        if (pending->write.kind == WRITE_START && !pending->unsure) {
            drop_write(live);
        }
        break;
    case VERDICT_REJECTED:
        options_report(live->node->options,
                       (struct report){.kind = REPORT_REJECTED, .value = live->id});
        resend_later(live, REJECTED_RETRY_MS);
        break;
    }
}

static void refuse_damaged(struct live_match *live)
{
    options_report(live->node->options, (struct report){.kind = REPORT_DAMAGED, .value = live->id});
    requests_refuse_all(live, REFUSAL_DAMAGED);
}

static void take_ownership(struct live_match *live, const struct match_record *record,
                           int64_t now_ms)
{
    struct match *match = &live->match;
    const struct incident_detector *incidents = live->node->incidents;
    if (match_has_started(match) || record->epoch > 1) {
        pause_adopt(match, record->handed_over, now_ms - record->orphaned_ago_ms, now_ms);
        live->unconfirmed = match_has_started(match) && match->pause.owes_event;
    } else if (incidents->active) {
        pause_begin(match, incidents->cause, incidents->since_ms, now_ms);
    }
    if (match->roster.status == STATUS_READYING) {
        pregame_begin_check(live, false);
    } else if (record->decided.count > 0 &&
               match_may_end_with(match, record->decided.events, record->decided.count)) {
        play_commit(live, &record->decided, now_ms);
    }
}

static void open_match(struct live_match *live, const struct match_record *record)
{
    int64_t now_ms = live_match_now_ms(live);
    if (!match_restore(&live->match, &record->roster, record->events, record->event_count,
                       now_ms - record->last_event_ago_ms)) {
        match_free(&live->match);
        refuse_damaged(live);
        return;
    }
    live->open = true;
    live->unconfirmed = false;
    live->epoch = record->epoch;
    connections_init(live);
    if (!status_is_over(record->roster.status)) {
        take_ownership(live, record, now_ms);
    }
}

/* Nobody is sent to a node until we have seen it renew its lease. A dead one never does, so its
 * players wait here for the adoption. Nor to our own URL, which would lead them back here, unless
 * we have stopped listening and left it to a replacement. */
static void wait_or_redirect(struct live_match *live, const struct match_record *record)
{
    requests_answer_strangers(live, &record->roster);
    const struct node_view *node = live->node;
    if (record->owner != 0 && record->owner != node->lease->node &&
        record->owner == live->seen_owner && record->owner_beats != live->seen_beats &&
        (strcmp(record->socket_url, node->options->socket_url) != 0 ||
         node->handover->stage != HANDOVER_NONE)) {
        requests_redirect(live, record->socket_url);
    }
    live->seen_owner = record->owner;
    live->seen_beats = record->owner_beats;
    live->retry_ms = live_match_now_ms(live) + OWNER_LOOKUP_EVERY_MS;
}

static void owner_found(struct live_match *live, const struct match_record *record)
{
    const struct node_view *node = live->node;
    bool ours = record->owner == node->lease->node && node->handover->stage == HANDOVER_NONE;
    if (!record->found) {
        requests_refuse_all(live, REFUSAL_NOT_FOUND);
    } else if (record->damaged) {
        refuse_damaged(live);
    } else if (ours || status_is_over(record->roster.status)) {
        open_match(live, record);
    } else {
        wait_or_redirect(live, record);
    }
}

struct match_query match_step_load_sent(struct live_match *live)
{
    live->load_sent = true;
    request_queue_refresh(&live->requests, FRESHNESS_NONE, FRESHNESS_ASKED);
    bool holds_lobby = live->open && status_is_lobby(live->match.roster.status);
    return (struct match_query){
        .match_id = live->id,
        .held_version = holds_lobby ? live->match.roster.version : 0,
        .to_start = holds_lobby && pregame_may_start(live),
    };
}

bool match_step_loaded(struct live_match *live, const struct match_record *record)
{
    live->load_sent = false;
    if (record == NULL || (record->unchanged && !live->open)) {
        return false;
    }
    request_queue_refresh(&live->requests, FRESHNESS_ASKED, FRESHNESS_READ);
    if (!live->open) {
        owner_found(live, record);
    } else if (status_is_lobby(live->match.roster.status)) {
        if (record->found && !record->damaged && record->epoch == live->epoch) {
            pregame_loaded(live, record);
        } else {
            match_step_evict(live);
        }
    }
    return true;
}

bool match_step_heard(struct live_match *live, uint64_t socket_id)
{
    int seat = connections_seat_of(live, socket_id);
    if (seat == SEAT_NONE) {
        return false;
    }
    bool matters = live->match.presence[seat].deadline_ms != NEVER_MS || live->awaits_any_input;
    if (!live->match.presence[seat].connected) {
        live_match_note(live, seat, (struct note){.kind = NOTE_HEARD});
    }
    connections_heard(live, seat);
    return matters;
}

bool match_step_pong(struct live_match *live, uint64_t socket_id, int64_t n)
{
    int seat = connections_seat_of(live, socket_id);
    if (seat == SEAT_NONE) {
        return false;
    }
    int64_t now_ms = live_match_now_ms(live);
    connections_ponged(live, seat, n, now_ms);
    if (live->match.roster.status != STATUS_READYING) {
        return false;
    }
    pregame_measure(live, seat, now_ms);
    pregame_show_connection(live, seat);
    return true;
}

bool match_step_closed(struct live_match *live, uint64_t socket_id, int close_code)
{
    int seat = connections_seat_of(live, socket_id);
    if (seat != SEAT_NONE) {
        connections_closed(live, seat, close_code);
    }
    return seat != SEAT_NONE;
}

bool match_step_ai_reply(struct live_match *live, uint32_t seq, struct move move)
{
    bool awaited = live->open && live->ai.seq == seq;
    if (awaited) {
        live->ai.answered = true;
        live->ai.move = move;
    }
    return awaited;
}

bool match_step_token_checked(struct live_match *live, int64_t came_ms, int64_t unanswered_ms)
{
    int64_t now_ms = live_match_now_ms(live);
    if (!live->open || unanswered_ms < live->node->options->database_silence_ms) {
        return false;
    }
    const struct pause *pause = &live->match.pause;
    bool made_up_for = pause->active || (pause->declared_ms != 0 && pause->declared_ms >= came_ms);
    if (made_up_for || came_ms > referee_next_expiry(&live->match).deadline_ms) {
        return false;
    }
    pause_begin(&live->match, CAUSE_DATABASE, came_ms, now_ms);
    return true;
}
