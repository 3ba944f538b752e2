#include "lobby/match/match.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/move_history.h"

enum {
    EVENTS_GROWTH = 16
};

static struct presence not_yet_attached(const struct roster *roster, int seat, int64_t now_ms)
{
    if (player_computer_level(&roster->seats[seat]) > 0) {
        return (struct presence){.connected = true, .deadline_ms = NEVER_MS};
    }
    return (struct presence){.left_ms = LONG_AGO_MS,
                             .deadline_ms = now_ms + roster->terms.timing.reconnect_ms};
}

void match_init(struct match *match, const struct roster *roster, int64_t now_ms)
{
    *match = (struct match){.roster = *roster, .clock.started_ms = NEVER_MS};
    game_init(&match->game, roster->terms.mode, roster->terms.format);
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        match->clock.banks_ms[seat] = terms_bank_ms(&roster->terms);
    }
    for (int seat = 0; seat < roster->count; seat++) {
        match->presence[seat] = not_yet_attached(roster, seat, now_ms);
    }
}

void match_free(struct match *match)
{
    game_free(&match->game);
    move_history_free(match);
    free(match->events);
    *match = (struct match){0};
}

void match_reseat(struct match *match, const struct roster *roster, int64_t now_ms)
{
    assert(status_is_lobby(match->roster.status));
    struct match before = *match;
    match->roster = *roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int was = roster_seat_of(&before.roster, roster->seats[seat].id);
        match->presence[seat] =
            was == SEAT_NONE ? not_yet_attached(roster, seat, now_ms) : before.presence[was];
    }
}

static void append(struct match *match, const struct event *event)
{
    assert(event->seq == match->seq + 1);
    if (match->seq % EVENTS_GROWTH == 0) {
        match->events = memory_resize(match->events, match->seq + EVENTS_GROWTH, sizeof *event);
    }
    match->events[match->seq++] = *event;
}

/* The bank pays for as much of the whole turn as is gone, so that it follows the turn through its
 * pauses. */
static int32_t bank_after_ms(const struct match *match, int seat, int32_t turn_left_ms)
{
    bool has_bank = terms_bank_ms(&match->roster.terms) > 0;
    return has_bank
               ? match->clock.banks_ms[seat] - (match_whole_turn_ms(match, seat) - turn_left_ms)
               : 0;
}

static void apply_move(struct match *match, struct event *kept)
{
    int seat = kept->moved.seat;
    kept->moved.bank_ms = bank_after_ms(match, seat, match->clock.allowed_ms - kept->moved.used_ms);
    match->clock.banks_ms[seat] = kept->moved.bank_ms;
    game_play(&match->game, kept->moved.move);
    match->clock.refreshed = false;
}

static void charge_if_timeout(struct match *match, enum reason reason)
{
    int seat = match_turn(match);
    if (reason == REASON_TIMEOUT && seat != SEAT_NONE) {
        match->clock.banks_ms[seat] = bank_after_ms(match, seat, 0);
    }
}

static void apply_undo(struct match *match, int32_t used_ms)
{
    int seat = match_turn(match);
    match->clock.banks_ms[seat] = bank_after_ms(match, seat, match->clock.allowed_ms - used_ms);
    move_history_rewind(match);
    match->undos++;
    match->clock.refreshed = false;
}

void match_apply(struct match *match, const struct event *event, int64_t now_ms)
{
    append(match, event);
    enum status status = STATUS_PLAYING;
    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        break;
    case EVENT_MOVED:
        apply_move(match, &match->events[match->seq - 1]);
        break;
    case EVENT_ELIMINATED:
        status = match->roster.status;
        match->clock.refreshed &= event->eliminated.seat != match_turn(match);
        charge_if_timeout(match, event->eliminated.reason);
        game_eliminate(&match->game, event->eliminated.seat);
        break;
    case EVENT_UNDONE:
        apply_undo(match, event->undone.used_ms);
        break;
    case EVENT_PAUSED:
        status = STATUS_PAUSED;
        match->clock.refreshed |= cause_restarts_turn(event->paused.cause);
        match->pause.mass_disconnects += event->paused.cause == CAUSE_MASS_DISCONNECT;
        match->pause.disconnects += event->paused.cause == CAUSE_DISCONNECT;
        /* A hold that began while this event was being committed still wants its own. */
        match->pause.owes_event &= event->paused.cause != match->pause.cause;
        break;
    case EVENT_ENDED:
        status = STATUS_ENDED;
        charge_if_timeout(match, event->ended.reason);
        break;
    }
    status_step(&match->roster.status, status);
    match->clock.allowed_ms = event->remaining_ms;
    match->clock.grace_ms = 0;
    match->clock.started_ms = status == STATUS_PLAYING ? now_ms : NEVER_MS;
}

bool match_has_started(const struct match *match)
{
    return match->seq > 0;
}

int match_turn(const struct match *match)
{
    return status_is_in_play(match->roster.status) ? game_turn(&match->game) : SEAT_NONE;
}

int match_seat_for(const struct match *match, int64_t player_id)
{
    int turn = match_turn(match);
    return turn != SEAT_NONE && match->roster.seats[turn].id == player_id
               ? turn
               : roster_seat_of(&match->roster, player_id);
}

bool match_allows_undo(const struct match *match)
{
    return match->roster.terms.stake == 0 &&
           __builtin_popcount(roster_accounts(&match->roster)) == 1 &&
           match->undos < MATCH_UNDOS_MAX;
}

unsigned match_winners_without(const struct match *match, int seat)
{
    unsigned winners = game_winners_without(&match->game, seat);
    unsigned rest = match->game.position.still_in & ~(1U << seat);
    return winners == 0 && (rest & ~roster_computers(&match->roster)) == 0 ? rest : winners;
}

int32_t match_whole_turn_ms(const struct match *match, int seat)
{
    return terms_turn_ms(&match->roster.terms, match->clock.banks_ms[seat]);
}

int32_t match_bank_ms(const struct match *match, int seat, int64_t at_ms)
{
    return seat == match_turn(match) ? bank_after_ms(match, seat, match_remaining_ms(match, at_ms))
                                     : match->clock.banks_ms[seat];
}

static int64_t lag_credit_ms(const struct match *match, int64_t lag_ms)
{
    return terms_bank_ms(&match->roster.terms) > 0 ? min_ms(lag_ms, MATCH_LAG_MAX_MS) : 0;
}

int32_t match_used_ms(const struct match *match, int64_t at_ms, int64_t lag_ms)
{
    if (match->pause.owes_event) {
        at_ms = min_ms(at_ms, match->pause.since_ms);
    }
    int64_t used_ms = at_ms - match->clock.started_ms - lag_credit_ms(match, lag_ms);
    return (int32_t)max_ms(0, min_ms(used_ms, match->clock.allowed_ms));
}

int32_t match_remaining_ms(const struct match *match, int64_t at_ms)
{
    return match->clock.allowed_ms - match_used_ms(match, at_ms, 0);
}

void match_allow_for_lag(struct match *match, int64_t lag_ms)
{
    int32_t bank_ms = match->clock.banks_ms[match_turn(match)];
    int32_t credited_ms = bank_ms + (int32_t)lag_credit_ms(match, lag_ms);
    match->clock.grace_ms = terms_turn_ms(&match->roster.terms, credited_ms) -
                            terms_turn_ms(&match->roster.terms, bank_ms);
}

int64_t match_turn_deadline_ms(const struct match *match)
{
    const struct turn_clock *clock = &match->clock;
    return min_ms(NEVER_MS, clock->started_ms + clock->allowed_ms + clock->grace_ms);
}

const struct result *match_result(const struct match *match)
{
    return match->roster.status == STATUS_ENDED ? &match->events[match->seq - 1].ended : NULL;
}

struct settlement match_settlement(const struct match *match, const struct result *result)
{
    struct pot pot = terms_pot(&match->roster.terms);
    if (result->outcome == OUTCOME_WIN) {
        return settlement_win(pot, result->winners);
    }
    return settlement_refund(pot, match->game.position.still_in);
}
