/* Four players, each alone. */
#include "tests/unit/lobby/sample_match.h"

static struct match four(int64_t stake)
{
    return sample_start((struct sample_spec){.stake = stake, .format = FORMAT_FOUR});
}

static void out_in_turn_gives_the_next_seat_a_whole_turn(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_resign(&match, 0, 30000, "eliminated 0 resigned, 1 has 90000");
    sample_expire(&match, 120000, "eliminated 1 timeout, 2 has 90000");
    sample_move(&match, "e8", 121000, "moved e8 by 2 in 1000, 3 has 90000");
    sample_move(&match, "h5", 121000, "moved h5 by 3 in 0, 2 has 90000");
    match_free(&match);
}

static void out_of_turn_leaves_the_clock_running(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_leave(&match, 0x2, 0);
    sample_resign(&match, 2, 30000, "eliminated 2 resigned, 0 has 60000");
    sample_expire(&match, 60000, "eliminated 1 abandoned, 0 has 30000");
    sample_expire(&match, TURN_MS, "ended win timeout 0x8");
    sample_expect_paid(&match, "0 0 0 1840, fee 160");
    match_free(&match);
}

static void a_seat_that_is_out_decides_nothing(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_resign(&match, 0, 0, "eliminated 0 resigned, 1 has 90000");
    assert_int_equal(referee_resign(&match, 0, 0).refusal, REFUSAL_NOT_PLAYING);
    assert_int_equal(duel_ask(&match, 0, 0, "e2", 0).refusal, REFUSAL_NOT_YOUR_TURN);
    sample_leave(&match, 0x1, 0);
    assert_int_equal(presence_remaining_ms(&match, 0, 0), -1);
    duel_expect_expiry(&match, TURN_MS, "eliminated 1 timeout, 2 has 90000");
    match_free(&match);
}

static void resigning_cannot_overtake_a_deadline(void **state)
{
    (void)state;
    struct match match = four(500);
    assert_int_equal(referee_resign(&match, 2, TURN_MS + 1).refusal, REFUSAL_NOT_PLAYING);
    match_free(&match);
}

static void those_away_go_out_in_the_order_that_they_left(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_leave(&match, 0x8, 1000);
    sample_leave(&match, 0x1, 2000);
    sample_leave(&match, 0x2, 3000);
    sample_expire(&match, 61000, "eliminated 3 abandoned, 0 has 29000");
    sample_expire(&match, 62000, "eliminated 0 abandoned, 1 has 90000");
    sample_expire(&match, 63000, "ended win abandoned 0x4");
    match_free(&match);
}

static void if_all_still_in_go_together_they_share_the_stakes_of_those_out(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_resign(&match, 1, 0, "eliminated 1 resigned, 0 has 90000");
    sample_leave(&match, 0x5, 1000);
    sample_leave(&match, 0x8, 6000);
    sample_expire(&match, 61000, "ended void abandoned 0");
    sample_expect_paid(&match, "654 0 653 653, fee 40");
    match_free(&match);
}

static void a_draw_keeps_those_out_out(void **state)
{
    (void)state;
    struct match match = four(99);
    sample_resign(&match, 0, 0, "eliminated 0 resigned, 1 has 90000");
    sample_resign(&match, 2, 0, "eliminated 2 resigned, 1 has 90000");
    duel_play(&match, "b5 h5 a5 i5 b5 h5 a5", 0);
    sample_move(&match, "i5", 0, "moved i5 by 3 in 0; ended draw repetition 0");
    sample_expect_paid(&match, "0 191 0 190, fee 15");
    match_free(&match);
}

static void a_void_with_everyone_in_costs_nothing(void **state)
{
    (void)state;
    struct match match = four(333);
    sample_suffer(&match, CAUSE_DATABASE, 0, OUTAGE_VOID_MS + 1, "ended void incident 0");
    sample_expect_paid(&match, "333 333 333 333, fee 0");
    match_free(&match);
}

static void a_pause_outlasts_an_elimination(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_suffer(&match, CAUSE_HANDOVER, 30000, 31000, "paused handover, 0 has 60000");
    sample_resign(&match, 3, 40000, "eliminated 3 resigned, 0 has 60000");
    sample_resign(&match, 0, 41000, "eliminated 0 resigned, 1 has 90000");
    assert_int_equal(match_turn_deadline_ms(&match), NEVER_MS);
    duel_proceed(&match, 42000, "");
    sample_arrive(&match, 0x2);
    duel_proceed(&match, 43000, "resumed, 1 has 90000");
    match_free(&match);
}

static void an_elimination_in_an_unrecorded_pause_charges_the_mover_nothing(void **state)
{
    (void)state;
    struct match match = four(500);
    assert_true(pause_begin(&match, CAUSE_HANDOVER, 30000, 30000));
    sample_resign(&match, 3, 200000, "eliminated 3 resigned, 0 has 60000");
    duel_proceed(&match, 210000, "paused handover, 0 has 60000");
    match_free(&match);
}

static void the_one_fresh_start_belongs_to_the_turn(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_suffer(&match, CAUSE_STALL, 0, 0, "paused stall, 0 has 90000");
    sample_arrive(&match, 0xf);
    duel_proceed(&match, 0, "resumed, 0 has 90000");
    sample_resign(&match, 2, 10000, "eliminated 2 resigned, 0 has 80000");
    sample_suffer(&match, CAUSE_STALL, 20000, 20000, "paused stall, 0 has 70000");
    sample_arrive(&match, 0xf);
    sample_resign(&match, 0, 20000, "eliminated 0 resigned, 1 has 90000");
    duel_proceed(&match, 20000, "resumed, 1 has 90000");
    sample_suffer(&match, CAUSE_STALL, 50000, 50000, "paused stall, 1 has 90000");
    match_free(&match);
}

static void after_an_incident_the_absent_forfeit_to_whoever_came_back(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_suffer(&match, CAUSE_CRASH, 0, 0, "paused crash, 0 has 90000");
    duel_expect_expiry(&match, RETURN_MS, "ended void incident 0");
    sample_arrive(&match, 0x4);
    sample_leave(&match, 0x4, 1000);
    sample_expire(&match, RETURN_MS, "eliminated 0 abandoned, 1 has 90000");
    sample_expire(&match, RETURN_MS, "eliminated 1 abandoned, 2 has 90000");
    sample_expire(&match, RETURN_MS, "ended win abandoned 0x4");
    match_free(&match);
}

static void the_return_of_one_who_is_out_forfeits_nobody(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_resign(&match, 2, 0, "eliminated 2 resigned, 0 has 90000");
    sample_suffer(&match, CAUSE_CRASH, 0, 0, "paused crash, 0 has 90000");
    sample_arrive(&match, 0x4);
    sample_expire(&match, RETURN_MS, "ended void incident 0");
    sample_expect_paid(&match, "654 653 0 653, fee 40");
    match_free(&match);
}

/* Seat 0 spends its walls and walks into a dead end, which seats 1 and 2 then stop up. */
static void a_seat_with_no_move_is_skipped_at_no_cost(void **state)
{
    (void)state;
    struct match match = four(500);
    duel_play(&match,
              "a1v a6 d9 i6  g1h a7 c9 i7  g3h a8 b9 i8  g5h a7 b8 i9  g7h a6 b7 h9  d1 a5 b6 g9 "
              "c1 a6 b5 f9  c2 a5 c5 e9  c3 a6 c4 d9  b3 a5 c3 c9  a3 a4 e3h b9  a2 a3 b3 b8 "
              "a1 a2 a3 b7",
              0);
    duel_proceed(&match, 5000, "moved - by 0 in 0, 1 has 90000");
    assert_int_equal(match.game.ply, 53);
    sample_expect_restored(&match);
    match_free(&match);
}

static void a_stored_elimination_must_be_possible(void **state)
{
    (void)state;
    struct match match = four(500);
    sample_resign(&match, 1, 0, "eliminated 1 resigned, 0 has 90000");
    struct event event = referee_resign(&match, 2, 0).decision.events[0];
    for (int seat = SEAT_NONE; seat <= SEATS_MAX; seat++) {
        event.eliminated.seat = seat;
        assert_int_equal(match_may_follow(&match, &event), seat == 0 || seat == 2 || seat == 3);
    }
    sample_resign(&match, 2, 0, "eliminated 2 resigned, 0 has 90000");
    event.seq++;
    event.eliminated.seat = 3;
    assert_false(match_may_follow(&match, &event));

    event = referee_resign(&match, 3, 0).decision.events[0];
    assert_true(match_may_follow(&match, &event));
    event.ended.winners = 0x2;
    assert_false(match_may_follow(&match, &event));
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(out_in_turn_gives_the_next_seat_a_whole_turn),
        cmocka_unit_test(out_of_turn_leaves_the_clock_running),
        cmocka_unit_test(a_seat_that_is_out_decides_nothing),
        cmocka_unit_test(resigning_cannot_overtake_a_deadline),
        cmocka_unit_test(those_away_go_out_in_the_order_that_they_left),
        cmocka_unit_test(if_all_still_in_go_together_they_share_the_stakes_of_those_out),
        cmocka_unit_test(a_draw_keeps_those_out_out),
        cmocka_unit_test(a_void_with_everyone_in_costs_nothing),
        cmocka_unit_test(a_pause_outlasts_an_elimination),
        cmocka_unit_test(an_elimination_in_an_unrecorded_pause_charges_the_mover_nothing),
        cmocka_unit_test(the_one_fresh_start_belongs_to_the_turn),
        cmocka_unit_test(after_an_incident_the_absent_forfeit_to_whoever_came_back),
        cmocka_unit_test(the_return_of_one_who_is_out_forfeits_nobody),
        cmocka_unit_test(a_seat_with_no_move_is_skipped_at_no_cost),
        cmocka_unit_test(a_stored_elimination_must_be_possible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
