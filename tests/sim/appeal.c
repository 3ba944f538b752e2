#include "tests/sim/appeal.h"

#include <inttypes.h>

#include "lobby/instant.h"
#include "tests/sim/interventions.h"
#include "tests/sim/world.h"

enum {
    FLOOR_MS = 10000,
    TOGETHER_MS = 5000,
    /* A verdict may wait this long to see whether a mass drop shows. */
    VERDICT_DELAY_MAX_MS = 9000,
    /* With nothing wrong, a decision may wait this long for its batch. */
    BATCH_DELAY_MAX_MS = 200,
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

/* Nor has the host seen trouble where there was none. */
static bool was_calm(const struct dossier *dossier, const struct node *node)
{
    return was_undisturbed(dossier) && node->history.reported_ms < dossier->sent_ms;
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

/* When a person who is in and away forfeits, or NEVER_MS if anything blurs that. */
static int64_t known_due_ms(const struct dossier *dossier, int seat)
{
    bool known = dossier->pauses == 0 && dossier->world->faulty_until_ms < dossier->opened_ms &&
                 rulebook_is_person_in(&dossier->book, seat) &&
                 dossier->seats[seat].closed_ms != NEVER_MS;
    return known ? dossier_absence_deadline_ms(dossier, seat) : NEVER_MS;
}

static void require_earliest(struct dossier *dossier, int loser, int64_t due_ms)
{
    int64_t first_ms = dossier->pauses == 0 ? dossier_turn_deadline_ms(dossier) : NEVER_MS;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        first_ms = min_ms(first_ms, known_due_ms(dossier, seat));
    }
    REQUIRE(dossier, due_ms <= first_ms || dossier->world->faulty_until_ms >= dossier->opened_ms,
            "earliest loses", "seat %d lost, though another deadline came %" PRId64 " ms sooner",
            loser, due_ms - first_ms);
}

static void appeal_timeout(struct dossier *dossier, int loser)
{
    int64_t now_ms = world_now_ms(dossier->world);
    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    REQUIRE(dossier, loser == game_turn(&dossier->book.game) && now_ms > deadline_ms,
            "early deadline", "seat %d was timed out with time left", loser);
    REQUIRE(dossier, !dossier->move_in_time, "move stands", "seat %d had moved in time", loser);
    REQUIRE(dossier,
            !was_ordered(dossier, DIRECTIVE_INCIDENT, deadline_ms, now_ms) &&
                !was_ordered(dossier, DIRECTIVE_VOID, deadline_ms, now_ms),
            "loss in an incident", "seat %d was timed out against an operator's order", loser);
    REQUIRE(dossier, !dossier->interrupted, "loss in an incident",
            "seat %d was timed out in a turn that an incident touched", loser);
    REQUIRE(dossier, !rulebook_is_computer(&dossier->book, loser) || dossier->owed_answer,
            "computer", "seat %d was timed out with no question to answer", loser);
    require_earliest(dossier, loser, deadline_ms);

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
        if (!rulebook_is_person_in(&dossier->book, seat)) {
            continue;
        }
        const struct socket *socket = dossier->world->clients[roster->seats[seat].id].socket;
        bool knocking = socket != NULL && socket->node == node && socket->open;
        int64_t now_ms = world_now_ms(dossier->world);
        dossier_note_absence(dossier, seat, knocking ? min_ms(now_ms, socket->knocked_ms) : now_ms);
    }
}

static bool is_out_of_touch(const struct dossier *dossier)
{
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        if (rulebook_is_person_in(&dossier->book, seat) &&
            dossier->seats[seat].heard_ms != LONG_AGO_MS) {
            return false;
        }
    }
    return true;
}

/* The going of all the people who are in. */
struct exodus {
    bool known; /* all are gone, and nothing blurs the times */
    int64_t spread_ms;
    int64_t last_closed_ms;
};

static struct exodus exodus_of(const struct dossier *dossier)
{
    struct exodus exodus = {.known = true, .last_closed_ms = LONG_AGO_MS};
    int64_t first_due_ms = NEVER_MS;
    int64_t last_due_ms = LONG_AGO_MS;
    int64_t first_closed_ms = NEVER_MS;
    int64_t last_returned_ms = LONG_AGO_MS;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        if (rulebook_is_person_in(&dossier->book, seat)) {
            const struct attendance *attendance = &dossier->seats[seat];
            exodus.known &= known_due_ms(dossier, seat) != NEVER_MS;
            exodus.last_closed_ms = max_ms(exodus.last_closed_ms, attendance->closed_ms);
            first_closed_ms = min_ms(first_closed_ms, attendance->closed_ms);
            last_returned_ms = max_ms(last_returned_ms, attendance->returned_ms);
            first_due_ms = min_ms(first_due_ms, known_due_ms(dossier, seat));
            last_due_ms = max_ms(last_due_ms, known_due_ms(dossier, seat));
        }
    }
    exodus.known &= last_returned_ms < first_closed_ms;
    exodus.spread_ms = last_due_ms - first_due_ms;
    return exodus;
}

static void appeal_absence(struct dossier *dossier, int loser)
{
    int chair = rulebook_chair(&dossier->book, loser);
    int64_t overdue_ms = dossier->seats[chair].overdue_ms;
    REQUIRE(dossier, !rulebook_is_computer(&dossier->book, loser), "computer",
            "seat %d was taken for absent", loser);
    REQUIRE(dossier, overdue_ms > 0, "time to come back",
            "seat %d forfeited with %" PRId64 " ms left to come back", loser, -overdue_ms);
    REQUIRE(dossier, !dossier->crashed || !is_out_of_touch(dossier), "loss in an incident",
            "seat %d forfeited though nobody came back from a crash", loser);

    int64_t due_ms = dossier->seats[chair].missed_ms;
    require_earliest(dossier, loser, due_ms);
    struct exodus exodus = exodus_of(dossier);
    REQUIRE(dossier,
            !exodus.known || exodus.spread_ms > TOGETHER_MS || exodus.last_closed_ms > due_ms ||
                rulebook_has_computer_in(&dossier->book),
            "earliest loses", "all had gone within %" PRId64 " ms", exodus.spread_ms);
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

static bool neither_team_is_all_back(const struct dossier *dossier)
{
    bool missing[2] = {false, false};
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        const struct attendance *attendance = &dossier->seats[rulebook_chair(&dossier->book, seat)];
        missing[seat % 2] |= rulebook_is_person_in(&dossier->book, seat) && attendance->awaited &&
                             attendance->overdue_ms > 0;
    }
    return dossier->row->roster.terms.format == FORMAT_TEAMS && missing[0] && missing[1];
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
        (follows_long_outage(dossier, node) || follows_long_order(dossier) ||
         neither_team_is_all_back(dossier))) {
        return;
    }
    int64_t most_ms = LONG_AGO_MS;
    int64_t least_ms = NEVER_MS;
    bool all_awaited = true;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        if (rulebook_is_person_in(&dossier->book, seat)) {
            most_ms = max_ms(most_ms, dossier->seats[seat].overdue_ms);
            least_ms = min_ms(least_ms, dossier->seats[seat].overdue_ms);
            all_awaited &= dossier->seats[seat].awaited;
        }
    }
    REQUIRE(dossier, most_ms > 0 && least_ms >= -TOGETHER_MS, "no refund",
            "it was voided with no long outage, and with a player there or not yet due");
    REQUIRE(dossier, all_awaited || !rulebook_has_computer_in(&dossier->book), "no refund",
            "it was voided though the computer was there, and we were not at fault");
    struct exodus exodus = exodus_of(dossier);
    REQUIRE(dossier, !exodus.known || exodus.spread_ms <= TOGETHER_MS, "no refund",
            "it was voided though the players went %" PRId64 " ms apart", exodus.spread_ms);
}

static void appeal_forfeit(struct dossier *dossier, int loser, enum reason reason)
{
    const struct rulebook *book = &dossier->book;
    if (reason == REASON_TIMEOUT) {
        appeal_timeout(dossier, loser);
    } else if (reason == REASON_ABANDONED) {
        appeal_absence(dossier, loser);
    } else {
        /* On one device, it is the seat to move that resigns. */
        int mover = game_turn(&book->game);
        int chair = rulebook_chair(book, loser);
        REQUIRE(dossier,
                reason == REASON_RESIGNED && dossier->seats[chair].resignations > 0 &&
                    (loser == mover || chair != rulebook_chair(book, mover)),
                "result", "seat %d did not resign", loser);
    }
}

static void appeal_ending(struct dossier *dossier, const struct node *node,
                          const struct result *result)
{
    note_absences(dossier, node);
    if (result->outcome == OUTCOME_VOID) {
        appeal_void(dossier, node, result->reason);
    } else if (result->quitter != 0) { /* the rulebook refuses one without */
        appeal_forfeit(dossier, __builtin_ctz(result->quitter), result->reason);
    }
}

/* The mover's clock stops no sooner than the other seat gave up, and no later than now. */
static void appeal_elimination(struct dossier *dossier, const struct node *node,
                               const struct event *event)
{
    int loser = event->eliminated.seat;
    note_absences(dossier, node);
    appeal_forfeit(dossier, loser, event->eliminated.reason);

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
static void appeal_charge(struct dossier *dossier, const struct node *node, int64_t used_ms)
{
    int64_t began_ms = dossier->answered_ms;
    int64_t now_ms = world_now_ms(dossier->world);
    bool is_computer = rulebook_is_computer(&dossier->book, game_turn(&dossier->book.game));
    int64_t most_ms = max_ms(0, (is_computer ? now_ms : dossier->last_command_ms) - began_ms);
    REQUIRE(dossier, used_ms <= min_ms(most_ms, dossier->book.left_ms), "our time",
            "the mover was charged %" PRId64 " ms, and took %" PRId64, used_ms, most_ms);
    int64_t least_ms = min_ms(dossier->first_command_ms - began_ms, dossier->book.left_ms);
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
    appeal_charge(dossier, node, event->moved.used_ms);
}

static bool has_cause(const struct dossier *dossier, const struct node *node, enum cause cause)
{
    const struct history *history = &node->history;
    int64_t since_ms = dossier->row->event_count == 1 ? dossier->opened_ms : dossier->sent_ms;
    since_ms = min_ms(since_ms, history->ailing_since_ms) - PAUSE_DELAY_MAX_MS;
    switch (cause) {
    case CAUSE_CRASH:
        return tables_last_event(dossier->row)->epoch != dossier->row->epoch && dossier->crashed;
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
    int64_t stopped_ms = min_ms(node->drained_ms, world_now_ms(dossier->world));
    REQUIRE(dossier, event->remaining_ms >= min_ms(dossier->book.left_ms, deadline_ms - stopped_ms),
            "early deadline", "a pause took time off the turn");
    REQUIRE(dossier, event->remaining_ms >= dossier->kept_ms - APPEAL_SLACK_MS, "our time",
            "the clock ran on in an incident, from %" PRId64 " ms", dossier->kept_ms);
    int64_t floor_ms =
        appeal_floor_ms(rulebook_turn_ms(&dossier->book, game_turn(&dossier->book.game)));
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
        appeal_charge(dossier, node, event->undone.used_ms);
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
        bool incident = cause != CAUSE_HANDOVER && cause != CAUSE_AWAITING;
        if (!incident || dossier->refreshed) {
            least_ms = appeal_floor_ms(turn_ms);
            most_ms = max_ms(least_ms, before_ms);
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
