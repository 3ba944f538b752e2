#include "tests/unit/lobby/sample_match.h"

static struct match teams(int64_t stake)
{
    return sample_start(
        (struct sample_spec){.stake = stake, .mode = MODE_CENTER, .format = FORMAT_TEAMS});
}

static void partners_split_the_win(void **state)
{
    (void)state;
    struct match match = teams(333);
    duel_play(&match, "e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5 a1h", 0);
    sample_move(&match, "e5", 0, "moved e5 by 1 in 0; ended win goal 0xa");
    sample_expect_paid(&match, "0 613 0 613, fee 106");
    assert_int_equal(terms_quote(&match.roster.terms).payout, 613);
    match_free(&match);
}

static void a_unit_left_over_goes_to_the_first_seat(void **state)
{
    (void)state;
    struct match match = teams(99);
    sample_resign(&match, 3, 0, "ended win resigned 0x5");
    sample_expect_paid(&match, "183 0 182 0, fee 31");
    assert_int_equal(terms_quote(&match.roster.terms).payout, 182);
    match_free(&match);
}

static void either_partners_resignation_timeout_or_absence_loses_for_both(void **state)
{
    (void)state;
    struct match match = teams(500);
    duel_expect(referee_resign(&match, 2, 0).decision, "ended win resigned 0xa");
    duel_play(&match, "e2", 0);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x5");
    sample_leave(&match, 0x4, 1000);
    sample_expire(&match, 61000, "ended win abandoned 0xa");
    assert_int_equal(match_result(&match)->quitter, 0x4);
    match_free(&match);
}

static void of_several_away_the_earliest_loses_unless_all_went_together(void **state)
{
    (void)state;
    struct match match = teams(500);
    sample_leave(&match, 0x8, 1000);
    sample_leave(&match, 0x3, 1001);
    duel_expect_expiry(&match, 61000, "ended win abandoned 0x5");
    sample_leave(&match, 0x4, 6000);
    sample_expire(&match, 61000, "ended void abandoned 0");
    sample_expect_paid(&match, "500 500 500 500, fee 0");
    match_free(&match);
}

static void after_an_incident_a_team_that_is_not_all_back_forfeits(void **state)
{
    (void)state;
    struct match match = teams(500);
    sample_suffer(&match, CAUSE_CRASH, 0, 1000, "paused crash, 0 has 90000");
    sample_arrive(&match, 0xa);
    sample_expire(&match, 1000 + RETURN_MS, "ended win abandoned 0xa");
    match_free(&match);
}

static void if_neither_team_is_all_back_the_match_is_void(void **state)
{
    (void)state;
    struct match match = teams(500);
    sample_suffer(&match, CAUSE_CRASH, 0, 1000, "paused crash, 0 has 90000");
    sample_arrive(&match, 0x4);
    duel_expect_expiry(&match, 1000 + RETURN_MS, "ended void incident 0");
    sample_arrive(&match, 0x8);
    duel_expect_expiry(&match, 1000 + RETURN_MS, "ended void incident 0");
    sample_arrive(&match, 0x2);
    duel_expect_expiry(&match, 1000 + RETURN_MS, "ended win abandoned 0xa");
    match_free(&match);
}

static void the_turn_waits_for_each_seat_that_is_not_yet_back(void **state)
{
    (void)state;
    struct match match = teams(500);
    sample_suffer(&match, CAUSE_CRASH, 0, 1000, "paused crash, 0 has 90000");
    sample_arrive(&match, 0xb);
    duel_proceed(&match, 2000, "resumed, 0 has 90000");
    duel_play(&match, "e2 b5", 3000);
    duel_proceed(&match, 3000, "paused awaiting_player, 2 has 90000");
    duel_expect_expiry(&match, 1000 + RETURN_MS, "ended win abandoned 0xa");
    sample_arrive(&match, 0x4);
    duel_proceed(&match, 110000, "resumed, 2 has 90000");
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partners_split_the_win),
        cmocka_unit_test(a_unit_left_over_goes_to_the_first_seat),
        cmocka_unit_test(either_partners_resignation_timeout_or_absence_loses_for_both),
        cmocka_unit_test(of_several_away_the_earliest_loses_unless_all_went_together),
        cmocka_unit_test(after_an_incident_a_team_that_is_not_all_back_forfeits),
        cmocka_unit_test(if_neither_team_is_all_back_the_match_is_void),
        cmocka_unit_test(the_turn_waits_for_each_seat_that_is_not_yet_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
