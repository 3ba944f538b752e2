/* The turn clock and absence, and the three-minute clock through faults. */
#include "tests/sim/scenarios/scenario.h"

static void the_first_turn_can_run_out_and_loses_the_stake(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_expect(scenario, 90000, "");
    scenario_expect(scenario, 90001, "90.001 seat 1 won (timeout)\n");
    scenario_expect_balances(scenario, 9500, 10420);
}

static void unused_time_does_not_carry_over(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 11000);
    scenario_move(scenario, 1, "e8");
    scenario_expect(scenario, 200000,
                    "10.000 seat 0 moved e2 after 10000\n"
                    "11.000 seat 1 moved e8 after 1000\n"
                    "101.001 seat 1 won (timeout)\n");
}

static void a_move_on_the_last_millisecond_stands(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 90000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 91000, "90.000 seat 0 moved e2 after 90000\n");
}

static void a_move_that_a_busy_loop_reads_late_stands(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89900);
    fault_freeze(scenario->a, 300, false);
    scenario_run_to(scenario, 89950);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 91000, "90.200 seat 0 moved e2 after 90000\n");
}

static void a_move_that_comes_between_reading_and_stepping_stands(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89900);
    fault_freeze(scenario->a, 300, true);
    scenario_run_to(scenario, 89950);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 91000, "90.200 seat 0 moved e2 after 90000\n");
}

static void a_late_move_is_refused_while_the_forfeit_waits(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89900);
    fault_database(scenario->world, POOL_FAULT_HUNG, 1000);
    scenario_run_to(scenario, 90002);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 92000, "90.900 seat 1 won (timeout)\n");
    assert_string_equal(scenario_client(scenario, 0)->refusal, "not_playing");
}

static void database_time_is_charged_to_nobody(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89000);
    fault_database(scenario->world, POOL_FAULT_HUNG, 1500);
    scenario_run_to(scenario, 89500);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 200000,
                    "90.500 seat 0 moved e2 after 89500\n"
                    "180.501 seat 0 won (timeout)\n");
}

static void a_refused_move_gives_no_fresh_clock(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 80000);
    scenario_move(scenario, 0, "e5");
    scenario_expect(scenario, 100000, "90.001 seat 1 won (timeout)\n");
    assert_string_equal(scenario_client(scenario, 0)->refusal, "unreachable");
}

static void resigning_loses_the_stake(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_send(scenario_client(scenario, 1), (struct up){.kind = UP_RESIGN});
    scenario_expect(scenario, 2000, "1.000 seat 0 won (resigned)\n");
    scenario_expect_balances(scenario, 10420, 9500);
}

static void absence_counts_from_the_close(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 7000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_expect(scenario, 100000, "67.001 seat 0 won (abandoned)\n");
}

static void absence_counts_from_the_last_byte_of_a_silent_socket(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 7000);
    client_leave(scenario_client(scenario, 1), true);
    scenario_expect(scenario, 100000, "65.001 seat 0 won (abandoned)\n");
}

static void reconnecting_does_not_reset_the_turn(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_run_to(scenario, 61000);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_run_to(scenario, 62000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 200000, "90.001 seat 1 won (timeout)\n");
}

static void of_two_who_are_away_the_earlier_loses(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 6001);
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 100000, "61.001 seat 0 won (abandoned)\n");
}

static void two_who_go_together_and_stay_away_void_the_match(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 6000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 100000, "61.001 void (abandoned)\n");
    scenario_expect_balances(scenario, 10000, 10000);
}

static void dropping_with_the_opponent_wins_no_refund(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 85000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 87001); /* as soon as they are told */
    client_leave(scenario_client(scenario, 0), false);
    scenario_run_to(scenario, 100000);
    client_connect(scenario_client(scenario, 1), scenario->a);
    scenario_expect(scenario, 200000, "100.000 seat 1 won (timeout)\n");
}

static void a_late_close_of_an_older_socket_means_nothing(void **state)
{
    struct scenario *scenario = scenario_play(state);
    struct socket *older = scenario_client(scenario, 1)->socket;
    scenario_run_to(scenario, 1000);
    client_connect(scenario_client(scenario, 1), scenario->a);
    scenario_run_to(scenario, 2000);
    socket_send(older, (struct up){.kind = UP_CLOSE});
    scenario_expect(scenario, 100000, "90.001 seat 1 won (timeout)\n");
}

static void no_absence_counts_from_before_a_slow_start(void **state)
{
    struct scenario *scenario = *state;
    scenario_open(scenario);
    fault_pools(scenario->a, 1U << POOL_MONEY, POOL_FAULT_DOWN, 70000);
    scenario_seat_all(scenario);
    scenario_run_to(scenario, 1000);
    client_leave(&scenario->world->clients[1], false);
    scenario_run_to(scenario, 8000);
    client_leave(&scenario->world->clients[2], true);
    scenario_expect(scenario, 200000, "130.001 void (abandoned)\n");
}

static struct scenario *play(void **state, int64_t stake)
{
    struct scenario *scenario = *state;
    scenario->game = (struct game_spec){.stake = stake, .clock = CLOCK_KIND_3M};
    return scenario_play(state);
}

/* Seat 1 answers at once. */
static void exchange_at(struct scenario *scenario, int64_t ms, const char *move, const char *answer)
{
    scenario_run_to(scenario, ms);
    scenario_move(scenario, 0, move);
    scenario_run_to(scenario, ms);
    scenario_move(scenario, 1, answer);
}

static void in_a_free_game_one_turn_may_take_the_whole_bank(void **state)
{
    struct scenario *scenario = play(state, 0);
    exchange_at(scenario, 170000, "e2", "e8");
    scenario_expect(scenario, 200000,
                    "170.000 seat 0 moved e2 after 170000\n"
                    "170.000 seat 1 moved e8 after 0\n"
                    "180.001 seat 1 won (timeout)\n");
}

static void for_a_stake_the_turn_limit_holds_too(void **state)
{
    scenario_expect(play(state, 500), 200000, "90.001 seat 1 won (timeout)\n");
}

static void for_a_stake_a_low_bank_comes_before_the_turn_limit(void **state)
{
    struct scenario *scenario = play(state, 500);
    exchange_at(scenario, 80000, "e2", "e8");
    exchange_at(scenario, 160000, "e3", "e7");
    scenario_expect(scenario, 300000,
                    "80.000 seat 0 moved e2 after 80000\n"
                    "80.000 seat 1 moved e8 after 0\n"
                    "160.000 seat 0 moved e3 after 80000\n"
                    "160.000 seat 1 moved e7 after 0\n"
                    "180.001 seat 1 won (timeout)\n");
}

static void a_crash_gives_back_the_bank_that_the_turn_began_with(void **state)
{
    struct scenario *scenario = play(state, 0);
    exchange_at(scenario, 30000, "e2", "e8");
    scenario_run_to(scenario, 100000);
    fault_crash(scenario->a);
    scenario_expect(scenario, 110000,
                    "30.000 seat 0 moved e2 after 30000\n"
                    "30.000 seat 1 moved e8 after 0\n"
                    "105.500 paused (crash), seat 0 has 150000\n"
                    "105.500 resumed, seat 0 has 150000\n");
}

static void a_handover_neither_charges_the_bank_nor_fills_it(void **state)
{
    struct scenario *scenario = play(state, 0);
    scenario_run_to(scenario, 100000);
    fault_handover(scenario->a);
    exchange_at(scenario, 111050, "e2", "e8");
    scenario_expect(scenario, 200000,
                    "100.000 paused (handover), seat 0 has 80000\n"
                    "101.050 resumed, seat 0 has 80000\n"
                    "111.050 seat 0 moved e2 after 10000\n"
                    "111.050 seat 1 moved e8 after 0\n"
                    "181.051 seat 1 won (timeout)\n");
}

/* Each way takes half of it. Three pings go by. */
static struct scenario *play_with_lag(void **state, int64_t stake, int64_t round_trip_ms)
{
    struct scenario *scenario = play(state, stake);
    scenario_client(scenario, 0)->lag_ms = round_trip_ms / 2;
    scenario_client(scenario, 0)->lag_is_steady = true;
    return scenario;
}

static void a_bank_is_credited_the_round_trip(void **state)
{
    struct scenario *scenario = play_with_lag(state, 500, 600);
    scenario_run_to(scenario, 20000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 21000, "20.300 seat 0 moved e2 after 19700\n");
}

static void the_credit_is_a_second_at_most(void **state)
{
    struct scenario *scenario = play_with_lag(state, 500, 3000);
    scenario_run_to(scenario, 20000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 22000, "21.500 seat 0 moved e2 after 20500\n");
}

static void the_credit_never_stretches_the_turn_limit(void **state)
{
    struct scenario *scenario = play_with_lag(state, 500, 600);
    scenario_run_to(scenario, 20000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 21000);
    scenario_move(scenario, 1, "e8");
    scenario_run_to(scenario, 110900);
    scenario_move(scenario, 0, "e3");
    scenario_expect(scenario, 120000,
                    "20.300 seat 0 moved e2 after 19700\n"
                    "21.000 seat 1 moved e8 after 700\n"
                    "111.001 seat 1 won (timeout)\n");
}

static void a_move_that_is_sent_as_the_bank_runs_out_stands(void **state)
{
    struct scenario *scenario = play_with_lag(state, 0, 600);
    scenario_run_to(scenario, 170300);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 171000);
    scenario_move(scenario, 1, "e8");
    scenario_run_to(scenario, 181300);
    scenario_move(scenario, 0, "e3");
    scenario_expect(scenario, 182000,
                    "170.600 seat 0 moved e2 after 170000\n"
                    "171.000 seat 1 moved e8 after 400\n"
                    "181.600 seat 0 moved e3 after 10000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(the_first_turn_can_run_out_and_loses_the_stake),
        SCENARIO_TEST(unused_time_does_not_carry_over),
        SCENARIO_TEST(a_move_on_the_last_millisecond_stands),
        SCENARIO_TEST(a_move_that_a_busy_loop_reads_late_stands),
        SCENARIO_TEST(a_move_that_comes_between_reading_and_stepping_stands),
        SCENARIO_TEST(a_late_move_is_refused_while_the_forfeit_waits),
        SCENARIO_TEST(database_time_is_charged_to_nobody),
        SCENARIO_TEST(a_refused_move_gives_no_fresh_clock),
        SCENARIO_TEST(resigning_loses_the_stake),
        SCENARIO_TEST(absence_counts_from_the_close),
        SCENARIO_TEST(absence_counts_from_the_last_byte_of_a_silent_socket),
        SCENARIO_TEST(reconnecting_does_not_reset_the_turn),
        SCENARIO_TEST(of_two_who_are_away_the_earlier_loses),
        SCENARIO_TEST(two_who_go_together_and_stay_away_void_the_match),
        SCENARIO_TEST(dropping_with_the_opponent_wins_no_refund),
        SCENARIO_TEST(a_late_close_of_an_older_socket_means_nothing),
        SCENARIO_TEST(no_absence_counts_from_before_a_slow_start),
        SCENARIO_TEST(in_a_free_game_one_turn_may_take_the_whole_bank),
        SCENARIO_TEST(for_a_stake_the_turn_limit_holds_too),
        SCENARIO_TEST(for_a_stake_a_low_bank_comes_before_the_turn_limit),
        SCENARIO_TEST(a_crash_gives_back_the_bank_that_the_turn_began_with),
        SCENARIO_TEST(a_handover_neither_charges_the_bank_nor_fills_it),
        SCENARIO_TEST(a_bank_is_credited_the_round_trip),
        SCENARIO_TEST(the_credit_is_a_second_at_most),
        SCENARIO_TEST(the_credit_never_stretches_the_turn_limit),
        SCENARIO_TEST(a_move_that_is_sent_as_the_bank_runs_out_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
