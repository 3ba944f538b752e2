#include "tests/unit/lobby/sample_match.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/base/memory.h"

struct roster sample_lobby(struct sample_spec spec)
{
    struct terms terms = duel_lobby(0).terms;
    terms.stake = spec.stake;
    terms.mode = spec.mode;
    terms.format = spec.format;
    terms.clock = spec.clock;
    struct roster roster = roster_new(DUEL_ID, &terms);
    roster_open(&roster, &(struct player){.id = 1}, &spec.company);
    for (int id = 2; roster.status == STATUS_OPEN; id++) {
        assert_int_equal(roster_join(&roster, &(struct player){.id = id}, NULL), REFUSAL_NONE);
    }
    return roster;
}

struct match sample_start(struct sample_spec spec)
{
    struct roster roster = sample_lobby(spec);
    struct match match;
    match_init(&match, &roster, 0);
    sample_arrive(&match, roster_accounts(&roster));
    duel_apply(&match, referee_start(&match), 0);
    return match;
}

static void expect_and_apply(struct match *match, struct ruling ruling, int64_t now_ms,
                             const char *events)
{
    assert_int_equal(ruling.refusal, REFUSAL_NONE);
    duel_expect(ruling.decision, events);
    duel_apply(match, ruling.decision, now_ms);
    sample_expect_restored(match);
}

void sample_move(struct match *match, const char *move, int64_t now_ms, const char *events)
{
    expect_and_apply(match, duel_ask(match, match_turn(match), match->game.ply, move, now_ms),
                     now_ms, events);
}

void sample_resign(struct match *match, int seat, int64_t now_ms, const char *events)
{
    expect_and_apply(match, referee_resign(match, seat, now_ms), now_ms, events);
}

void sample_undo(struct match *match, int seat, int64_t now_ms, const char *events)
{
    expect_and_apply(match, referee_undo(match, seat, now_ms), now_ms, events);
}

void sample_expire(struct match *match, int64_t deadline_ms, const char *events)
{
    assert_int_equal(referee_next_expiry(match).deadline_ms, deadline_ms);
    expect_and_apply(match, (struct ruling){.decision = referee_expire(match)}, deadline_ms,
                     events);
}

void sample_suffer(struct match *match, enum cause cause, int64_t from_ms, int64_t to_ms,
                   const char *events)
{
    assert_true(pause_begin(match, cause, from_ms, from_ms));
    pause_end(match, to_ms);
    expect_and_apply(match, (struct ruling){.decision = referee_proceed(match, to_ms)}, to_ms,
                     events);
}

void sample_arrive(struct match *match, unsigned seats)
{
    for (; seats != 0; seats &= seats - 1) {
        presence_arrive(match, __builtin_ctz(seats));
    }
}

void sample_leave(struct match *match, unsigned seats, int64_t now_ms)
{
    for (; seats != 0; seats &= seats - 1) {
        presence_leave(match, __builtin_ctz(seats), now_ms);
    }
}

void sample_expect_paid(const struct match *match, const char *paid)
{
    struct settlement settlement = match_settlement(match, match_result(match));
    char text[128] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    for (int seat = 0; seat < match->roster.count; seat++) {
        fprintf(out, "%s%d", seat > 0 ? " " : "", (int)settlement.payouts[seat]);
    }
    fprintf(out, ", fee %d", (int)settlement.fee);
    fclose(out);
    assert_string_equal(text, paid);
}

static void expect_same_game(const struct game *game, const struct game *other)
{
    const struct position *position = &game->position;
    assert_int_equal(game->ply, other->ply);
    assert_int_equal(game_turn(game), game_turn(other));
    assert_int_equal(game->history.count, other->history.count);
    assert_int_equal(position->still_in, other->position.still_in);
    assert_memory_equal(&position->walls, &other->position.walls, sizeof position->walls);
    assert_memory_equal(position->marked, other->position.marked, sizeof position->marked);
    assert_memory_equal(position->seats, other->position.seats, sizeof position->seats);
}

void sample_expect_restored(const struct match *match)
{
    struct event *stored = memory_copy(match->events, match->seq * sizeof *stored);
    for (uint32_t i = 0; i < match->seq; i++) {
        if (stored[i].kind == EVENT_MOVED) {
            stored[i].moved.bank_ms = 0;
        }
    }
    struct match restored;
    assert_true(match_restore(&restored, &match->roster, stored, match->seq, 0));
    free(stored);
    expect_same_game(&restored.game, &match->game);
    assert_int_equal(restored.roster.status, match->roster.status);
    assert_int_equal(restored.undos, match->undos);
    assert_int_equal(restored.clock.allowed_ms, match->clock.allowed_ms);
    assert_int_equal(restored.clock.refreshed, match->clock.refreshed);
    assert_memory_equal(restored.clock.banks_ms, match->clock.banks_ms,
                        sizeof match->clock.banks_ms);
    match_free(&restored);
}
