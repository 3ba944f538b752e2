/* The 3, 5 and 10 minute clocks. */
#include "tests/unit/lobby/sample_match.h"

static struct match three_minutes(int64_t stake)
{
    return sample_start((struct sample_spec){.stake = stake, .clock = CLOCK_KIND_3M});
}

static void resume(struct match *match, int64_t now_ms, const char *events)
{
    sample_arrive(match, 0x3);
    duel_proceed(match, now_ms, events);
}

static void each_player_has_that_long_for_the_whole_game(void **state)
{
    (void)state;
    static const int32_t banks_ms[] = {[CLOCK_KIND_3M] = 180000, 300000, 600000};
    for (enum clock_kind clock = CLOCK_KIND_3M; clock <= CLOCK_KIND_10M; clock++) {
        struct match match = sample_start((struct sample_spec){.clock = clock});
        assert_int_equal(match_bank_ms(&match, 0, 1000), banks_ms[clock] - 1000);
        assert_int_equal(match_bank_ms(&match, 1, 1000), banks_ms[clock]);
        sample_expire(&match, banks_ms[clock], "ended win timeout 0x2");
        match_free(&match);
    }
}

static void a_bank_pays_for_its_own_turns_only(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    sample_move(&match, "e2", 100000, "moved e2 by 0 in 100000, 1 has 180000");
    sample_move(&match, "e8", 105000, "moved e8 by 1 in 5000, 0 has 80000");
    assert_int_equal(match.events[2].moved.bank_ms, 175000);
    sample_expire(&match, 185000, "ended win timeout 0x2");
    match_free(&match);
}

static void with_a_stake_the_earlier_of_turn_and_bank_counts(void **state)
{
    (void)state;
    struct match match = three_minutes(500);
    duel_expect_expiry(&match, TURN_MS, "ended win timeout 0x2");
    sample_move(&match, "e2", 80000, "moved e2 by 0 in 80000, 1 has 90000");
    sample_move(&match, "e8", 80000, "moved e8 by 1 in 0, 0 has 90000");
    assert_int_equal(match_bank_ms(&match, 0, 81000), 99000);
    sample_move(&match, "e3", 140000, "moved e3 by 0 in 60000, 1 has 90000");
    sample_move(&match, "e7", 140000, "moved e7 by 1 in 0, 0 has 40000");
    sample_expire(&match, 180000, "ended win timeout 0x2");
    sample_expect_paid(&match, "0 920, fee 80");
    match_free(&match);
}

static void database_time_comes_out_of_no_bank(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    duel_apply(&match, duel_ask(&match, 0, 0, "e2", 1000).decision, 9000);
    assert_int_equal(match_bank_ms(&match, 0, 9000), 179000);
    assert_int_equal(match_bank_ms(&match, 1, 9000), 180000);
    match_free(&match);
}

static void a_move_with_the_last_millisecond_stands(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    assert_int_equal(duel_ask(&match, 0, 0, "e2", 180001).refusal, REFUSAL_NOT_PLAYING);
    sample_move(&match, "e2", 180000, "moved e2 by 0 in 180000, 1 has 180000");
    sample_move(&match, "e8", 181000, "moved e8 by 1 in 1000, 0 has 0");
    sample_expire(&match, 181000, "ended win timeout 0x2");
    match_free(&match);
}

static void the_bank_runs_on_while_its_player_is_away(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    sample_leave(&match, 0x1, 1000);
    sample_arrive(&match, 0x1);
    assert_int_equal(duel_ask(&match, 0, 0, "e5", 40000).refusal, REFUSAL_ILLEGAL_MOVE);
    assert_int_equal(match_bank_ms(&match, 0, 50000), 130000);
    match_free(&match);
}

static void an_interrupted_turn_gets_the_bank_it_began_with_once(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    duel_play(&match, "e2 e8", 30000);
    sample_suffer(&match, CAUSE_STALL, 70000, 75000, "paused stall, 0 has 150000");
    assert_int_equal(match_bank_ms(&match, 0, 79000), 150000);
    resume(&match, 80000, "resumed, 0 has 150000");
    sample_suffer(&match, CAUSE_DATABASE, 100000, 110000, "paused database, 0 has 130000");
    resume(&match, 110000, "resumed, 0 has 130000");
    sample_move(&match, "e3", 115000, "moved e3 by 0 in 5000, 1 has 180000");
    sample_move(&match, "e7", 115000, "moved e7 by 1 in 0, 0 has 125000");
    match_free(&match);
}

static void with_a_stake_the_bank_follows_the_turn_through_its_pauses(void **state)
{
    (void)state;
    struct match match = three_minutes(500);
    sample_suffer(&match, CAUSE_STALL, 70000, 75000, "paused stall, 0 has 90000");
    assert_int_equal(match_bank_ms(&match, 0, 75000), 180000);
    resume(&match, 75000, "resumed, 0 has 90000");
    sample_suffer(&match, CAUSE_STALL, 163000, 170000, "paused stall, 0 has 10000");
    resume(&match, 170000, "resumed, 0 has 10000");
    sample_move(&match, "e2", 174000, "moved e2 by 0 in 4000, 1 has 90000");
    assert_int_equal(match_bank_ms(&match, 0, 174000), 96000);
    match_free(&match);
}

static void the_floor_never_makes_a_bank_larger_than_the_turn_began_with(void **state)
{
    (void)state;
    struct match match = three_minutes(0);
    duel_play(&match, "e2 e8", 176000);
    sample_suffer(&match, CAUSE_HANDOVER, 179000, 180000, "paused handover, 0 has 4000");
    assert_int_equal(match_bank_ms(&match, 0, 180000), 4000);
    match_free(&match);
}

static void a_handover_stores_the_bank(void **state)
{
    (void)state;
    struct match old = three_minutes(500);
    duel_play(&old, "e2", 20000);
    sample_suffer(&old, CAUSE_HANDOVER, 50000, 50000, "paused handover, 1 has 60000");
    struct match match;
    assert_true(match_restore(&match, &old.roster, old.events, old.seq, 0));
    pause_adopt(&match, true, 0, 3000);
    pause_end(&match, 3000);
    resume(&match, 4000, "resumed, 1 has 60000");
    assert_int_equal(match_bank_ms(&match, 0, 5000), 160000);
    assert_int_equal(match_bank_ms(&match, 1, 5000), 149000);
    match_free(&match);
    match_free(&old);
}

static void anothers_elimination_neither_charges_nor_refills_the_movers_bank(void **state)
{
    (void)state;
    struct match match = sample_start(
        (struct sample_spec){.stake = 500, .format = FORMAT_FOUR, .clock = CLOCK_KIND_3M});
    duel_apply(&match, referee_resign(&match, 2, 30000).decision, 35000);
    sample_move(&match, "e2", 45000, "moved e2 by 0 in 10000, 1 has 90000");
    assert_int_equal(match_bank_ms(&match, 0, 45000), 140000);
    sample_expire(&match, 135000, "eliminated 1 timeout, 3 has 90000");
    assert_int_equal(match_bank_ms(&match, 3, 135000), 180000);
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_player_has_that_long_for_the_whole_game),
        cmocka_unit_test(a_bank_pays_for_its_own_turns_only),
        cmocka_unit_test(with_a_stake_the_earlier_of_turn_and_bank_counts),
        cmocka_unit_test(database_time_comes_out_of_no_bank),
        cmocka_unit_test(a_move_with_the_last_millisecond_stands),
        cmocka_unit_test(the_bank_runs_on_while_its_player_is_away),
        cmocka_unit_test(an_interrupted_turn_gets_the_bank_it_began_with_once),
        cmocka_unit_test(with_a_stake_the_bank_follows_the_turn_through_its_pauses),
        cmocka_unit_test(the_floor_never_makes_a_bank_larger_than_the_turn_began_with),
        cmocka_unit_test(a_handover_stores_the_bank),
        cmocka_unit_test(anothers_elimination_neither_charges_nor_refills_the_movers_bank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
