#include "tests/sim/appeal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lobby/instant.h"
#include "tests/sim/interventions.h"
#include "tests/sim/world.h"

enum {
    FLOOR_MS = 10000,
    TOGETHER_MS = 5000,
    /* A verdict may wait this long to see whether a mass drop shows. */
    VERDICT_DELAY_MAX_MS = 9000,
    /* A pause may be written this long after the faults that it is for. */
    PAUSE_DELAY_MAX_MS = 15000,
};

#define REQUIRE(dossier, holds, check, ...) \
    CHECK((dossier)->world, (holds), (check), (dossier)->row->roster.id, __VA_ARGS__)

int64_t appeal_floor_ms(int64_t whole_ms)
{
    return min_ms(FLOOR_MS, whole_ms);
}

static bool was_undisturbed(const struct dossier *dossier)
{
    return dossier->world->faulty_until_ms < dossier->sent_ms - PAUSE_DELAY_MAX_MS;
}

/* Whether an order of this kind for the match began by `from_ms` and lasted beyond `until_ms`. */
static bool was_ordered(const struct dossier *dossier, enum directive_kind kind, int64_t from_ms,
                        int64_t until_ms)
{
    const struct tables *tables = &dossier->world->tables;
    for (size_t i = 0; i < tables->intervention_count; i++) {
        const struct intervention_row *row = &tables->interventions[i];
        if (row->kind == kind && intervention_covers(row, dossier->row) &&
            row->began_ms <= from_ms && row->ended_ms > until_ms) {
            return true;
        }
    }
    return false;
}

/* One operator alone cannot void a staked match by waiting. */
static bool follows_long_order(const struct dossier *dossier)
{
    const struct tables *tables = &dossier->world->tables;
    const struct terms *terms = &dossier->row->roster.terms;
    for (size_t i = 0; i < tables->intervention_count; i++) {
        const struct intervention_row *row = &tables->interventions[i];
        int64_t lasted_ms = min_ms(row->ended_ms, world_now_ms(dossier->world)) - row->began_ms;
        if (row->kind == DIRECTIVE_INCIDENT && intervention_covers(row, dossier->row) &&
            (row->seconded || terms->stake == 0) && row->ended_ms > dossier->opened_ms &&
            lasted_ms > terms->timing.outage_void_ms - APPEAL_SLACK_MS) {
            return true;
        }
    }
    return false;
}

static void appeal_timeout(struct dossier *dossier, int loser)
{
    int64_t now_ms = world_now_ms(dossier->world);
    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    REQUIRE(dossier, loser == game_turn(&dossier->game) && now_ms > deadline_ms, "early deadline",
            "seat %d was timed out with time left", loser);
    REQUIRE(dossier, !dossier->move_in_time, "move stands", "seat %d had moved in time", loser);
    REQUIRE(dossier,
            !was_ordered(dossier, DIRECTIVE_INCIDENT, deadline_ms, now_ms) &&
                !was_ordered(dossier, DIRECTIVE_VOID, deadline_ms, now_ms),
            "loss in an incident", "seat %d was timed out against an operator's order", loser);
    REQUIRE(dossier, !dossier->interrupted, "loss in an incident",
            "seat %d was timed out in a turn that an incident touched", loser);

    /* While everyone is away, the verdict waits to see if the match is void. */
    int64_t due_ms = deadline_ms;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        due_ms = max_ms(due_ms, dossier->seats[seat].returned_ms);
    }
    REQUIRE(dossier, !was_undisturbed(dossier) || now_ms <= due_ms + VERDICT_DELAY_MAX_MS,
            "bounded time", "seat %d was timed out %" PRId64 " ms late", loser, now_ms - due_ms);
}

/* A player whose attach has reached the owner is back, however long it then waits there. */
static void note_absences(struct dossier *dossier, const struct node *node)
{
    const struct roster *roster = &dossier->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        const struct socket *socket = dossier->world->clients[roster->seats[seat].id].socket;
        bool knocking = socket != NULL && socket->node == node && socket->open;
        int64_t now_ms = world_now_ms(dossier->world);
        dossier_note_absence(dossier, seat, knocking ? min_ms(now_ms, socket->knocked_ms) : now_ms);
    }
}

/* How long after `seat` the other player went, if both are gone and nothing blurs the times. */
static bool gap_is_known(const struct dossier *dossier, int seat, int64_t *gap_ms)
{
    const struct attendance *seats = dossier->seats;
    *gap_ms =
        dossier_absence_deadline_ms(dossier, 1 - seat) - dossier_absence_deadline_ms(dossier, seat);
    return dossier->pauses == 0 && dossier->world->faulty_until_ms < dossier->opened_ms &&
           seats[0].closed_ms != NEVER_MS && seats[1].closed_ms != NEVER_MS &&
           max_ms(seats[0].returned_ms, seats[1].returned_ms) <
               min_ms(seats[0].closed_ms, seats[1].closed_ms);
}

static void appeal_absence(struct dossier *dossier, int loser)
{
    int64_t overdue_ms = dossier->seats[loser].overdue_ms;
    REQUIRE(dossier, overdue_ms > 0, "time to come back",
            "seat %d forfeited with %" PRId64 " ms left to come back", loser, -overdue_ms);
    int64_t gap_ms = 0;
    REQUIRE(dossier,
            !gap_is_known(dossier, loser, &gap_ms) || gap_ms > TOGETHER_MS ||
                dossier->seats[1 - loser].closed_ms > dossier_absence_deadline_ms(dossier, loser),
            "earliest loses", "the winner went %" PRId64 " ms after the loser", gap_ms);
}

static bool follows_long_outage(const struct dossier *dossier, const struct node *node)
{
    const struct match_row *row = dossier->row;
    const struct history *history = &node->history;
    int64_t now_ms = world_now_ms(dossier->world);
    int64_t since_ms = history->ailing_ms > dossier->sent_ms - PAUSE_DELAY_MAX_MS
                           ? history->ailing_since_ms - APPEAL_SLACK_MS
                           : now_ms;
    /* An adopted match has been out since its last owner was, until play is seen to go on. */
    if (!dossier_is_running(dossier) || tables_last_event(row)->epoch != row->epoch) {
        since_ms = min_ms(since_ms, row->orphaned_ms);
    }
    return now_ms - since_ms > row->roster.terms.timing.outage_void_ms;
}

static void appeal_void(struct dossier *dossier, const struct node *node, enum reason reason)
{
    if (reason == REASON_OPERATOR) {
        int64_t now_ms = world_now_ms(dossier->world);
        REQUIRE(dossier, was_ordered(dossier, DIRECTIVE_VOID, now_ms, now_ms), "no refund",
                "it was voided by hand, with no order");
        return;
    }
    if (reason == REASON_INCIDENT &&
        (follows_long_outage(dossier, node) || follows_long_order(dossier))) {
        return;
    }
    int64_t most_ms = max_ms(dossier->seats[0].overdue_ms, dossier->seats[1].overdue_ms);
    int64_t least_ms = min_ms(dossier->seats[0].overdue_ms, dossier->seats[1].overdue_ms);
    REQUIRE(dossier, most_ms > 0 && least_ms >= -TOGETHER_MS, "no refund",
            "it was voided with no long outage, and with a player there or not yet due");
    int64_t gap_ms = 0;
    REQUIRE(dossier, !gap_is_known(dossier, 0, &gap_ms) || llabs(gap_ms) <= TOGETHER_MS,
            "no refund", "it was voided though the players went %" PRId64 " ms apart", gap_ms);
}

static void appeal_ending(struct dossier *dossier, const struct node *node,
                          const struct result *result)
{
    int loser = result->winners == 1 ? 1 : 0;
    note_absences(dossier, node);
    if (result->outcome == OUTCOME_VOID) {
        appeal_void(dossier, node, result->reason);
    } else if (result->reason == REASON_TIMEOUT) {
        appeal_timeout(dossier, loser);
    } else if (result->reason == REASON_ABANDONED) {
        appeal_absence(dossier, loser);
    } else {
        REQUIRE(dossier, result->reason == REASON_RESIGNED && dossier->seats[loser].resigned,
                "result", "seat %d did not resign", loser);
    }
}

static bool has_cause(const struct dossier *dossier, const struct node *node, enum cause cause)
{
    const struct history *history = &node->history;
    int64_t since_ms = dossier->row->event_count == 1 ? dossier->opened_ms : dossier->sent_ms;
    since_ms = min_ms(since_ms, history->ailing_since_ms) - PAUSE_DELAY_MAX_MS;
    switch (cause) {
    case CAUSE_CRASH:
        return tables_last_event(dossier->row)->epoch != dossier->row->epoch;
    case CAUSE_DATABASE:
        return history->database_ms >= since_ms && !was_undisturbed(dossier);
    case CAUSE_STALL:
        return history->frozen_ms >= since_ms && !was_undisturbed(dossier);
    case CAUSE_CROWD:
        return dossier->crowd_pauses < APPEAL_CROWD_PAUSES_MAX;
    case CAUSE_OPERATOR:
        return was_ordered(dossier, DIRECTIVE_INCIDENT, world_now_ms(dossier->world), since_ms);
    case CAUSE_HANDOVER:
        return node->drained_ms != NEVER_MS;
    case CAUSE_AWAITING:
        return dossier->awaitings_left > 0;
    }
    return false;
}

static void appeal_pause(struct dossier *dossier, const struct node *node,
                         const struct event *event)
{
    enum cause cause = event->paused.cause;
    REQUIRE(dossier, has_cause(dossier, node, cause), "bounded time",
            "a pause for \"%s\" has no such cause", cause_name(cause));
    REQUIRE(dossier, !dossier->move_stands || cause == CAUSE_AWAITING, "move stands",
            "it paused instead of committing a move that came in time");

    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    if (deadline_ms == NEVER_MS) {
        return;
    }
    REQUIRE(dossier, event->remaining_ms >= deadline_ms - world_now_ms(dossier->world),
            "early deadline", "a pause took time off the turn");
    int64_t floor_ms = appeal_floor_ms(dossier->row->roster.terms.timing.turn_ms);
    REQUIRE(dossier,
            cause != CAUSE_HANDOVER ||
                event->remaining_ms <= max_ms(floor_ms, deadline_ms - node->drained_ms),
            "bounded time", "a handover added time to the turn");
}

void appeal_decision(struct dossier *dossier, const struct node *node, const struct event *event)
{
    /* One `resumed` may have been decided just before the outage. Play must not follow it. */
    bool must_void = world_now_ms(dossier->world) >= dossier->must_void_ms;
    bool stops = event->kind == EVENT_PAUSED ||
                 (event->kind == EVENT_ENDED && event->ended.outcome == OUTCOME_VOID);
    REQUIRE(dossier, !must_void || !dossier->resumed_late || stops, "long outage voids",
            "it went on after an outage past the limit");
    dossier->resumed_late = must_void && (dossier->resumed_late || event->kind == EVENT_RESUMED);

    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_ELIMINATED:
    case EVENT_UNDONE:
    case EVENT_RESUMED:
        break;
    case EVENT_MOVED:
        REQUIRE(dossier, !dossier->move_too_late, "bounded time", "a late move was accepted");
        break;
    case EVENT_PAUSED:
        appeal_pause(dossier, node, event);
        break;
    case EVENT_ENDED:
        appeal_ending(dossier, node, &event->ended);
        break;
    }
}

void appeal_clock(struct dossier *dossier, const struct event *event)
{
    if (event->turn == SEAT_NONE) {
        return;
    }
    int64_t turn_ms = dossier->row->roster.terms.timing.turn_ms;
    int64_t least_ms = turn_ms;
    int64_t most_ms = turn_ms;
    if (event->kind == EVENT_MOVED) {
        dossier->refreshed = false;
    } else if (event->kind == EVENT_RESUMED) {
        least_ms = most_ms = dossier->row->events[event->seq - 2].event.remaining_ms;
    } else if (event->kind == EVENT_PAUSED) {
        enum cause cause = event->paused.cause;
        bool incident = cause != CAUSE_HANDOVER && cause != CAUSE_AWAITING;
        if (!incident || dossier->refreshed) {
            least_ms = appeal_floor_ms(turn_ms);
            most_ms = dossier->row->events[event->seq - 2].event.remaining_ms;
        }
        dossier->refreshed |= incident;
        dossier->pauses++;
        dossier->crowd_pauses += cause == CAUSE_CROWD;
        dossier->awaitings_left =
            cause == CAUSE_AWAITING ? dossier->awaitings_left - 1 : dossier->row->roster.count;
    }
    REQUIRE(dossier, event->remaining_ms >= least_ms, "early deadline",
            "#%u gives the turn %d ms, under %" PRId64, event->seq, event->remaining_ms, least_ms);
    REQUIRE(dossier, event->remaining_ms <= most_ms, "bounded time",
            "#%u gives the turn %d ms, over %" PRId64, event->seq, event->remaining_ms, most_ms);
}
