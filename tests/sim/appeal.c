#include "tests/sim/appeal.h"

#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/appeal_loss.h"
#include "tests/sim/world.h"

enum {
    FLOOR_MS = 10000,
    /* With nothing wrong, a decision may wait this long for its batch. */
    BATCH_DELAY_MAX_MS = 200,
};

int64_t appeal_floor_ms(int64_t whole_ms)
{
    return min_ms(FLOOR_MS, whole_ms);
}

/* Nor has the runtime seen trouble where there was none. */
static bool was_calm(const struct dossier *dossier, const struct node *node)
{
    return dossier_was_undisturbed(dossier) && node->history.reported_ms < dossier->sent_ms;
}

/* The mover's clock stops no sooner than the other seat gave up, and no later than now. */
static void appeal_elimination(struct dossier *dossier, const struct node *node,
                               const struct event *event)
{
    int loser = event->eliminated.seat;
    appeal_forfeit(dossier, node, loser, event->eliminated.reason);

    int64_t now_ms = world_now_ms(dossier->world);
    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    if (loser == game_turn(&dossier->book.game) || deadline_ms == NEVER_MS) {
        return;
    }
    REQUIRE(dossier, event->remaining_ms >= min_ms(dossier->book.left_ms, deadline_ms - now_ms),
            "early deadline", "seat %d's going took time off the turn", loser);
    const struct attendance *attendance = &dossier->seats[rulebook_chair(&dossier->book, loser)];
    int64_t gave_up_ms = event->eliminated.reason == REASON_RESIGNED ? attendance->resigned_ms
                                                                     : attendance->missed_ms;
    REQUIRE(dossier,
            !was_calm(dossier, node) || event->remaining_ms <= max_ms(0, deadline_ms - gave_up_ms),
            "bounded time", "seat %d's going added time to the turn", loser);
}

/* The mover pays from when the last event was announced until their command was received. */
static void appeal_charge(struct dossier *dossier, const struct node *node, int64_t used_ms,
                          bool is_credited)
{
    int64_t began_ms = dossier->answered_ms;
    int64_t now_ms = world_now_ms(dossier->world);
    bool is_computer = rulebook_is_computer(&dossier->book, game_turn(&dossier->book.game));
    int64_t credit_ms =
        is_credited && dossier->least_credit_ms != NEVER_MS ? dossier->least_credit_ms : 0;
    int64_t most_ms =
        max_ms(0, (is_computer ? now_ms : dossier->last_command_ms) - began_ms - credit_ms);
    REQUIRE(dossier, used_ms <= min_ms(most_ms, dossier->book.left_ms), "our time",
            "the mover was charged %" PRId64 " ms, and took %" PRId64, used_ms, most_ms);
    int64_t least_ms = min_ms(dossier->first_command_ms - began_ms, dossier->book.left_ms) -
                       (is_credited ? dossier->most_credit_ms : 0);
    bool was_queued = now_ms - began_ms <= BATCH_DELAY_MAX_MS;
    REQUIRE(dossier, used_ms >= least_ms || was_queued || !was_calm(dossier, node), "bounded time",
            "the mover was charged %" PRId64 " ms, and took %" PRId64, used_ms, least_ms);
}

static void appeal_move(struct dossier *dossier, const struct node *node, const struct event *event)
{
    REQUIRE(dossier, !dossier->move_too_late, "bounded time", "a late move was accepted");
    REQUIRE(dossier,
            !rulebook_is_computer(&dossier->book, event->moved.seat) || dossier->has_answer ||
                event->moved.move.kind == MOVE_KIND_SKIP,
            "computer", "its move answers an older question");
    appeal_charge(dossier, node, event->moved.used_ms, true);
}

/* Whether each of two or more people closed, or left pings unanswered, since `symptom_ms` ago. */
static bool all_were_quiet(const struct dossier *dossier, int64_t symptom_ms)
{
    int64_t since_ms = world_now_ms(dossier->world) - symptom_ms - PAUSE_DELAY_MAX_MS;
    int people = 0;
    int quiet = 0;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        const struct attendance *attendance = &dossier->seats[seat];
        if (rulebook_is_person_in(&dossier->book, seat) &&
            rulebook_chair(&dossier->book, seat) == seat) {
            people++;
            quiet += attendance->closed_ms != NEVER_MS || attendance->lapsed_ms >= since_ms ||
                     world_now_ms(dossier->world) - attendance->heard_ms >= APPEAL_TOGETHER_MS;
        }
    }
    return quiet == people && roster_accounts(&dossier->row->roster) != 1;
}

static bool has_cause(const struct dossier *dossier, const struct node *node, enum cause cause,
                      int64_t symptom_ms)
{
    const struct history *history = &node->history;
    int64_t since_ms = dossier->row->event_count == 1 ? dossier->opened_ms : dossier->sent_ms;
    since_ms = min_ms(since_ms, history->ailing_since_ms) - PAUSE_DELAY_MAX_MS;
    switch (cause) {
    case CAUSE_CRASH:
        return tables_last_event(dossier->row)->epoch != dossier->row->epoch && dossier->crashed;
    case CAUSE_DATABASE:
        return history->database_ms >= since_ms && !dossier_was_undisturbed(dossier);
    case CAUSE_STALL:
        return history->frozen_ms >= since_ms && !dossier_was_undisturbed(dossier);
    case CAUSE_MASS_DISCONNECT:
        return dossier->crowd_pauses < APPEAL_CROWD_PAUSES_MAX;
    case CAUSE_DISCONNECT:
        return dossier->disconnect_pauses < APPEAL_DISCONNECT_PAUSES_MAX &&
               all_were_quiet(dossier, symptom_ms);
    case CAUSE_OPERATOR:
        return dossier_was_ordered(dossier, INTERVENTION_INCIDENT, world_now_ms(dossier->world),
                                   since_ms);
    case CAUSE_HANDOVER:
        return node->drained_ms != NEVER_MS;
    case CAUSE_AWAITING:
        return dossier->awaitings_left > 0;
    }
    return false;
}

static bool all_are_present(const struct dossier *dossier)
{
    bool present = true;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        const struct attendance *attendance = &dossier->seats[rulebook_chair(&dossier->book, seat)];
        present &= !rulebook_is_person_in(&dossier->book, seat) ||
                   (attendance->closed_ms == NEVER_MS && attendance->heard_ms > dossier->sent_ms);
    }
    return present;
}

static void appeal_pause(struct dossier *dossier, const struct node *node,
                         const struct event *event)
{
    enum cause cause = event->paused.cause;
    REQUIRE(dossier, has_cause(dossier, node, cause, event->paused.symptom_ms), "bounded time",
            "a pause for \"%s\" has no such cause", cause_name(cause));
    REQUIRE(dossier, !dossier->move_stands || cause == CAUSE_AWAITING, "move stands",
            "it paused instead of committing a move that came in time");

    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    if (deadline_ms == NEVER_MS) {
        return;
    }
    int64_t stopped_ms = min_ms(node->drained_ms, world_now_ms(dossier->world));
    REQUIRE(dossier, event->remaining_ms >= min_ms(dossier->book.left_ms, deadline_ms - stopped_ms),
            "early deadline", "a pause took time off the turn");
    REQUIRE(dossier, event->remaining_ms >= dossier->kept_ms - APPEAL_SLACK_MS, "our time",
            "the clock ran on in an incident, from %" PRId64 " ms", dossier->kept_ms);
    int64_t floor_ms =
        appeal_floor_ms(rulebook_turn_ms(&dossier->book, game_turn(&dossier->book.game)));
    /* The clocks stop sooner only if the database was silent already. */
    int64_t silent_ms = node->history.database_ms >= node->drained_ms - APPEAL_SLACK_MS
                            ? APPEAL_SLACK_MS + dossier->world->plan.database_silence_ms
                            : 0;
    REQUIRE(dossier,
            cause != CAUSE_HANDOVER ||
                event->remaining_ms <= max_ms(floor_ms, deadline_ms - node->drained_ms + silent_ms),
            "bounded time", "a handover added time to the turn");
    REQUIRE(dossier,
            cause != CAUSE_HANDOVER || !was_calm(dossier, node) || !all_are_present(dossier) ||
                deadline_ms + dossier_most_grace_ms(dossier) >= node->drained_ms,
            "result stands", "a handover gave time to a turn that had run out");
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
    case EVENT_RESUMED:
        break;
    case EVENT_MOVED:
        appeal_move(dossier, node, event);
        break;
    case EVENT_ELIMINATED:
        appeal_elimination(dossier, node, event);
        break;
    case EVENT_UNDONE:
        REQUIRE(dossier, dossier->undos_asked > 0, "result", "nobody asked for an undo");
        appeal_charge(dossier, node, event->undone.used_ms, false);
        break;
    case EVENT_PAUSED:
        appeal_pause(dossier, node, event);
        break;
    case EVENT_ENDED:
        appeal_ending(dossier, node, &event->ended);
        break;
    }
}

void appeal_clock(struct dossier *dossier, const struct event *event, bool same_turn)
{
    if (event->turn == SEAT_NONE) {
        return;
    }
    int64_t turn_ms = rulebook_turn_ms(&dossier->book, event->turn);
    int64_t before_ms =
        event->seq > 1 ? dossier->row->events[event->seq - 2].event.remaining_ms : 0;
    int64_t least_ms = turn_ms;
    int64_t most_ms = turn_ms;
    if (event->kind == EVENT_RESUMED || (same_turn && dossier->book.paused)) {
        least_ms = most_ms = before_ms;
    } else if (same_turn) {
        least_ms = 0;
        most_ms = before_ms;
    } else if (event->kind != EVENT_PAUSED) {
        dossier->refreshed = false;
    } else {
        enum cause cause = event->paused.cause;
        bool incident =
            cause != CAUSE_HANDOVER && cause != CAUSE_AWAITING && cause != CAUSE_DISCONNECT;
        if (!incident || dossier->refreshed) {
            least_ms = appeal_floor_ms(turn_ms);
            most_ms = max_ms(least_ms, before_ms);
        }
        dossier->refreshed |= incident;
        dossier->pauses++;
        dossier->crowd_pauses += cause == CAUSE_MASS_DISCONNECT;
        dossier->disconnect_pauses += cause == CAUSE_DISCONNECT;
        dossier->awaitings_left =
            cause == CAUSE_AWAITING ? dossier->awaitings_left - 1 : dossier->row->roster.count;
    }
    REQUIRE(dossier, event->remaining_ms >= least_ms, "early deadline",
            "#%u gives the turn %d ms, under %" PRId64, event->seq, event->remaining_ms, least_ms);
    REQUIRE(dossier, event->remaining_ms <= most_ms, "bounded time",
            "#%u gives the turn %d ms, over %" PRId64, event->seq, event->remaining_ms, most_ms);
}
