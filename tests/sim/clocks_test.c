/* The turn clock and absence, with nothing wrong on our side that makes an incident. */
#include "tests/sim/stage.h"

static void the_first_turn_can_run_out_and_loses_the_stake(void **state)
{
    struct stage *stage = stage_play(state);
    stage_expect(stage, 90000, "");
    stage_expect(stage, 90001, "90.001 seat 1 won (timeout)\n");
    stage_expect_balances(stage, 9500, 10420);
}

static void unused_time_does_not_carry_over(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 11000);
    stage_move(stage, 1, "e8");
    stage_expect(stage, 200000,
                 "10.000 seat 0 moved e2 after 10000\n"
                 "11.000 seat 1 moved e8 after 1000\n"
                 "101.001 seat 1 won (timeout)\n");
}

static void a_move_on_the_last_millisecond_stands(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 90000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 91000, "90.000 seat 0 moved e2 after 90000\n");
}

static void a_move_that_a_busy_loop_reads_late_stands(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89900);
    fault_freeze(stage->a, 300, false);
    stage_run_to(stage, 89950);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 91000, "90.200 seat 0 moved e2 after 90000\n");
}

static void a_move_that_comes_between_reading_and_stepping_stands(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89900);
    fault_freeze(stage->a, 300, true);
    stage_run_to(stage, 89950);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 91000, "90.200 seat 0 moved e2 after 90000\n");
}

static void a_late_move_is_refused_while_the_verdict_waits(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89900);
    fault_database(stage->world, AILMENT_HUNG, 1000);
    stage_run_to(stage, 90002);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 92000, "90.900 seat 1 won (timeout)\n");
    assert_string_equal(stage_client(stage, 0)->refusal, "not_playing");
}

static void database_time_is_charged_to_nobody(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89000);
    fault_database(stage->world, AILMENT_HUNG, 1500);
    stage_run_to(stage, 89500);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 200000,
                 "90.500 seat 0 moved e2 after 89500\n"
                 "180.501 seat 0 won (timeout)\n");
}

static void a_refused_move_gives_no_fresh_clock(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 80000);
    stage_move(stage, 0, "e5");
    stage_expect(stage, 100000, "90.001 seat 1 won (timeout)\n");
    assert_string_equal(stage_client(stage, 0)->refusal, "unreachable");
}

static void resigning_loses_the_stake(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_send(stage_client(stage, 1), (struct up){.kind = UP_RESIGN});
    stage_expect(stage, 2000, "1.000 seat 0 won (resigned)\n");
    stage_expect_balances(stage, 10420, 9500);
}

static void absence_counts_from_the_close(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 7000);
    client_leave(stage_client(stage, 1), false);
    stage_expect(stage, 100000, "67.001 seat 0 won (abandoned)\n");
}

static void absence_counts_from_the_last_byte_of_a_silent_socket(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 7000);
    client_leave(stage_client(stage, 1), true);
    stage_expect(stage, 100000, "65.001 seat 0 won (abandoned)\n");
}

static void reconnecting_does_not_reset_the_turn(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 0), false);
    stage_run_to(stage, 61000);
    client_connect(stage_client(stage, 0), stage->a);
    stage_run_to(stage, 62000);
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 200000, "90.001 seat 1 won (timeout)\n");
}

static void of_two_who_are_away_the_earlier_loses(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 6001);
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 100000, "61.001 seat 0 won (abandoned)\n");
}

static void two_who_go_together_and_stay_away_void_the_match(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 6000);
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 100000, "61.001 void (abandoned)\n");
    stage_expect_balances(stage, 10000, 10000);
}

static void dropping_with_the_opponent_wins_no_refund(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 85000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 87001); /* as soon as they are told */
    client_leave(stage_client(stage, 0), false);
    stage_run_to(stage, 100000);
    client_connect(stage_client(stage, 1), stage->a);
    stage_expect(stage, 200000, "100.000 seat 1 won (timeout)\n");
}

static void a_late_close_of_an_older_socket_means_nothing(void **state)
{
    struct stage *stage = stage_play(state);
    struct socket *older = stage_client(stage, 1)->socket;
    stage_run_to(stage, 1000);
    client_connect(stage_client(stage, 1), stage->a);
    stage_run_to(stage, 2000);
    socket_send(older, (struct up){.kind = UP_CLOSE});
    stage_expect(stage, 100000, "90.001 seat 1 won (timeout)\n");
}

static void no_absence_counts_from_before_a_slow_start(void **state)
{
    struct stage *stage = *state;
    stage_open(stage);
    fault_pools(stage->a, 1U << POOL_MONEY, AILMENT_DOWN, 70000);
    stage_seat_all(stage);
    stage_run_to(stage, 1000);
    client_leave(&stage->world->clients[1], false);
    stage_run_to(stage, 8000);
    client_leave(&stage->world->clients[2], true);
    stage_expect(stage, 200000, "130.001 void (abandoned)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_first_turn_can_run_out_and_loses_the_stake),
        STAGE_TEST(unused_time_does_not_carry_over),
        STAGE_TEST(a_move_on_the_last_millisecond_stands),
        STAGE_TEST(a_move_that_a_busy_loop_reads_late_stands),
        STAGE_TEST(a_move_that_comes_between_reading_and_stepping_stands),
        STAGE_TEST(a_late_move_is_refused_while_the_verdict_waits),
        STAGE_TEST(database_time_is_charged_to_nobody),
        STAGE_TEST(a_refused_move_gives_no_fresh_clock),
        STAGE_TEST(resigning_loses_the_stake),
        STAGE_TEST(absence_counts_from_the_close),
        STAGE_TEST(absence_counts_from_the_last_byte_of_a_silent_socket),
        STAGE_TEST(reconnecting_does_not_reset_the_turn),
        STAGE_TEST(of_two_who_are_away_the_earlier_loses),
        STAGE_TEST(two_who_go_together_and_stay_away_void_the_match),
        STAGE_TEST(dropping_with_the_opponent_wins_no_refund),
        STAGE_TEST(a_late_close_of_an_older_socket_means_nothing),
        STAGE_TEST(no_absence_counts_from_before_a_slow_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
