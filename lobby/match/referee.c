#include "lobby/match/referee.h"

#include <assert.h>
#include <stddef.h>

#include "engine/base/instant.h"
#include "engine/visibility.h"
#include "lobby/match/pause.h"
#include "lobby/match/presence.h"

static void add(struct decision *decision, const struct match *match, struct event event)
{
    assert(decision->count < DECISION_EVENTS_MAX);
    event.seq = match->seq + 1 + (uint32_t)decision->count;
    decision->events[decision->count++] = event;
}

static struct decision just(const struct match *match, struct event event)
{
    struct decision decision = {0};
    add(&decision, match, event);
    return decision;
}

static struct event ending(enum outcome outcome, enum reason reason, unsigned winners)
{
    return (struct event){
        .kind = EVENT_ENDED,
        .turn = SEAT_NONE,
        .ended = {.outcome = outcome, .reason = reason, .winners = winners},
    };
}

static struct event forfeit(const struct match *match, int seat, enum reason reason, int64_t at_ms)
{
    unsigned winners = match_winners_without(match, seat);
    if (winners != 0) {
        struct event ended = ending(OUTCOME_WIN, reason, winners);
        ended.ended.quitter = 1U << seat;
        return ended;
    }
    struct position next = match->game.position;
    position_eliminate(&next, seat);
    return (struct event){
        .kind = EVENT_ELIMINATED,
        .turn = next.turn,
        .remaining_ms = seat == match_turn(match) ? match_whole_turn_ms(match, next.turn)
                                                  : match_remaining_ms(match, at_ms),
        .eliminated = {seat, reason},
    };
}

struct result referee_result(struct game_result result)
{
    static const enum reason REASONS[] = {
        [GAME_GOAL] = REASON_GOAL,
        [GAME_REPETITION] = REASON_REPETITION,
        [GAME_NO_MOVES] = REASON_NO_MOVES,
        [GAME_MOVE_CAP] = REASON_MOVE_CAP,
    };
    return (struct result){
        .outcome = result.winners != 0 ? OUTCOME_WIN : OUTCOME_DRAW,
        .reason = REASONS[result.end],
        .winners = result.winners,
    };
}

static struct event game_over(struct game_result result)
{
    return (struct event){.kind = EVENT_ENDED, .turn = SEAT_NONE, .ended = referee_result(result)};
}

static struct decision play(const struct match *match, struct move move, int64_t used_ms)
{
    struct game_step step = game_peek(&match->game, move);
    bool over = step.result.end != GAME_PLAYING;
    struct event moved = {
        .kind = EVENT_MOVED,
        .turn = step.turn,
        .remaining_ms = over ? 0 : match_whole_turn_ms(match, step.turn),
        .moved = {.move = move,
                  .seat = (int16_t)match_turn(match),
                  .ply = (int16_t)match->game.ply,
                  .used_ms = (int32_t)used_ms},
    };
    struct decision decision = just(match, moved);
    if (over) {
        add(&decision, match, game_over(step.result));
    }
    return decision;
}

struct decision referee_start(const struct match *match)
{
    assert(match->roster.status == STATUS_READYING);
    return just(match, (struct event){
                           .kind = EVENT_STARTED,
                           .turn = game_turn(&match->game),
                           .remaining_ms = match_whole_turn_ms(match, game_turn(&match->game)),
                       });
}

static const struct event *find_repeat(const struct match *match, int seat,
                                       const struct move_command *command)
{
    const struct event *made = command->readable ? match_move_at(match, command->ply) : NULL;
    const struct player *seats = match->roster.seats;
    bool same = made != NULL && seats[made->moved.seat].id == seats[seat].id &&
                move_equal(made->moved.move, command->move);
    return same ? made : NULL;
}

/* By the time of receipt, so that a move stands however long it then waited on us. */
static bool was_playing(const struct match *match, int64_t received_ms)
{
    return match->roster.status == STATUS_PLAYING && received_ms <= match_turn_deadline_ms(match) &&
           (!match->pause.owes_event || received_ms <= match->pause.declared_ms);
}

struct ruling referee_move(const struct match *match, int seat, const struct move_command *command)
{
    const struct event *repeat = find_repeat(match, seat, command);
    if (repeat != NULL) {
        return (struct ruling){.repeat = repeat};
    }
    if (!was_playing(match, command->received_ms)) {
        return (struct ruling){.refusal = REFUSAL_NOT_PLAYING};
    }
    if (command->ply != match->game.ply) {
        return (struct ruling){.refusal = REFUSAL_STALE_PLY};
    }
    if (seat != match_turn(match)) {
        return (struct ruling){.refusal = REFUSAL_NOT_YOUR_TURN};
    }
    enum move_refusal illegal =
        command->readable ? visibility_check(&match->game, command->move) : MOVE_BAD;
    if (illegal != MOVE_LEGAL) {
        return (struct ruling){.refusal = REFUSAL_ILLEGAL_MOVE, .illegal = illegal};
    }
    int64_t used_ms = match_used_ms(match, command->received_ms, command->lag_ms);
    return (struct ruling){.decision = play(match, command->move, used_ms)};
}

struct ruling referee_resign(const struct match *match, int seat, int64_t received_ms)
{
    if (!status_is_in_play(match->roster.status) || match->pause.fatal ||
        !position_is_in(&match->game.position, seat) ||
        received_ms > referee_next_expiry(match).deadline_ms) {
        return (struct ruling){.refusal = REFUSAL_NOT_PLAYING};
    }
    return (struct ruling){.decision =
                               just(match, forfeit(match, seat, REASON_RESIGNED, received_ms))};
}

struct ruling referee_undo(const struct match *match, int seat, int64_t received_ms)
{
    if (!was_playing(match, received_ms)) {
        return (struct ruling){.refusal = REFUSAL_NOT_PLAYING};
    }
    if (!match_allows_undo(match)) {
        return (struct ruling){.refusal = REFUSAL_NO_UNDO};
    }
    int ply = match_undo_ply(match, match->roster.seats[seat].id);
    if (ply < 0) {
        return (struct ruling){.refusal = REFUSAL_NOTHING_TO_UNDO};
    }
    int turn = match_move_at(match, ply)->moved.seat;
    struct event undone = {
        .kind = EVENT_UNDONE,
        .turn = turn,
        .remaining_ms =
            terms_turn_ms(&match->roster.terms, match_bank_ms(match, turn, received_ms)),
        .undone = {ply, match_used_ms(match, received_ms, 0)},
    };
    return (struct ruling){.decision = just(match, undone)};
}

struct decision referee_void(const struct match *match, enum reason reason)
{
    assert(status_is_in_play(match->roster.status));
    return just(match, ending(OUTCOME_VOID, reason, 0));
}

struct decision referee_proceed(const struct match *match, int64_t now_ms)
{
    assert(status_is_in_play(match->roster.status));
    if (match->pause.fatal) {
        return referee_void(match, REASON_INCIDENT);
    }
    if (match->pause.owes_event) {
        return just(match, pause_event(match, match->pause.cause, now_ms));
    }
    if (match->pause.active) {
        return (struct decision){0};
    }

    const struct presence *mover = &match->presence[match_turn(match)];
    if (match->roster.status == STATUS_PAUSED) {
        struct event resumed = {
            .kind = EVENT_RESUMED,
            .turn = match_turn(match),
            .remaining_ms = match->clock.allowed_ms,
        };
        return mover->connected && !mover->awaited ? just(match, resumed) : (struct decision){0};
    }
    if (game_must_skip(&match->game)) {
        return play(match, move_skip(), 0);
    }
    if (mover->awaited) {
        /* A turn can be shorter than the time to come back, and must not cut that short. */
        return just(match, pause_event(match, CAUSE_AWAITING, now_ms));
    }
    return (struct decision){0};
}

struct expiry referee_next_expiry(const struct match *match)
{
    if (match->pause.active || match->pause.owes_event) {
        return (struct expiry){NEVER_MS, SEAT_NONE, REASON_INCIDENT};
    }
    struct expiry timeout = {match_turn_deadline_ms(match), match_turn(match), REASON_TIMEOUT};
    int away = presence_first_due(match);
    if (away == SEAT_NONE) {
        return timeout;
    }

    int64_t absence_ms = match->presence[away].deadline_ms;
    if (presence_deserted_ms(match) < timeout.deadline_ms) {
        /* A timeout waits for this: it stands if anyone comes back. Voiding at the turn's end
         * would let a loser turn the opponent's brief drop into a refund, by dropping too. */
        enum reason reason = presence_all_awaited(match) ? REASON_INCIDENT : REASON_ABANDONED;
        return (struct expiry){absence_ms, SEAT_NONE, reason};
    }
    if (timeout.deadline_ms <= absence_ms) {
        return timeout;
    }
    /* Both teams would forfeit at once, and the order of seats must not pick the loser. */
    return presence_awaited_on_both_sides(match, away)
               ? (struct expiry){absence_ms, SEAT_NONE, REASON_INCIDENT}
               : (struct expiry){absence_ms, away, REASON_ABANDONED};
}

struct decision referee_expire(const struct match *match)
{
    struct expiry expiry = referee_next_expiry(match);
    assert(expiry.deadline_ms != NEVER_MS);
    return expiry.seat == SEAT_NONE
               ? referee_void(match, expiry.reason)
               : just(match, forfeit(match, expiry.seat, expiry.reason, expiry.deadline_ms));
}
