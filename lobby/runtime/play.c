#include "lobby/runtime/play.h"

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/disconnect.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"
#include "lobby/runtime/timeline_record.h"

void play_commit(struct table *table, const struct decision *decision, int64_t caused_ms)
{
    struct write write = {.kind = WRITE_EVENT, .decision = *decision, .caused_ms = caused_ms};
    const struct event *last = &decision->events[decision->count - 1];
    if (last->kind == EVENT_ENDED) {
        int64_t wallets[SEATS_MAX];
        roster_player_ids(&table->match.roster, wallets);
        struct settlement settlement = match_settlement(&table->match, &last->ended);
        write.kind = WRITE_END;
        write.posting = posting_settle(table->id, &settlement, wallets);
    }
    table_write(table, &write);
}

void play_committed(struct table *table, const struct write *write)
{
    struct runtime *runtime = table->runtime;
    int64_t now_ms = runtime_now_ms(runtime);
    for (int i = 0; i < write->decision.count; i++) {
        match_apply(&table->match, &write->decision.events[i], now_ms);
        const struct event *event = &table->match.events[table->match.seq - 1];
        places_tell_all(table, (struct outgoing){.kind = OUTGOING_EVENT, .event = event});
        stats_event(&runtime->stats, event, now_ms - write->caused_ms);
        timeline_record_event(table, event, now_ms - write->caused_ms);
        if (runtime->options.on_event != NULL) {
            runtime->options.on_event(runtime->options.context, &table->match, event);
        }
    }
    if (table->match.roster.status == STATUS_PLAYING) {
        const struct roster *roster = &table->match.roster;
        int mover = roster_seat_of(roster, roster->seats[match_turn(&table->match)].id);
        match_allow_for_lag(&table->match, places_lag_ms(table, mover));
        places_ping_along(table, now_ms);
    }
}

/* Pings a socket that has been quiet since `since_ms`, and gives it a while to answer. */
static bool is_heard_or_lost(struct table *table, int seat, int64_t since_ms)
{
    const struct place *place = &table->places[seat];
    if (place->socket_id == 0 || place->link.heard_ms > since_ms) {
        return true;
    }
    if (place->link.unanswered_ms == NEVER_MS) {
        places_ping(table, seat, 1);
    }
    table->wants_any_sound = true;
    return table_reached(table, place->link.unanswered_ms + CROWD_NOTICE_MS);
}

/* The loser might be one of a mass drop that has not shown yet. On a node that can have one, the
 * verdict waits until they are heard, or until a mass drop would have shown. */
static bool cleared_of_mass_drop(struct table *table, const struct expiry *expiry)
{
    if (!table->runtime->watch.crowd.large ||
        table_reached(table, table->runtime->handover.began_ms + HANDOVER_VERDICT_MS)) {
        return true;
    }
    int seat = expiry->seat != SEAT_NONE ? expiry->seat : presence_first_due(&table->match);
    seat = roster_seat_of(&table->match.roster, table->match.roster.seats[seat].id);
    bool heard = is_heard_or_lost(table, seat, expiry->deadline_ms);
    /* Even if they are back: the close may still prove to have been one of many. */
    int64_t closed_ms = min_ms(table->places[seat].closed_ms, expiry->deadline_ms);
    return table_reached(table, closed_ms + CROWD_NOTICE_MS) && heard;
}

static struct decision ordered_ending(struct table *table)
{
    const struct match *match = &table->match;
    struct order order = orders_for(table);
    if (order.voided) {
        return referee_void(match, REASON_OPERATOR);
    }
    bool too_long =
        order.voiding_ms != NEVER_MS &&
        table_may_enforce(table, order.voiding_ms + match->roster.terms.timing.outage_void_ms);
    return too_long ? referee_void(match, REASON_INCIDENT) : (struct decision){0};
}

/* A socket whose token is still being checked may carry a move that came before the hold. */
static bool awaits_tokens(struct table *table)
{
    const struct match *match = &table->match;
    return match->pause.owes_event && match->roster.status == STATUS_PLAYING &&
           !table->unconfirmed && !table_knows_senders(table, match->pause.declared_ms);
}

void play_advance(struct table *table)
{
    /* Input is read before a stall is declared, and must not resume a match that is to be held. */
    if (watch_has_stalled(table->runtime)) {
        table_reached(table, table->runtime->heard_through_ms + 1);
        return;
    }
    if (awaits_tokens(table) || disconnect_awaits_crowd(table)) {
        return;
    }
    int64_t now_ms = runtime_now_ms(table->runtime);
    struct decision decision = ordered_ending(table);
    if (decision.count == 0) {
        decision = referee_proceed(&table->match, now_ms);
    }
    if (decision.count == 0) {
        decision = computer_decide(table, now_ms);
    }
    if (decision.count > 0) {
        play_commit(table, &decision, now_ms);
        return;
    }
    struct expiry expiry = referee_next_expiry(&table->match);
    if (table_may_enforce(table, expiry.deadline_ms) && disconnect_is_ruled_out(table, &expiry) &&
        cleared_of_mass_drop(table, &expiry)) {
        decision = referee_expire(&table->match);
        play_commit(table, &decision, expiry.deadline_ms);
    }
}
