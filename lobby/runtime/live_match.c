#include "lobby/runtime/live_match.h"

#include <assert.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/presence.h"

struct receipt_time node_view_receipt_time(const struct node_view *node)
{
    int64_t now_ms = options_now_ms(node->options);
    bool stalled = incident_loop_has_stalled(node->incidents, now_ms);
    return (struct receipt_time){node->heard_through_ms,
                                 stalled ? node->incidents->stepped_ms : now_ms};
}

bool live_match_reached(struct live_match *live, int64_t at_ms)
{
    if (at_ms > live->node->heard_through_ms) {
        live->needs.wake_ms = min_ms(live->needs.wake_ms, at_ms);
        return false;
    }
    return true;
}

bool live_match_may_enforce(struct live_match *live, int64_t deadline_ms)
{
    if (!live_match_reached(live, deadline_ms + 1)) {
        return false;
    }
    if (live->node->incidents->healthy_until_ms <= deadline_ms) {
        if (!lease_was_sent_after(live->node->lease, deadline_ms)) {
            live->needs.renewal_after_ms = min_ms(live->needs.renewal_after_ms, deadline_ms);
        }
        live->needs.parked = true;
        return false;
    }
    return live_match_knows_senders(live, deadline_ms);
}

bool live_match_knows_senders(struct live_match *live, int64_t at_ms)
{
    bool known = live->node->oldest_token_ms > at_ms;
    live->needs.parked |= !known;
    return known;
}

bool live_match_may_act(struct live_match *live)
{
    bool held = lease_is_held(live->node->lease);
    live->needs.parked |= !held;
    return held;
}

void live_match_write(struct live_match *live, const struct write *write)
{
    assert(live->open && live->pending == NULL);
    live->pending = memory_copy(&(struct pending_write){.write = *write}, sizeof *live->pending);
    live->pending->write.match_id = live->id;
    live->pending->write.epoch = live->epoch;
    live->needs.commit = true;
}

struct intervention_effect live_match_interventions(const struct live_match *live)
{
    return intervention_set_effect(live->node->interventions, live->id,
                                   live->match.roster.terms.stake != 0);
}

void live_match_note(const struct live_match *live, int seat, struct note note)
{
    const struct runtime_options *options = live->node->options;
    const struct match *match = &live->match;
    if (options->on_note == NULL || player_computer_level(&match->roster.seats[seat]) > 0) {
        return;
    }
    if (note.at_ms == 0) {
        note.at_ms = live_match_now_ms(live);
    }
    const struct heartbeat *heartbeat = &live->connections[seat].heartbeat;
    bool paused = match->roster.status == STATUS_PLAYING && match->pause.owes_event &&
                  note.at_ms > match->pause.declared_ms;

    note.match_id = live->id;
    note.player_id = match->roster.seats[seat].id;
    note.seq = match->seq;
    note.status = paused ? STATUS_PAUSED : match->roster.status;
    note.deadline_ms = note.status == STATUS_PLAYING ? match_turn_deadline_ms(match) : NEVER_MS;
    note.trips = heartbeat_round_trips(heartbeat);
    note.quiet_ms = note.at_ms - heartbeat->heard_ms;
    note.return_ms = presence_remaining_ms(match, seat, note.at_ms);
    options->on_note(options->context, &note);
}
