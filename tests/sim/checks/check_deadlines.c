#include "tests/sim/checks/check_deadlines.h"

#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/world.h"

enum {
    TOGETHER_MS = 5000,
    /* A forfeit may wait this long to see whether a mass disconnect shows. */
    VERDICT_DELAY_MAX_MS = 9000,
};

/* One operator alone cannot void a staked match by waiting. */
static bool follows_long_intervention(const struct match_model *model)
{
    const struct memory_db *db = &model->world->db;
    const struct terms *terms = &model->row->roster.terms;
    for (size_t i = 0; i < db->intervention_count; i++) {
        const struct intervention_row *row = &db->interventions[i];
        int64_t lasted_ms = min_ms(row->ended_ms, world_now_ms(model->world)) - row->began_ms;
        if (row->kind == INTERVENTION_INCIDENT && intervention_covers(row, model->row) &&
            (row->seconded || terms->stake == 0) && row->ended_ms > model->opened_ms &&
            lasted_ms > terms->timing.outage_void_ms - MODEL_SLACK_MS) {
            return true;
        }
    }
    return false;
}

/* When a person who is in and away forfeits, or NEVER_MS if anything blurs that. */
static int64_t known_due_ms(const struct match_model *model, int seat)
{
    bool known = model->pauses == 0 && model->world->faulty_until_ms < model->opened_ms &&
                 rules_is_person_in(&model->rules, seat) &&
                 model->seats[seat].closed_ms != NEVER_MS;
    return known ? model_absence_deadline_ms(model, seat) : NEVER_MS;
}

static void require_earliest(struct match_model *model, int loser, int64_t due_ms)
{
    int64_t first_ms = model->pauses == 0 ? model_turn_deadline_ms(model) : NEVER_MS;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        first_ms = min_ms(first_ms, known_due_ms(model, seat));
    }
    REQUIRE(model, due_ms <= first_ms || model->world->faulty_until_ms >= model->opened_ms,
            "earliest loses", "seat %d lost, though another deadline came %" PRId64 " ms sooner",
            loser, due_ms - first_ms);
}

static void check_timeout(struct match_model *model, int loser)
{
    int64_t now_ms = world_now_ms(model->world);
    int64_t deadline_ms = model_turn_deadline_ms(model);
    REQUIRE(model, loser == game_turn(&model->rules.game) && now_ms > deadline_ms, "early deadline",
            "seat %d was timed out with time left", loser);
    REQUIRE(model, !model->move_in_time, "move stands", "seat %d had moved in time", loser);
    REQUIRE(model,
            !model_had_intervention(model, INTERVENTION_INCIDENT, deadline_ms, now_ms) &&
                !model_had_intervention(model, INTERVENTION_VOID, deadline_ms, now_ms),
            "loss in an incident", "seat %d was timed out against an operator's order", loser);
    REQUIRE(model, !model->interrupted, "loss in an incident",
            "seat %d was timed out in a turn that an incident touched", loser);
    REQUIRE(model, !rules_is_computer(&model->rules, loser) || model->owed_answer, "computer",
            "seat %d was timed out with no question to answer", loser);
    require_earliest(model, loser, deadline_ms);

    /* While everyone is away, the forfeit waits to see if the match is void. */
    int64_t due_ms = deadline_ms;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        due_ms = max_ms(due_ms, model->seats[seat].returned_ms);
    }
    REQUIRE(model, !model_was_undisturbed(model) || now_ms <= due_ms + VERDICT_DELAY_MAX_MS,
            "bounded time", "seat %d was timed out %" PRId64 " ms late", loser, now_ms - due_ms);
}

/* A player whose attach has reached the owner is back, however long it then waits there. */
static void note_absences(struct match_model *model, const struct node *node)
{
    const struct roster *roster = &model->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        if (!rules_is_person_in(&model->rules, seat)) {
            continue;
        }
        const struct socket *socket = model->world->clients[roster->seats[seat].id].socket;
        bool knocking = socket != NULL && socket->node == node && socket->open;
        int64_t now_ms = world_now_ms(model->world);
        model_note_absence(model, seat, knocking ? min_ms(now_ms, socket->knocked_ms) : now_ms);
    }
}

/* Whether nobody has been heard since the adoption; in teams, neither `loser` nor some rival. */
static bool is_missing_with_rivals(const struct match_model *model, int loser)
{
    unsigned people = 0;
    unsigned missing = 0;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        int first_seat = rules_first_seat(&model->rules, seat);
        if (rules_is_person_in(&model->rules, first_seat)) {
            people |= 1U << seat;
            missing |= (unsigned)(model->seats[first_seat].heard_ms == LONG_AGO_MS) << seat;
        }
    }
    unsigned rivals = 1U << (loser + 1) % SEATS_MAX | 1U << (loser + 3) % SEATS_MAX;
    return missing == people || (model->row->roster.terms.format == FORMAT_TEAMS &&
                                 missing & 1U << loser && missing & rivals);
}

/* The going of all the people who are in. */
struct departures {
    bool known; /* all are gone, and nothing blurs the times */
    int64_t spread_ms;
    int64_t last_closed_ms;
};

static struct departures departures_of(const struct match_model *model)
{
    struct departures departures = {.known = true, .last_closed_ms = LONG_AGO_MS};
    int64_t first_due_ms = NEVER_MS;
    int64_t last_due_ms = LONG_AGO_MS;
    int64_t first_closed_ms = NEVER_MS;
    int64_t last_returned_ms = LONG_AGO_MS;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        if (rules_is_person_in(&model->rules, seat)) {
            const struct seat_model *seat_model = &model->seats[seat];
            departures.known &= known_due_ms(model, seat) != NEVER_MS;
            departures.last_closed_ms = max_ms(departures.last_closed_ms, seat_model->closed_ms);
            first_closed_ms = min_ms(first_closed_ms, seat_model->closed_ms);
            last_returned_ms = max_ms(last_returned_ms, seat_model->returned_ms);
            first_due_ms = min_ms(first_due_ms, known_due_ms(model, seat));
            last_due_ms = max_ms(last_due_ms, known_due_ms(model, seat));
        }
    }
    departures.known &= last_returned_ms < first_closed_ms;
    departures.spread_ms = last_due_ms - first_due_ms;
    return departures;
}

static void check_absence(struct match_model *model, int loser)
{
    int first_seat = rules_first_seat(&model->rules, loser);
    int64_t overdue_ms = model->seats[first_seat].overdue_ms;
    REQUIRE(model, !rules_is_computer(&model->rules, loser), "computer",
            "seat %d was taken for absent", loser);
    REQUIRE(model, overdue_ms > 0, "time to come back",
            "seat %d forfeited with %" PRId64 " ms left to come back", loser, -overdue_ms);
    REQUIRE(model, !model->crashed || !is_missing_with_rivals(model, loser), "loss in an incident",
            "seat %d forfeited though its rivals were not back from a crash either", loser);

    int64_t due_ms = model->seats[first_seat].missed_ms;
    require_earliest(model, loser, due_ms);
    struct departures departures = departures_of(model);
    REQUIRE(model,
            !departures.known || departures.spread_ms > TOGETHER_MS ||
                departures.last_closed_ms > due_ms || rules_has_computer_in(&model->rules),
            "earliest loses", "all had gone within %" PRId64 " ms", departures.spread_ms);
}

static bool follows_long_outage(const struct match_model *model, const struct node *node)
{
    const struct match_row *row = model->row;
    const struct history *history = &node->history;
    int64_t now_ms = world_now_ms(model->world);
    int64_t since_ms = history->faulty_ms > model->sent_ms - PAUSE_DELAY_MAX_MS
                           ? history->faulty_since_ms - MODEL_SLACK_MS
                           : now_ms;
    /* An adopted match has been out since its last owner was, until play is seen to go on. */
    if (!model_is_running(model) || db_last_event(row)->epoch != row->epoch) {
        since_ms = min_ms(since_ms, row->orphaned_ms);
    }
    return now_ms - since_ms > row->roster.terms.timing.outage_void_ms;
}

static bool neither_team_is_all_back(const struct match_model *model)
{
    bool missing[2] = {false, false};
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        const struct seat_model *seat_model = &model->seats[rules_first_seat(&model->rules, seat)];
        missing[seat % 2] |= rules_is_person_in(&model->rules, seat) && seat_model->awaited &&
                             seat_model->overdue_ms > 0;
    }
    return model->row->roster.terms.format == FORMAT_TEAMS && missing[0] && missing[1];
}

static void check_void(struct match_model *model, const struct node *node, enum reason reason)
{
    if (reason == REASON_OPERATOR) {
        int64_t now_ms = world_now_ms(model->world);
        REQUIRE(model, model_had_intervention(model, INTERVENTION_VOID, now_ms, now_ms),
                "no refund", "it was voided by hand, with no order");
        return;
    }
    if (reason == REASON_INCIDENT &&
        (follows_long_outage(model, node) || follows_long_intervention(model) ||
         neither_team_is_all_back(model))) {
        return;
    }
    int64_t most_ms = LONG_AGO_MS;
    int64_t least_ms = NEVER_MS;
    bool all_awaited = true;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        if (rules_is_person_in(&model->rules, seat)) {
            most_ms = max_ms(most_ms, model->seats[seat].overdue_ms);
            least_ms = min_ms(least_ms, model->seats[seat].overdue_ms);
            all_awaited &= model->seats[seat].awaited;
        }
    }
    REQUIRE(model, most_ms > 0 && least_ms >= -TOGETHER_MS, "no refund",
            "it was voided with no long outage, and with a player there or not yet due");
    REQUIRE(model, all_awaited || !rules_has_computer_in(&model->rules), "no refund",
            "it was voided though the computer was there, and we were not at fault");
    struct departures departures = departures_of(model);
    REQUIRE(model, !departures.known || departures.spread_ms <= TOGETHER_MS, "no refund",
            "it was voided though the players went %" PRId64 " ms apart", departures.spread_ms);
}

/* Whether it ends the match or only puts the seat out. */
static void check_forfeit(struct match_model *model, const struct node *node, int loser,
                          enum reason reason)
{
    const struct model_rules *rules = &model->rules;
    note_absences(model, node);
    if (reason == REASON_TIMEOUT) {
        check_timeout(model, loser);
    } else if (reason == REASON_ABANDONED) {
        check_absence(model, loser);
    } else {
        /* On one device, it is the seat to move that resigns. */
        int mover = game_turn(&rules->game);
        int first_seat = rules_first_seat(rules, loser);
        REQUIRE(model,
                reason == REASON_RESIGNED && model->seats[first_seat].resignations > 0 &&
                    (loser == mover || first_seat != rules_first_seat(rules, mover)),
                "result", "seat %d did not resign", loser);
    }
}

/* Of an ending that no move brought about. */
static void check_ending(struct match_model *model, const struct node *node,
                         const struct result *result)
{
    if (result->outcome == OUTCOME_VOID) {
        note_absences(model, node);
        check_void(model, node, result->reason);
    } else if (result->quitter != 0) { /* the model's rules refuse one without */
        check_forfeit(model, node, __builtin_ctz(result->quitter), result->reason);
    }
}

enum {
    FLOOR_MS = 10000,
    /* With nothing wrong, a decision may wait this long for its batch. */
    BATCH_DELAY_MAX_MS = 200,
};

int64_t model_floor_ms(int64_t whole_ms)
{
    return min_ms(FLOOR_MS, whole_ms);
}

/* Nor has the runtime seen trouble where there was none. */
static bool was_calm(const struct match_model *model, const struct node *node)
{
    return model_was_undisturbed(model) && node->history.reported_ms < model->sent_ms;
}

/* The mover's clock stops no sooner than the other seat gave up, and no later than now. */
static void check_elimination(struct match_model *model, const struct node *node,
                              const struct event *event)
{
    int loser = event->eliminated.seat;
    check_forfeit(model, node, loser, event->eliminated.reason);

    int64_t now_ms = world_now_ms(model->world);
    int64_t deadline_ms = model_turn_deadline_ms(model);
    if (loser == game_turn(&model->rules.game) || deadline_ms == NEVER_MS) {
        return;
    }
    REQUIRE(model, event->remaining_ms >= min_ms(model->rules.left_ms, deadline_ms - now_ms),
            "early deadline", "seat %d's going took time off the turn", loser);
    const struct seat_model *seat_model = &model->seats[rules_first_seat(&model->rules, loser)];
    int64_t gave_up_ms = event->eliminated.reason == REASON_RESIGNED ? seat_model->resigned_ms
                                                                     : seat_model->missed_ms;
    REQUIRE(model,
            !was_calm(model, node) || event->remaining_ms <= max_ms(0, deadline_ms - gave_up_ms),
            "bounded time", "seat %d's going added time to the turn", loser);
}

/* The mover pays from when the last event was announced until their command was received. */
static void check_charge(struct match_model *model, const struct node *node, int64_t used_ms,
                         bool is_credited)
{
    int64_t began_ms = model->answered_ms;
    int64_t now_ms = world_now_ms(model->world);
    bool is_computer = rules_is_computer(&model->rules, game_turn(&model->rules.game));
    int64_t credit_ms =
        is_credited && model->least_credit_ms != NEVER_MS ? model->least_credit_ms : 0;
    int64_t most_ms =
        max_ms(0, (is_computer ? now_ms : model->last_command_ms) - began_ms - credit_ms);
    REQUIRE(model, used_ms <= min_ms(most_ms, model->rules.left_ms), "our time",
            "the mover was charged %" PRId64 " ms, and took %" PRId64, used_ms, most_ms);
    int64_t least_ms = min_ms(model->first_command_ms - began_ms, model->rules.left_ms) -
                       (is_credited ? model->most_credit_ms : 0);
    bool was_queued = now_ms - began_ms <= BATCH_DELAY_MAX_MS;
    REQUIRE(model, used_ms >= least_ms || was_queued || !was_calm(model, node), "bounded time",
            "the mover was charged %" PRId64 " ms, and took %" PRId64, used_ms, least_ms);
}

static void check_move(struct match_model *model, const struct node *node,
                       const struct event *event)
{
    REQUIRE(model, !model->move_too_late, "bounded time", "a late move was accepted");
    REQUIRE(model,
            !rules_is_computer(&model->rules, event->moved.seat) || model->has_answer ||
                event->moved.move.kind == MOVE_KIND_SKIP,
            "computer", "its move answers an older question");
    check_charge(model, node, event->moved.used_ms, true);
}

/* Whether each of two or more people closed, or left pings unanswered, since `symptom_ms` ago. */
static bool all_were_quiet(const struct match_model *model, int64_t symptom_ms)
{
    int64_t since_ms = world_now_ms(model->world) - symptom_ms - PAUSE_DELAY_MAX_MS;
    int people = 0;
    int quiet = 0;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        const struct seat_model *seat_model = &model->seats[seat];
        if (rules_is_person_in(&model->rules, seat) &&
            rules_first_seat(&model->rules, seat) == seat) {
            people++;
            quiet += seat_model->closed_ms != NEVER_MS || seat_model->lapsed_ms >= since_ms ||
                     world_now_ms(model->world) - seat_model->heard_ms >= MODEL_TOGETHER_MS;
        }
    }
    return quiet == people && roster_accounts(&model->row->roster) != 1;
}

static bool has_cause(const struct match_model *model, const struct node *node, enum cause cause,
                      int64_t symptom_ms)
{
    const struct history *history = &node->history;
    int64_t since_ms = model->row->event_count == 1 ? model->opened_ms : model->sent_ms;
    since_ms = min_ms(since_ms, history->faulty_since_ms) - PAUSE_DELAY_MAX_MS;
    switch (cause) {
    case CAUSE_CRASH:
        return db_last_event(model->row)->epoch != model->row->epoch && model->crashed;
    case CAUSE_DATABASE:
        return history->database_ms >= since_ms && !model_was_undisturbed(model);
    case CAUSE_STALL:
        return history->frozen_ms >= since_ms && !model_was_undisturbed(model);
    case CAUSE_MASS_DISCONNECT:
        return model->mass_disconnects < MODEL_MASS_DISCONNECTS_MAX;
    case CAUSE_DISCONNECT:
        return model->disconnect_pauses < MODEL_DISCONNECTS_MAX &&
               all_were_quiet(model, symptom_ms);
    case CAUSE_OPERATOR:
        return model_had_intervention(model, INTERVENTION_INCIDENT, world_now_ms(model->world),
                                      since_ms);
    case CAUSE_HANDOVER:
        return node->drained_ms != NEVER_MS;
    case CAUSE_AWAITING:
        return model->awaitings_left > 0;
    }
    return false;
}

static bool all_are_present(const struct match_model *model)
{
    bool present = true;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        const struct seat_model *seat_model = &model->seats[rules_first_seat(&model->rules, seat)];
        present &= !rules_is_person_in(&model->rules, seat) ||
                   (seat_model->closed_ms == NEVER_MS && seat_model->heard_ms > model->sent_ms);
    }
    return present;
}

static void check_pause(struct match_model *model, const struct node *node,
                        const struct event *event)
{
    enum cause cause = event->paused.cause;
    REQUIRE(model, has_cause(model, node, cause, event->paused.symptom_ms), "bounded time",
            "a pause for \"%s\" has no such cause", cause_name(cause));
    REQUIRE(model, !model->move_stands || cause == CAUSE_AWAITING, "move stands",
            "it paused instead of committing a move that came in time");

    int64_t deadline_ms = model_turn_deadline_ms(model);
    if (deadline_ms == NEVER_MS) {
        return;
    }
    int64_t stopped_ms = min_ms(node->drained_ms, world_now_ms(model->world));
    REQUIRE(model, event->remaining_ms >= min_ms(model->rules.left_ms, deadline_ms - stopped_ms),
            "early deadline", "a pause took time off the turn");
    REQUIRE(model, event->remaining_ms >= model->kept_ms - MODEL_SLACK_MS, "our time",
            "the clock ran on in an incident, from %" PRId64 " ms", model->kept_ms);
    int64_t floor_ms = model_floor_ms(rules_turn_ms(&model->rules, game_turn(&model->rules.game)));
    /* The clocks stop sooner only if the database was silent already. */
    int64_t silent_ms = node->history.database_ms >= node->drained_ms - MODEL_SLACK_MS
                            ? MODEL_SLACK_MS + model->world->spec.database_silence_ms
                            : 0;
    REQUIRE(model,
            cause != CAUSE_HANDOVER ||
                event->remaining_ms <= max_ms(floor_ms, deadline_ms - node->drained_ms + silent_ms),
            "bounded time", "a handover added time to the turn");
    REQUIRE(model,
            cause != CAUSE_HANDOVER || !was_calm(model, node) || !all_are_present(model) ||
                deadline_ms + model_most_grace_ms(model) >= node->drained_ms,
            "result stands", "a handover gave time to a turn that had run out");
}

void check_decision(struct match_model *model, const struct node *node, const struct event *event)
{
    /* One `resumed` may have been decided just before the outage. Play must not follow it. */
    bool must_void = world_now_ms(model->world) >= model->must_void_ms;
    bool stops = event->kind == EVENT_PAUSED ||
                 (event->kind == EVENT_ENDED && event->ended.outcome == OUTCOME_VOID);
    REQUIRE(model, !must_void || !model->resumed_late || stops, "long outage voids",
            "it went on after an outage past the limit");
    model->resumed_late = must_void && (model->resumed_late || event->kind == EVENT_RESUMED);

    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        break;
    case EVENT_MOVED:
        check_move(model, node, event);
        break;
    case EVENT_ELIMINATED:
        check_elimination(model, node, event);
        break;
    case EVENT_UNDONE:
        REQUIRE(model, model->undos_asked > 0, "result", "nobody asked for an undo");
        check_charge(model, node, event->undone.used_ms, false);
        break;
    case EVENT_PAUSED:
        check_pause(model, node, event);
        break;
    case EVENT_ENDED:
        check_ending(model, node, &event->ended);
        break;
    }
}

void check_clock(struct match_model *model, const struct event *event, bool same_turn)
{
    if (event->turn == SEAT_NONE) {
        return;
    }
    int64_t turn_ms = rules_turn_ms(&model->rules, event->turn);
    int64_t before_ms = event->seq > 1 ? model->row->events[event->seq - 2].event.remaining_ms : 0;
    int64_t least_ms = turn_ms;
    int64_t most_ms = turn_ms;
    if (event->kind == EVENT_RESUMED || (same_turn && model->rules.paused)) {
        least_ms = most_ms = before_ms;
    } else if (same_turn) {
        least_ms = 0;
        most_ms = before_ms;
    } else if (event->kind != EVENT_PAUSED) {
        model->refreshed = false;
    } else {
        enum cause cause = event->paused.cause;
        bool incident =
            cause != CAUSE_HANDOVER && cause != CAUSE_AWAITING && cause != CAUSE_DISCONNECT;
        if (!incident || model->refreshed) {
            least_ms = model_floor_ms(turn_ms);
            most_ms = max_ms(least_ms, before_ms);
        }
        model->refreshed |= incident;
        model->pauses++;
        model->mass_disconnects += cause == CAUSE_MASS_DISCONNECT;
        model->disconnect_pauses += cause == CAUSE_DISCONNECT;
        model->awaitings_left =
            cause == CAUSE_AWAITING ? model->awaitings_left - 1 : model->row->roster.count;
    }
    REQUIRE(model, event->remaining_ms >= least_ms, "early deadline",
            "#%u gives the turn %d ms, under %" PRId64, event->seq, event->remaining_ms, least_ms);
    REQUIRE(model, event->remaining_ms <= most_ms, "bounded time",
            "#%u gives the turn %d ms, over %" PRId64, event->seq, event->remaining_ms, most_ms);
}
