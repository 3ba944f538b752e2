#include <string.h>

#include "lobby/match/pause.h"
#include "tests/unit/lobby/duel.h"

enum {
    STARTED,
    PAUSED,
    RESUMED,
    FIRST_MOVE,
    WINNING_MOVE = FIRST_MOVE + 14,
    ENDED,
    EVENTS,
};

/* A match as it is stored, with room for one event too many. */
struct stored {
    struct roster roster;
    struct event events[EVENTS + 1];
    uint32_t count;
};

/* The first `count` events of a won game. */
static struct stored store(uint32_t count)
{
    struct match match;
    duel_start(&match);
    pause_begin(&match, CAUSE_STALL, 0, 0);
    pause_end(&match, 0);
    duel_proceed(&match, 0, "paused stall, 0 has 90000");
    presence_arrive(&match, 0);
    duel_proceed(&match, 0, "resumed, 0 has 90000");
    duel_play(&match, DUEL_ALL_BUT_WON " e9", 0);
    assert_int_equal(match.seq, EVENTS);

    struct stored stored = {.roster = match.roster, .count = count};
    stored.roster.status = count == EVENTS ? STATUS_ENDED : STATUS_PLAYING;
    memcpy(stored.events, match.events, EVENTS * sizeof *match.events);
    match_free(&match);
    return stored;
}

static bool restores(const struct stored *stored)
{
    struct match match;
    bool restored = match_restore(&match, &stored->roster, stored->events, stored->count, 0);
    match_free(&match);
    return restored;
}

/* The first `count` events restore, but not after `damage` to the variable `stored`. */
#define EXPECT_REFUSED(count, damage)        \
    do {                                     \
        struct stored stored = store(count); \
        assert_true(restores(&stored));      \
        (damage);                            \
        assert_false(restores(&stored));     \
    } while (0)

static void put(struct stored *stored, uint32_t index, uint32_t original)
{
    stored->events[index] = stored->events[original];
    stored->events[index].seq = index + 1;
    stored->count = index + 1;
}

static void play_goes_on_from_any_committed_event(void **state)
{
    (void)state;
    for (uint32_t count = RESUMED + 1; count <= WINNING_MOVE; count++) {
        struct stored stored = store(count);
        struct match match;
        assert_true(match_restore(&match, &stored.roster, stored.events, count, 4000));
        assert_int_equal(match_turn_deadline_ms(&match), 4000 + TURN_MS);
        assert_int_equal(match.game.ply, count - FIRST_MOVE);

        duel_play(&match, &(DUEL_ALL_BUT_WON " e9")[(size_t)match.game.ply * 3], 5000);
        assert_int_equal(match.seq, EVENTS);
        assert_int_equal(match_result(&match)->winners, 0x1);
        match_free(&match);
    }
}

static void a_pause_and_an_ending_come_back(void **state)
{
    (void)state;
    struct stored stored = store(PAUSED + 1);
    struct match match;
    assert_true(match_restore(&match, &stored.roster, stored.events, stored.count, 0));
    assert_int_equal(match.roster.status, STATUS_PAUSED);
    assert_int_equal(match_turn_deadline_ms(&match), NEVER_MS);
    match_free(&match);

    stored = store(EVENTS);
    assert_true(match_restore(&match, &stored.roster, stored.events, stored.count, 0));
    assert_int_equal(match_result(&match)->reason, REASON_GOAL);
    assert_int_equal(match_settlement(&match, match_result(&match)).payouts[0], 920);
    match_free(&match);
}

static void only_a_match_that_never_started_has_no_events(void **state)
{
    (void)state;
    struct stored stored = store(0);
    for (enum status status = STATUS_OPEN; status <= STATUS_CLOSED; status++) {
        stored.roster.status = status;
        assert_int_equal(restores(&stored), status_is_lobby(status) || status == STATUS_CLOSED);
    }
}

static void a_status_that_disagrees_with_the_events_is_refused(void **state)
{
    (void)state;
    EXPECT_REFUSED(EVENTS, stored.roster.status = STATUS_PLAYING);
    EXPECT_REFUSED(FIRST_MOVE, stored.roster.status = STATUS_ENDED);
    EXPECT_REFUSED(FIRST_MOVE, stored.roster.status = STATUS_READYING);
    EXPECT_REFUSED(WINNING_MOVE, stored.count++);
    EXPECT_REFUSED(EVENTS, stored.roster.terms.rules_version++);
}

static void events_out_of_order_are_refused(void **state)
{
    (void)state;
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].seq++);
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].seq--);
    EXPECT_REFUSED(1, put(&stored, STARTED, FIRST_MOVE));
    EXPECT_REFUSED(1, put(&stored, STARTED + 1, STARTED));
    EXPECT_REFUSED(1, put(&stored, STARTED + 1, RESUMED));
    EXPECT_REFUSED(1, put(&stored, PAUSED + 1, FIRST_MOVE));
    EXPECT_REFUSED(1, put(&stored, WINNING_MOVE + 1, PAUSED));
    EXPECT_REFUSED(EVENTS, put(&stored, ENDED + 1, ENDED));
    EXPECT_REFUSED(EVENTS, stored.events[PAUSED].kind = (enum event_kind)9);
}

static void a_wrong_move_is_refused(void **state)
{
    (void)state;
    EXPECT_REFUSED(EVENTS, stored.events[FIRST_MOVE].moved.seat = 1);
    EXPECT_REFUSED(EVENTS, stored.events[FIRST_MOVE].moved.ply = 1);
    EXPECT_REFUSED(EVENTS, stored.events[FIRST_MOVE].moved.move = move_skip());
}

static void an_impossible_result_is_refused(void **state)
{
    (void)state;
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended.winners = 0);
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended.winners = 0x4);
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended.outcome = OUTCOME_DRAW);
}

static void a_result_that_the_board_contradicts_is_refused(void **state)
{
    (void)state;
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended.winners = 0x2);
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended.reason = REASON_TIMEOUT);
    EXPECT_REFUSED(EVENTS, put(&stored, WINNING_MOVE, ENDED));
    struct result draw = {OUTCOME_DRAW, REASON_REPETITION, 0, 0};
    EXPECT_REFUSED(EVENTS, stored.events[ENDED].ended = draw);
}

static void a_draw_a_forfeit_and_a_void_come_back(void **state)
{
    (void)state;
    struct match matches[3];
    for (int i = 0; i < 3; i++) {
        duel_start(&matches[i]);
    }
    duel_play(&matches[0], "e2 e8 e1 e9 e2 e8 e1 e9", 0);
    duel_apply(&matches[1], referee_expire(&matches[1]), 0);
    presence_leave(&matches[2], 0, 0);
    presence_leave(&matches[2], 1, 0);
    duel_apply(&matches[2], referee_expire(&matches[2]), 0);

    static const enum outcome OUTCOMES[] = {OUTCOME_DRAW, OUTCOME_WIN, OUTCOME_VOID};
    for (int i = 0; i < 3; i++) {
        struct match match;
        assert_true(
            match_restore(&match, &matches[i].roster, matches[i].events, matches[i].seq, 0));
        assert_int_equal(match_result(&match)->outcome, OUTCOMES[i]);
        match_free(&match);
        match_free(&matches[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(play_goes_on_from_any_committed_event),
        cmocka_unit_test(a_pause_and_an_ending_come_back),
        cmocka_unit_test(only_a_match_that_never_started_has_no_events),
        cmocka_unit_test(a_status_that_disagrees_with_the_events_is_refused),
        cmocka_unit_test(events_out_of_order_are_refused),
        cmocka_unit_test(a_wrong_move_is_refused),
        cmocka_unit_test(an_impossible_result_is_refused),
        cmocka_unit_test(a_result_that_the_board_contradicts_is_refused),
        cmocka_unit_test(a_draw_a_forfeit_and_a_void_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
