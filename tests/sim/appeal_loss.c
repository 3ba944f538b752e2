#include "tests/sim/appeal_loss.h"

#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/appeal.h"
#include "tests/sim/interventions.h"
#include "tests/sim/world.h"

enum {
    TOGETHER_MS = 5000,
    /* A verdict may wait this long to see whether a mass drop shows. */
    VERDICT_DELAY_MAX_MS = 9000,
};

/* One operator alone cannot void a staked match by waiting. */
static bool follows_long_order(const struct dossier *dossier)
{
    const struct tables *tables = &dossier->world->tables;
    const struct terms *terms = &dossier->row->roster.terms;
    for (size_t i = 0; i < tables->intervention_count; i++) {
        const struct intervention_row *row = &tables->interventions[i];
        int64_t lasted_ms = min_ms(row->ended_ms, world_now_ms(dossier->world)) - row->began_ms;
        if (row->kind == INTERVENTION_INCIDENT && intervention_covers(row, dossier->row) &&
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
            !dossier_was_ordered(dossier, INTERVENTION_INCIDENT, deadline_ms, now_ms) &&
                !dossier_was_ordered(dossier, INTERVENTION_VOID, deadline_ms, now_ms),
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
    REQUIRE(dossier, !dossier_was_undisturbed(dossier) || now_ms <= due_ms + VERDICT_DELAY_MAX_MS,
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

/* Whether nobody has been heard since the adoption; in teams, neither `loser` nor some rival. */
static bool is_missing_with_rivals(const struct dossier *dossier, int loser)
{
    unsigned people = 0;
    unsigned missing = 0;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        int chair = rulebook_chair(&dossier->book, seat);
        if (rulebook_is_person_in(&dossier->book, chair)) {
            people |= 1U << seat;
            missing |= (unsigned)(dossier->seats[chair].heard_ms == LONG_AGO_MS) << seat;
        }
    }
    unsigned rivals = 1U << (loser + 1) % SEATS_MAX | 1U << (loser + 3) % SEATS_MAX;
    return missing == people || (dossier->row->roster.terms.format == FORMAT_TEAMS &&
                                 missing & 1U << loser && missing & rivals);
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
    REQUIRE(dossier, !dossier->crashed || !is_missing_with_rivals(dossier, loser),
            "loss in an incident",
            "seat %d forfeited though its rivals were not back from a crash either", loser);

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
        REQUIRE(dossier, dossier_was_ordered(dossier, INTERVENTION_VOID, now_ms, now_ms),
                "no refund", "it was voided by hand, with no order");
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

void appeal_forfeit(struct dossier *dossier, const struct node *node, int loser, enum reason reason)
{
    const struct rulebook *book = &dossier->book;
    note_absences(dossier, node);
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

void appeal_ending(struct dossier *dossier, const struct node *node, const struct result *result)
{
    if (result->outcome == OUTCOME_VOID) {
        note_absences(dossier, node);
        appeal_void(dossier, node, result->reason);
    } else if (result->quitter != 0) { /* the rulebook refuses one without */
        appeal_forfeit(dossier, node, __builtin_ctz(result->quitter), result->reason);
    }
}
