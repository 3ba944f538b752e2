/* The three-minute clock, through faults. */
#include "tests/sim/stage.h"

static struct stage *play(void **state, int64_t stake)
{
    struct stage *stage = *state;
    stage->wish = (struct wish){.stake = stake, .clock = CLOCK_KIND_3M};
    return stage_play(state);
}

/* Seat 1 answers at once. */
static void exchange_at(struct stage *stage, int64_t ms, const char *move, const char *answer)
{
    stage_run_to(stage, ms);
    stage_move(stage, 0, move);
    stage_run_to(stage, ms);
    stage_move(stage, 1, answer);
}

static void in_a_free_game_one_turn_may_take_the_whole_bank(void **state)
{
    struct stage *stage = play(state, 0);
    exchange_at(stage, 170000, "e2", "e8");
    stage_expect(stage, 200000,
                 "170.000 seat 0 moved e2 after 170000\n"
                 "170.000 seat 1 moved e8 after 0\n"
                 "180.001 seat 1 won (timeout)\n");
}

static void for_a_stake_the_turn_limit_holds_too(void **state)
{
    stage_expect(play(state, 500), 200000, "90.001 seat 1 won (timeout)\n");
}

static void for_a_stake_a_low_bank_comes_before_the_turn_limit(void **state)
{
    struct stage *stage = play(state, 500);
    exchange_at(stage, 80000, "e2", "e8");
    exchange_at(stage, 160000, "e3", "e7");
    stage_expect(stage, 300000,
                 "80.000 seat 0 moved e2 after 80000\n"
                 "80.000 seat 1 moved e8 after 0\n"
                 "160.000 seat 0 moved e3 after 80000\n"
                 "160.000 seat 1 moved e7 after 0\n"
                 "180.001 seat 1 won (timeout)\n");
}

static void a_crash_gives_back_the_bank_that_the_turn_began_with(void **state)
{
    struct stage *stage = play(state, 0);
    exchange_at(stage, 30000, "e2", "e8");
    stage_run_to(stage, 100000);
    fault_crash(stage->a);
    stage_expect(stage, 110000,
                 "30.000 seat 0 moved e2 after 30000\n"
                 "30.000 seat 1 moved e8 after 0\n"
                 "105.500 paused (crash), seat 0 has 150000\n"
                 "105.500 resumed, seat 0 has 150000\n");
}

static void a_handover_neither_charges_the_bank_nor_fills_it(void **state)
{
    struct stage *stage = play(state, 0);
    stage_run_to(stage, 100000);
    fault_handover(stage->a);
    exchange_at(stage, 111050, "e2", "e8");
    stage_expect(stage, 200000,
                 "100.000 paused (handover), seat 0 has 80000\n"
                 "101.050 resumed, seat 0 has 80000\n"
                 "111.050 seat 0 moved e2 after 10000\n"
                 "111.050 seat 1 moved e8 after 0\n"
                 "181.051 seat 1 won (timeout)\n");
}

/* Each way takes half of it. Three pings go by. */
static struct stage *play_with_lag(void **state, int64_t stake, int64_t round_trip_ms)
{
    struct stage *stage = play(state, stake);
    stage_client(stage, 0)->lag_ms = round_trip_ms / 2;
    stage_client(stage, 0)->lag_is_steady = true;
    return stage;
}

static void a_bank_is_credited_the_round_trip(void **state)
{
    struct stage *stage = play_with_lag(state, 500, 600);
    stage_run_to(stage, 20000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 21000, "20.300 seat 0 moved e2 after 19700\n");
}

static void the_credit_is_a_second_at_most(void **state)
{
    struct stage *stage = play_with_lag(state, 500, 3000);
    stage_run_to(stage, 20000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 22000, "21.500 seat 0 moved e2 after 20500\n");
}

static void the_credit_never_stretches_the_turn_limit(void **state)
{
    struct stage *stage = play_with_lag(state, 500, 600);
    stage_run_to(stage, 20000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 21000);
    stage_move(stage, 1, "e8");
    stage_run_to(stage, 110900);
    stage_move(stage, 0, "e3");
    stage_expect(stage, 120000,
                 "20.300 seat 0 moved e2 after 19700\n"
                 "21.000 seat 1 moved e8 after 700\n"
                 "111.001 seat 1 won (timeout)\n");
}

static void a_move_that_is_sent_as_the_bank_runs_out_stands(void **state)
{
    struct stage *stage = play_with_lag(state, 0, 600);
    stage_run_to(stage, 170300);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 171000);
    stage_move(stage, 1, "e8");
    stage_run_to(stage, 181300);
    stage_move(stage, 0, "e3");
    stage_expect(stage, 182000,
                 "170.600 seat 0 moved e2 after 170000\n"
                 "171.000 seat 1 moved e8 after 400\n"
                 "181.600 seat 0 moved e3 after 10000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(in_a_free_game_one_turn_may_take_the_whole_bank),
        STAGE_TEST(for_a_stake_the_turn_limit_holds_too),
        STAGE_TEST(for_a_stake_a_low_bank_comes_before_the_turn_limit),
        STAGE_TEST(a_crash_gives_back_the_bank_that_the_turn_began_with),
        STAGE_TEST(a_handover_neither_charges_the_bank_nor_fills_it),
        STAGE_TEST(a_bank_is_credited_the_round_trip),
        STAGE_TEST(the_credit_is_a_second_at_most),
        STAGE_TEST(the_credit_never_stretches_the_turn_limit),
        STAGE_TEST(a_move_that_is_sent_as_the_bank_runs_out_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
