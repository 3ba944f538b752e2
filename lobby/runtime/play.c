#include "lobby/runtime/play.h"

#include "engine/base/instant.h"
#include "engine/visibility.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/joint_disconnects.h"
#include "lobby/runtime/seat_connections.h"

void play_commit(struct live_match *live, const struct decision *decision, int64_t caused_ms)
{
    struct write write = {.kind = WRITE_EVENT, .decision = *decision, .caused_ms = caused_ms};
    const struct event *last = &decision->events[decision->count - 1];
    if (last->kind == EVENT_ENDED) {
        int64_t wallets[SEATS_MAX];
        roster_player_ids(&live->match.roster, wallets);
        struct settlement settlement = match_settlement(&live->match, &last->ended);
        write.kind = WRITE_END;
        write.posting = posting_settle(live->id, &settlement, wallets);
    }
    live_match_write(live, &write);
}

static void note_departure(const struct live_match *live, int seat, bool quit, enum reason reason,
                           int64_t delay_ms)
{
    if (quit && (reason == REASON_TIMEOUT || reason == REASON_ABANDONED)) {
        live_match_note(live, seat, (struct note){.kind = NOTE_EXPIRED, .delay_ms = delay_ms});
    }
    if (live->connections[seat].socket_id != 0) {
        live_match_note(live, seat, (struct note){.kind = NOTE_CONNECTED});
    }
}

static void note_ending(const struct live_match *live, const struct result *result,
                        int64_t delay_ms)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        bool quit = result->outcome == OUTCOME_VOID || (result->quitter & 1U << seat) != 0;
        if (presence_matters(&live->match, seat)) {
            note_departure(live, seat, quit, result->reason, delay_ms);
        }
    }
}

/* Updates the stats and the timeline. The event committed `waited_ms` after what caused it. */
static void record_event(const struct live_match *live, const struct event *event,
                         int64_t waited_ms)
{
    struct runtime_stats *stats = live->node->stats;
    switch (event->kind) {
    case EVENT_STARTED:
        stats->starts++;
        break;
    case EVENT_MOVED:
        histogram_add(&stats->turn_used_ms, event->moved.used_ms);
        histogram_add(&stats->move_ms, waited_ms);
        if (waited_ms >= NOTE_DELAY_MIN_MS) {
            live_match_note(live, event->moved.seat,
                            (struct note){.kind = NOTE_DELAYED, .delay_ms = waited_ms});
        }
        break;
    case EVENT_ELIMINATED:
        note_departure(live, event->eliminated.seat, true, event->eliminated.reason, waited_ms);
        break;
    case EVENT_PAUSED:
        stats->pauses[event->paused.cause]++;
        break;
    case EVENT_ENDED:
        stats->endings[event->ended.outcome][event->ended.reason]++;
        histogram_add(&stats->payout_ms, waited_ms);
        note_ending(live, &event->ended, waited_ms);
        break;
    default:
        break;
    }
}

void play_committed(struct live_match *live, const struct write *write)
{
    const struct runtime_options *options = live->node->options;
    int64_t now_ms = live_match_now_ms(live);
    for (int i = 0; i < write->decision.count; i++) {
        match_apply(&live->match, &write->decision.events[i], now_ms);
        const struct event *event = &live->match.events[live->match.seq - 1];
        connections_announce(live, event);
        record_event(live, event, now_ms - write->caused_ms);
        if (options->on_event != NULL) {
            options->on_event(options->context, &live->match, event);
        }
    }
    if (live->match.roster.status == STATUS_PLAYING) {
        const struct roster *roster = &live->match.roster;
        int mover = roster_seat_of(roster, roster->seats[match_turn(&live->match)].id);
        match_allow_for_lag(&live->match, connections_lag_ms(live, mover));
        connections_ping_early(live, now_ms);
    }
}

static void request_ai_move(struct live_match *live, int64_t now_ms)
{
    const struct match *match = &live->match;
    int seat = match_turn(match);
    struct game seen = match->game;
    seen.position = visibility_of(&seen.position, seat);
    struct ai_request ai_request = {
        .match_id = live->id,
        .seq = match->seq,
        .level = player_computer_level(&match->roster.seats[seat]),
        .remaining_ms = match_remaining_ms(match, now_ms),
        .game = &seen,
        .blocked = live->ai.blocked,
    };
    live->node->options->request_ai_move(live->node->options->context, &ai_request);
}

/* The computer's move, if it is to move and has one. The search is the caller's: we ask for a move,
 * and referee it like any other. */
static struct decision computer_decide(struct live_match *live, int64_t now_ms)
{
    const struct match *match = &live->match;
    struct ai_turn *turn = &live->ai;
    int seat = match_turn(match);
    if (match->roster.status != STATUS_PLAYING ||
        player_computer_level(&match->roster.seats[seat]) == 0) {
        return (struct decision){0};
    }
    if (turn->seq != match->seq) {
        *turn = (struct ai_turn){.seq = match->seq};
        request_ai_move(live, now_ms);
    }
    if (!turn->answered) {
        return (struct decision){0};
    }
    turn->answered = false;
    struct move_command command = {match->game.ply, true, turn->move, now_ms, 0};
    struct ruling ruling = referee_move(match, seat, &command);
    if (ruling.illegal == MOVE_WALL_BLOCKED) {
        walls_add(&turn->blocked, turn->move.at);
        request_ai_move(live, now_ms);
    }
    return ruling.decision;
}

static struct decision operator_ending(struct live_match *live)
{
    const struct match *match = &live->match;
    struct intervention_effect effect = live_match_interventions(live);
    if (effect.voided) {
        return referee_void(match, REASON_OPERATOR);
    }
    bool too_long =
        effect.voiding_ms != NEVER_MS &&
        live_match_may_enforce(live, effect.voiding_ms + match->roster.terms.timing.outage_void_ms);
    return too_long ? referee_void(match, REASON_INCIDENT) : (struct decision){0};
}

/* A socket whose token is still being checked may carry a move that came before the pause. */
static bool awaits_tokens(struct live_match *live)
{
    const struct match *match = &live->match;
    return match->pause.owes_event && match->roster.status == STATUS_PLAYING &&
           !live->unconfirmed && !live_match_knows_senders(live, match->pause.declared_ms);
}

void play_advance(struct live_match *live)
{
    /* Input is read before a stall is declared, and must not resume a match about to pause. */
    if (incident_loop_has_stalled(live->node->incidents, live_match_now_ms(live))) {
        live_match_reached(live, live->node->heard_through_ms + 1);
        return;
    }
    if (awaits_tokens(live) || joint_disconnects_may_prove_mass(live)) {
        return;
    }
    int64_t now_ms = live_match_now_ms(live);
    struct decision decision = operator_ending(live);
    if (decision.count == 0) {
        decision = referee_proceed(&live->match, now_ms);
    }
    if (decision.count == 0) {
        decision = computer_decide(live, now_ms);
    }
    if (decision.count > 0) {
        play_commit(live, &decision, now_ms);
        return;
    }
    struct expiry expiry = referee_next_expiry(&live->match);
    if (live_match_may_enforce(live, expiry.deadline_ms) &&
        joint_disconnects_allow_forfeit(live, &expiry)) {
        decision = referee_expire(&live->match);
        play_commit(live, &decision, expiry.deadline_ms);
    }
}
