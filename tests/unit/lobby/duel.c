#include "tests/unit/lobby/duel.h"

#include <stdio.h>
#include <string.h>

struct roster duel_lobby(int players)
{
    struct terms terms = {
        .stake = 500,
        .fee_bps = 800,
        .rules_version = RULES_VERSION,
        .timing = {TURN_MS, RECONNECT_MS, READY_MS, RTT_MAX_MS, 15000, RETURN_MS, OUTAGE_VOID_MS},
    };
    struct roster roster = roster_new(DUEL_ID, &terms);
    for (int id = 1; id <= players; id++) {
        assert_int_equal(roster_join(&roster, &(struct player){.id = id}, NULL), REFUSAL_NONE);
    }
    return roster;
}

void duel_start(struct match *match)
{
    struct roster roster = duel_lobby(2);
    match_init(match, &roster, 0);
    presence_arrive(match, 0);
    presence_arrive(match, 1);
    duel_apply(match, referee_start(match), 0);
}

void duel_apply(struct match *match, struct decision decision, int64_t now_ms)
{
    for (int i = 0; i < decision.count; i++) {
        match_apply(match, &decision.events[i], now_ms);
    }
}

struct ruling duel_ask(const struct match *match, int seat, int64_t ply, const char *move,
                       int64_t received_ms)
{
    struct move_command command = {.ply = ply, .received_ms = received_ms};
    command.readable = move_parse(move, strcspn(move, " "), &command.move);
    return referee_move(match, seat, &command);
}

void duel_play(struct match *match, const char *moves, int64_t now_ms)
{
    for (; *moves != '\0'; moves += strspn(moves, " ")) {
        struct ruling ruling = duel_ask(match, match_turn(match), match->game.ply, moves, now_ms);
        assert_int_equal(ruling.refusal, REFUSAL_NONE);
        duel_apply(match, ruling.decision, now_ms);
        moves += strcspn(moves, " ");
    }
}

static void describe(FILE *out, const struct event *event)
{
    fputs(event_kind_name(event->kind), out);
    if (event->kind == EVENT_MOVED) {
        char move[MOVE_TEXT_SIZE];
        move_format(event->moved.move, move);
        fprintf(out, " %s by %d in %d", move, event->moved.seat, event->moved.used_ms);
    } else if (event->kind == EVENT_ELIMINATED) {
        fprintf(out, " %d %s", event->eliminated.seat, reason_name(event->eliminated.reason));
    } else if (event->kind == EVENT_UNDONE) {
        fprintf(out, " to %d", event->undone.ply);
    } else if (event->kind == EVENT_PAUSED) {
        fprintf(out, " %s", cause_name(event->paused.cause));
    } else if (event->kind == EVENT_ENDED) {
        fprintf(out, " %s %s %#x", outcome_name(event->ended.outcome),
                reason_name(event->ended.reason), event->ended.winners);
    }
    if (event->turn != SEAT_NONE) {
        fprintf(out, ", %d has %d", event->turn, event->remaining_ms);
    }
}

void duel_expect(struct decision decision, const char *events)
{
    char text[128] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    for (int i = 0; i < decision.count; i++) {
        fputs(i > 0 ? "; " : "", out);
        describe(out, &decision.events[i]);
    }
    fclose(out);
    assert_string_equal(text, events);
}

void duel_proceed(struct match *match, int64_t now_ms, const char *events)
{
    struct decision decision = referee_proceed(match, now_ms);
    duel_expect(decision, events);
    duel_apply(match, decision, now_ms);
}

void duel_expect_expiry(const struct match *match, int64_t deadline_ms, const char *ending)
{
    assert_int_equal(referee_next_expiry(match).deadline_ms, deadline_ms);
    duel_expect(referee_expire(match), ending);
}
