#include "lobby/audit/replay.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "engine/base/instant.h"
#include "engine/base/public_id.h"
#include "lobby/audit/transcript.h"
#include "lobby/match/pause.h"

/* The event under judgement. */
struct step {
    struct replay *replay;
    const struct match *match; /* before it */
    struct event event;
    int64_t elapsed_ms; /* since the one before, by the stored times */
};

__attribute__((format(printf, 2, 3))) static bool fail(struct replay *replay, const char *format,
                                                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(replay->error, sizeof replay->error, format, arguments);
    va_end(arguments);
    return false;
}

#define FAIL_STEP(step, format, ...) \
    fail((step)->replay, "event %" PRIu32 " " format, (step)->event.seq, __VA_ARGS__)

/* The most that a node's clock can have counted since the event before. */
static int64_t most_elapsed_ms(const struct step *step)
{
    return step->elapsed_ms + REPLAY_TOLERANCE_MS + step->elapsed_ms / REPLAY_DRIFT_PARTS;
}

static bool comes_in_order(const struct step *step)
{
    const struct match *match = step->match;
    enum status status = match->roster.status;
    bool undecided = match_turn(match) != SEAT_NONE;
    const bool allowed[] = {
        [EVENT_STARTED] = status == STATUS_READYING,
        [EVENT_MOVED] = status == STATUS_PLAYING && undecided,
        [EVENT_ELIMINATED] =
            step->event.kind == EVENT_ELIMINATED && match_may_follow(match, &step->event),
        [EVENT_UNDONE] = step->event.kind == EVENT_UNDONE && match_may_follow(match, &step->event),
        [EVENT_PAUSED] = undecided,
        [EVENT_RESUMED] = status == STATUS_PAUSED,
        [EVENT_ENDED] = status_is_in_play(status),
    };
    if (step->event.seq != match->seq + 1) {
        return fail(step->replay, "event %" PRIu32 " is missing", match->seq + 1);
    }
    if (!allowed[step->event.kind]) {
        return FAIL_STEP(step, "is `%s`, which cannot come here",
                         event_kind_name(step->event.kind));
    }
    return most_elapsed_ms(step) >= 0 ||
           FAIL_STEP(step, "is dated %" PRId64 " ms before the last", -step->elapsed_ms);
}

static bool check_time_used(const struct step *step, int32_t used_ms)
{
    int32_t allowed_ms = step->match->clock.allowed_ms;
    if (used_ms > allowed_ms) {
        return FAIL_STEP(step, "took %d ms, but the turn allowed %d", used_ms, allowed_ms);
    }
    return used_ms <= most_elapsed_ms(step) ||
           FAIL_STEP(step, "took %d ms, but only %" PRId64 " passed", used_ms, step->elapsed_ms);
}

static bool check_move(const struct step *step)
{
    const struct match *match = step->match;
    const struct event *event = &step->event;
    if (event->moved.ply != match->game.ply || event->moved.seat != match_turn(match)) {
        return FAIL_STEP(step, "is ply %d by seat %d, but ply %d by seat %d was due",
                         event->moved.ply, event->moved.seat, match->game.ply, match_turn(match));
    }
    enum move_refusal refusal = game_check(&match->game, event->moved.move);
    if (refusal != MOVE_LEGAL) {
        char move[MOVE_TEXT_SIZE];
        move_format(event->moved.move, move);
        return FAIL_STEP(step, "is the illegal move %s (%s)", move, move_refusal_code(refusal));
    }
    return check_time_used(step, event->moved.used_ms);
}

static struct result result_of_board(struct game_result board)
{
    static const enum reason REASONS[] = {
        [GAME_GOAL] = REASON_GOAL,
        [GAME_REPETITION] = REASON_REPETITION,
        [GAME_NO_MOVES] = REASON_NO_MOVES,
        [GAME_MOVE_CAP] = REASON_MOVE_CAP,
    };
    return (struct result){board.winners != 0 ? OUTCOME_WIN : OUTCOME_DRAW, REASONS[board.end],
                           board.winners, 0};
}

/* The seats whose giving up would end the match in this way, a bit each. */
static unsigned quitters_of(const struct match *match, const struct result *result)
{
    unsigned seats = 0;
    for (int seat = 0; result->outcome == OUTCOME_WIN && seat < match->roster.count; seat++) {
        if (position_is_in(&match->game.position, seat) && result->winners != 0 &&
            result->winners == match_winners_without(match, seat)) {
            seats |= 1U << seat;
        }
    }
    return result->quitter != 0 ? seats & result->quitter : seats;
}

static bool check_timeout(const struct step *step, unsigned losers)
{
    const struct match *match = step->match;
    if (match->roster.status != STATUS_PLAYING || !(losers & 1U << match_turn(match))) {
        return FAIL_STEP(step, "is a timeout, but %s", "the loser's clock was not running");
    }
    return most_elapsed_ms(step) >= match->clock.allowed_ms ||
           FAIL_STEP(step, "is a timeout after %" PRId64 " ms, but the turn allowed %d",
                     step->elapsed_ms, match->clock.allowed_ms);
}

static bool check_elimination(const struct step *step)
{
    enum reason reason = step->event.eliminated.reason;
    if (reason == REASON_TIMEOUT) {
        return check_timeout(step, 1U << step->event.eliminated.seat);
    }
    return reason == REASON_RESIGNED || reason == REASON_ABANDONED ||
           FAIL_STEP(step, "puts a seat out by %s, which cannot be", reason_name(reason));
}

static bool check_ending(const struct step *step)
{
    const struct result *said = &step->event.ended;
    if (step->match->game.result.end != GAME_PLAYING) {
        struct result board = result_of_board(step->match->game.result);
        if (said->outcome != board.outcome || said->reason != board.reason) {
            return FAIL_STEP(step, "is a %s by %s, but the moves give a %s by %s",
                             outcome_name(said->outcome), reason_name(said->reason),
                             outcome_name(board.outcome), reason_name(board.reason));
        }
        return said->winners == board.winners ||
               FAIL_STEP(step, "names %s", "other winners than the moves give");
    }
    if (said->reason == REASON_TIMEOUT) {
        return check_timeout(step, quitters_of(step->match, said));
    }
    bool forfeit = quitters_of(step->match, said) != 0;
    bool voided = said->outcome == OUTCOME_VOID && said->winners == 0;
    return (said->reason == REASON_RESIGNED && forfeit) ||
           (said->reason == REASON_ABANDONED && (forfeit || voided)) ||
           ((said->reason == REASON_INCIDENT || said->reason == REASON_OPERATOR) && voided) ||
           FAIL_STEP(step, "is a %s by %s, which the moves do not bear out",
                     outcome_name(said->outcome), reason_name(said->reason));
}

struct ms_range {
    int64_t least_ms;
    int64_t most_ms;
};

/* Whether the event leaves a turn going on, rather than beginning one afresh. */
static bool continues_turn(const struct step *step)
{
    const struct event *event = &step->event;
    return event->kind == EVENT_RESUMED ||
           (event->kind == EVENT_ELIMINATED && event->eliminated.seat != match_turn(step->match)) ||
           (event->kind == EVENT_PAUSED &&
            (!cause_restarts_turn(event->paused.cause) || step->match->clock.refreshed));
}

/* What such an event may leave on the clock. */
static struct ms_range rest_of_turn(const struct step *step)
{
    const struct match *match = step->match;
    int64_t allowed_ms = match->clock.allowed_ms;
    int64_t floor_ms = step->event.kind == EVENT_PAUSED
                           ? min_ms(PAUSE_FLOOR_MS, match_whole_turn_ms(match, match_turn(match)))
                           : 0;
    int64_t ran_ms = match->roster.status == STATUS_PLAYING ? most_elapsed_ms(step) : 0;
    return (struct ms_range){max_ms(floor_ms, allowed_ms - ran_ms), max_ms(floor_ms, allowed_ms)};
}

static bool play_step(const struct step *step)
{
    const struct event *event = &step->event;
    if (!comes_in_order(step) || (event->kind == EVENT_MOVED && !check_move(step)) ||
        (event->kind == EVENT_ELIMINATED && !check_elimination(step)) ||
        (event->kind == EVENT_UNDONE && !check_time_used(step, event->undone.used_ms)) ||
        (event->kind == EVENT_ENDED && !check_ending(step))) {
        return false;
    }
    bool continues = continues_turn(step);
    struct ms_range clock = continues ? rest_of_turn(step) : (struct ms_range){0, 0};
    match_apply(&step->replay->match, event, 0);

    int turn = match_turn(&step->replay->match);
    if (event->turn != turn) {
        return FAIL_STEP(step, "gives the turn to seat %d, not %d", event->turn, turn);
    }
    if (!continues && turn != SEAT_NONE) {
        clock.least_ms = clock.most_ms = match_whole_turn_ms(&step->replay->match, turn);
    }
    int64_t nearest_ms = max_ms(clock.least_ms, min_ms(clock.most_ms, event->remaining_ms));
    return event->remaining_ms == nearest_ms ||
           FAIL_STEP(step, "leaves %d ms on the clock, where the rules give %" PRId64,
                     event->remaining_ms, nearest_ms);
}

static bool play_events(struct replay *replay, struct row_reader *reader)
{
    const struct match *match = &replay->match;
    for (int64_t last_ms = 0, at_ms = 0; row_begins(reader); last_ms = at_ms) {
        struct step step = {.replay = replay, .match = match};
        if (!transcript_read_event(reader, &step.event, &at_ms)) {
            return fail(replay, "event %" PRIu32 " cannot be read", match->seq + 1);
        }
        step.elapsed_ms = match_has_started(match) ? at_ms - last_ms : 0;
        if (!play_step(&step)) {
            return false;
        }
    }
    return match_result(match) != NULL || match_turn(match) != SEAT_NONE ||
           fail(replay, "event %" PRIu32 " is missing", match->seq + 1);
}

static bool check_payment(struct replay *replay, const char *record)
{
    const struct roster *roster = &replay->match.roster;
    const struct result *result = match_result(&replay->match);
    if (result == NULL || roster->terms.stake == 0) {
        return record == NULL || fail(replay, "it is settled, but nothing was due");
    }
    struct payment payment;
    if (record == NULL || !transcript_read_payment(record, roster, &payment)) {
        return fail(replay, "it has ended, but has no settlement that can be read");
    }
    struct settlement due = match_settlement(&replay->match, result);
    for (int seat = 0; seat < roster->count; seat++) {
        if (payment.paid.payouts[seat] != due.payouts[seat]) {
            return fail(replay, "%s was paid %" PRId64 ", but the result gives %" PRId64,
                        ID_TEXT(ID_PLAYER, roster->seats[seat].id), payment.paid.payouts[seat],
                        due.payouts[seat]);
        }
    }
    if (payment.paid.fee != due.fee) {
        return fail(replay, "the fee was %" PRId64 ", but the result gives %" PRId64,
                    payment.paid.fee, due.fee);
    }
    if (payment.paid.refund != due.refund) {
        return fail(replay, "the result calls for a %s", due.refund ? "refund" : "payout");
    }
    return payment.misdirected == 0 ||
           fail(replay, "the settlement also moves %" PRId64 " elsewhere", payment.misdirected);
}

bool replay_run(struct replay *replay, const char *transcript, const char *settlement)
{
    *replay = (struct replay){0};
    struct row_reader reader = {transcript, false};
    struct roster roster;
    if (!transcript_read_terms(&reader, &roster)) {
        return fail(replay, "its terms cannot be read");
    }
    if (roster.terms.rules_version != RULES_VERSION) {
        return fail(replay, "it was played under version %d of the rules, and these are version %d",
                    roster.terms.rules_version, RULES_VERSION);
    }
    match_init(&replay->match, &roster, 0);
    return play_events(replay, &reader) && check_payment(replay, settlement);
}
