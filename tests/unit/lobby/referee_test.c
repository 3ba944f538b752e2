#include "tests/unit/lobby/duel.h"

static void expect_refusal(struct ruling ruling, enum refusal refusal, enum move_refusal illegal)
{
    assert_int_equal(ruling.refusal, refusal);
    assert_int_equal(ruling.illegal, illegal);
    assert_null(ruling.repeat);
    assert_int_equal(ruling.decision.count, 0);
}

static void expect_settlement(const struct match *match, int64_t first, int64_t second, int64_t fee)
{
    struct settlement settlement = match_settlement(match, match_result(match));
    assert_int_equal(settlement.payouts[0], first);
    assert_int_equal(settlement.payouts[1], second);
    assert_int_equal(settlement.fee, fee);
}

static void nothing_is_played_before_the_start(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct match match;
    match_init(&match, &roster, 0);
    expect_refusal(duel_ask(&match, 0, 0, "e2", 0), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    expect_refusal(referee_resign(&match, 0, 0), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    duel_expect(referee_start(&match), "started, 0 has 90000");
    match_free(&match);
}

static void refusals_come_in_order_and_leave_the_clock_running(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    expect_refusal(duel_ask(&match, 1, 5, "?", TURN_MS + 1), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 1, 5, "?", 10), REFUSAL_STALE_PLY, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 1, 0, "?", 10), REFUSAL_NOT_YOUR_TURN, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 0, 0, "?", 10), REFUSAL_ILLEGAL_MOVE, MOVE_BAD);
    expect_refusal(duel_ask(&match, 0, 0, "e3", 10), REFUSAL_ILLEGAL_MOVE, MOVE_UNREACHABLE);
    expect_refusal(duel_ask(&match, 0, -1, "e2", 10), REFUSAL_STALE_PLY, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 0, INT64_C(1) << 32, "e2", 10), REFUSAL_STALE_PLY, MOVE_LEGAL);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");
    match_free(&match);
}

static void a_move_received_by_the_deadline_stands_however_late_it_commits(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    struct decision decision = duel_ask(&match, 0, 0, "e2", TURN_MS).decision;
    duel_expect(decision, "moved e2 by 0 in 90000, 1 has 90000");
    duel_apply(&match, decision, 100000);
    duel_expect_expiry(&match, 100000 + TURN_MS, "ended win timeout 0x1");
    match_free(&match);
}

static void a_move_sent_before_its_turn_was_announced_uses_no_time(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    duel_play(&match, "e2", 500);
    duel_expect(duel_ask(&match, 1, 1, "e8", 400).decision, "moved e8 by 1 in 0, 0 has 90000");
    match_free(&match);
}

static void only_the_same_move_from_the_same_seat_is_a_repeat(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    duel_play(&match, "a3h e8 e2", 10);
    struct ruling ruling = duel_ask(&match, 0, 0, "HA3", 20);
    assert_ptr_equal(ruling.repeat, &match.events[1]);
    assert_int_equal(ruling.refusal, REFUSAL_NONE);
    assert_int_equal(ruling.decision.count, 0);

    expect_refusal(duel_ask(&match, 0, 0, "b3h", 20), REFUSAL_STALE_PLY, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 1, 0, "a3h", 20), REFUSAL_STALE_PLY, MOVE_LEGAL);
    expect_refusal(duel_ask(&match, 0, 2, "a3h", 20), REFUSAL_STALE_PLY, MOVE_LEGAL);
    match_free(&match);
}

static void the_winning_move_and_the_result_are_one_decision(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    duel_play(&match, DUEL_ALL_BUT_WON, 0);
    assert_null(match_result(&match));
    struct decision decision = duel_ask(&match, 0, 14, "e9", 5).decision;
    duel_expect(decision, "moved e9 by 0 in 5; ended win goal 0x1");
    duel_apply(&match, decision, 5);
    expect_settlement(&match, 920, 0, 80);

    assert_non_null(duel_ask(&match, 0, 14, "e9", 6).repeat);
    expect_refusal(duel_ask(&match, 1, 15, "d2", 6), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    expect_refusal(referee_resign(&match, 0, 6), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    match_free(&match);
}

static void a_third_occurrence_draws_and_refunds(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    duel_play(&match, "e2 e8 e1 e9 e2 e8 e1", 0);
    struct decision decision = duel_ask(&match, 1, 7, "e9", 0).decision;
    duel_expect(decision, "moved e9 by 1 in 0; ended draw repetition 0");
    duel_apply(&match, decision, 0);
    expect_settlement(&match, 500, 500, 0);
    match_free(&match);
}

static void the_move_cap_draws(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    match.game.ply = GAME_PLIES_MAX - 1;
    duel_expect(duel_ask(&match, 0, GAME_PLIES_MAX - 1, "e2", 0).decision,
                "moved e2 by 0 in 0; ended draw move_cap 0");
    match_free(&match);
}

static void either_seat_may_resign_until_the_match_is_decided(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    duel_expect(referee_resign(&match, 0, 0).decision, "ended win resigned 0x2");
    duel_expect(referee_resign(&match, 1, TURN_MS).decision, "ended win resigned 0x1");
    expect_refusal(referee_resign(&match, 1, TURN_MS + 1), REFUSAL_NOT_PLAYING, MOVE_LEGAL);
    duel_apply(&match, referee_resign(&match, 0, 0).decision, 0);
    expect_settlement(&match, 0, 920, 80);
    match_free(&match);
}

static void absence_loses_unless_the_turn_runs_out_first(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, TURN_MS - RECONNECT_MS - 1);
    duel_expect_expiry(&match, TURN_MS - 1, "ended win abandoned 0x1");
    presence_arrive(&match, 1);
    presence_leave(&match, 1, TURN_MS - RECONNECT_MS + 1);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");
    match_free(&match);
}

static void reconnecting_does_not_reset_the_turn(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 0, 1000);
    duel_proceed(&match, 2000, "");
    presence_arrive(&match, 0);
    assert_int_equal(match_remaining_ms(&match, 50000), 40000);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");
    match_free(&match);
}

static void of_two_who_left_apart_the_first_loses(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 1000);
    presence_leave(&match, 0, 6001);
    duel_expect_expiry(&match, 61000, "ended win abandoned 0x1");
    match_free(&match);
}

static void everyone_gone_together_is_void_unless_one_returns(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 1000);
    presence_leave(&match, 0, 6000);
    duel_expect_expiry(&match, 61000, "ended void abandoned 0");
    presence_arrive(&match, 1);
    duel_expect_expiry(&match, 66000, "ended win abandoned 0x2");
    match_free(&match);
}

static void leaving_with_the_opponent_does_not_undo_a_timeout(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 88000);
    presence_leave(&match, 0, 89000);
    duel_expect_expiry(&match, 148000, "ended void abandoned 0");
    presence_arrive(&match, 1);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");

    presence_arrive(&match, 0);
    presence_leave(&match, 1, TURN_MS + 1);
    presence_leave(&match, 0, TURN_MS + 1);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_played_before_the_start),
        cmocka_unit_test(refusals_come_in_order_and_leave_the_clock_running),
        cmocka_unit_test(a_move_received_by_the_deadline_stands_however_late_it_commits),
        cmocka_unit_test(a_move_sent_before_its_turn_was_announced_uses_no_time),
        cmocka_unit_test(only_the_same_move_from_the_same_seat_is_a_repeat),
        cmocka_unit_test(the_winning_move_and_the_result_are_one_decision),
        cmocka_unit_test(a_third_occurrence_draws_and_refunds),
        cmocka_unit_test(the_move_cap_draws),
        cmocka_unit_test(either_seat_may_resign_until_the_match_is_decided),
        cmocka_unit_test(absence_loses_unless_the_turn_runs_out_first),
        cmocka_unit_test(reconnecting_does_not_reset_the_turn),
        cmocka_unit_test(of_two_who_left_apart_the_first_loses),
        cmocka_unit_test(everyone_gone_together_is_void_unless_one_returns),
        cmocka_unit_test(leaving_with_the_opponent_does_not_undo_a_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
