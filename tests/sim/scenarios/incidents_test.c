/* Our faults cost a player nothing, and buy them little. */
#include "tests/sim/players/seating.h"
#include "tests/sim/scenarios/scenario.h"

static void a_neighbour_adopts_and_play_goes_on_from_the_last_move(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 80000);
    fault_crash(scenario->a);
    scenario_run_to(scenario, 90000);
    scenario_move(scenario, 1, "e8");
    scenario_expect(scenario, 91000,
                    "1.000 seat 0 moved e2 after 1000\n"
                    "85.500 paused (crash), seat 1 has 90000\n"
                    "85.500 resumed, seat 1 has 90000\n"
                    "90.000 seat 1 moved e8 after 4500\n");
}

static void a_restarted_node_adopts_its_own_matches(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 1;
    scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_crash(scenario->a);
    scenario_run_to(scenario, 11000);
    node_boot(scenario->a);
    scenario_expect(scenario, 20000,
                    "16.000 paused (crash), seat 0 has 90000\n"
                    "16.000 resumed, seat 0 has 90000\n");
}

static void a_turn_starts_afresh_once_and_then_keeps_at_least_ten_seconds(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 50000);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 82001);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 140002);
    fault_freeze(scenario->a, 2000, false);
    scenario_expect(scenario, 200000,
                    "52.000 paused (stall), seat 0 has 90000\n"
                    "52.001 resumed, seat 0 has 90000\n"
                    "84.001 paused (stall), seat 0 has 60000\n"
                    "84.002 resumed, seat 0 has 60000\n"
                    "142.002 paused (stall), seat 0 has 10000\n"
                    "142.003 resumed, seat 0 has 10000\n"
                    "152.004 seat 1 won (timeout)\n");
}

static void the_floor_is_the_whole_turn_if_that_is_shorter(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.timing.turn_ms = 4000;
    scenario_play(state);
    scenario_run_to(scenario, 3000);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 8000);
    fault_freeze(scenario->a, 2000, false);
    scenario_expect(scenario, 20000,
                    "5.000 paused (stall), seat 0 has 4000\n"
                    "5.001 resumed, seat 0 has 4000\n"
                    "10.000 paused (stall), seat 0 has 4000\n"
                    "10.001 resumed, seat 0 has 4000\n"
                    "14.002 seat 1 won (timeout)\n");
}

static void a_freeze_longer_than_the_turn_times_nobody_out(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 1;
    scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_freeze(scenario->a, 100000, false);
    scenario_expect(scenario, 120000,
                    "110.000 paused (stall), seat 0 has 90000\n"
                    "110.001 resumed, seat 0 has 90000\n");
}

static void a_move_sent_during_a_stall_stands(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89000);
    fault_freeze(scenario->a, 3000, false);
    scenario_run_to(scenario, 91000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 93000,
                    "92.000 seat 0 moved e2 after 89000\n"
                    "92.000 paused (stall), seat 1 has 90000\n"
                    "92.001 resumed, seat 1 has 90000\n");
}

static void a_return_during_a_long_freeze_does_not_resume_before_the_void(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 1;
    scenario->spec.lease_ms = 700000;
    scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 0), false);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 13000);
    fault_freeze(scenario->a, 601000, false);
    scenario_run_to(scenario, 613000);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_expect(scenario, 620000,
                    "12.000 paused (stall), seat 0 has 90000\n"
                    "614.000 paused (stall), seat 0 has 90000\n"
                    "614.001 void (incident)\n");
}

static void a_short_outage_is_no_incident(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 1500);
    scenario_expect(scenario, 100000, "90.001 seat 1 won (timeout)\n");
}

static void an_answer_that_waits_unread_is_no_silence(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.stall_ms = 3000;
    scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_HUNG, 100);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 10050);
    fault_freeze(scenario->a, 2500, true);
    scenario_expect(scenario, 20000, "10.100 seat 0 moved e2 after 10000\n");
}

static void no_timeout_is_committed_while_an_outage_is_suspected(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89900);
    fault_pools(scenario->a, 1U << POOL_LEASE, POOL_FAULT_HUNG, 2900);
    scenario_expect(scenario, 100000,
                    "92.000 paused (database), seat 0 has 90000\n"
                    "92.801 resumed, seat 0 has 90000\n");
}

static void a_database_restart_keeps_the_move_and_the_owner(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 30000);
    scenario_run_to(scenario, 11000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 60000,
                    "40.000 seat 0 moved e2 after 11000\n"
                    "40.100 paused (database), seat 1 has 90000\n"
                    "40.100 resumed, seat 1 has 90000\n");
    assert_int_equal(db_match(&scenario->world->db, 1)->epoch, 1);
}

static void whoever_does_not_come_back_in_two_minutes_forfeits(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 0), true);
    fault_crash(scenario->a);
    scenario_expect(scenario, 200000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "135.501 seat 1 won (abandoned)\n");
}

static void if_nobody_comes_back_the_match_is_void(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 0), true);
    client_leave(scenario_client(scenario, 1), true);
    fault_crash(scenario->a);
    scenario_expect(scenario, 200000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "135.501 void (incident)\n");
    scenario_expect_balances(scenario, 10000, 10000);
}

static void a_short_turn_does_not_cut_the_time_to_come_back(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 1), true);
    fault_crash(scenario->a);
    scenario_run_to(scenario, 20000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 130000);
    client_connect(scenario_client(scenario, 1), scenario->b);
    scenario_expect(scenario, 131000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "15.500 resumed, seat 0 has 90000\n"
                    "20.000 seat 0 moved e2 after 4500\n"
                    "20.000 paused (awaiting_player), seat 1 has 90000\n"
                    "130.000 resumed, seat 1 has 90000\n");
}

static void a_longer_outage_gives_as_long_to_come_back(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 300000);
    scenario_run_to(scenario, 20000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 700000,
                    "310.000 paused (database), seat 0 has 90000\n"
                    "610.201 seat 1 won (abandoned)\n");
}

static void a_second_outage_does_not_cut_the_time_of_one_who_left_in_the_pause(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 300000);
    scenario_run_to(scenario, 20000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_run_to(scenario, 315000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 316000);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 320000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 5000);
    scenario_expect(scenario, 700000,
                    "310.000 paused (database), seat 0 has 90000\n"
                    "316.000 resumed, seat 0 has 90000\n"
                    "316.000 seat 0 moved e2 after 0\n"
                    "325.001 paused (database), seat 1 has 90000\n"
                    "620.802 seat 0 won (abandoned)\n");
}

static void a_second_outage_does_not_cut_the_time_to_come_back(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 300000);
    scenario_run_to(scenario, 20000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_run_to(scenario, 320000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 5000);
    scenario_expect(scenario, 700000,
                    "310.000 paused (database), seat 0 has 90000\n"
                    "325.001 paused (database), seat 0 has 90000\n"
                    "615.801 seat 1 won (abandoned)\n");
}

static void stalls_do_not_renew_the_time_to_come_back(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 0), false);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 100000);
    fault_freeze(scenario->a, 2000, false);
    scenario_expect(scenario, 300000,
                    "12.000 paused (stall), seat 0 has 90000\n"
                    "102.000 paused (stall), seat 0 has 90000\n"
                    "134.102 seat 1 won (abandoned)\n");
}

static void a_stall_in_an_outage_dates_from_the_outage(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_freeze(scenario->a, 2000, false);
    scenario_run_to(scenario, 42001);
    fault_database(scenario->world, POOL_FAULT_DOWN, 3000);
    scenario_run_to(scenario, 43501);
    fault_freeze(scenario->a, 2000, false);
    scenario_expect(scenario, 50000,
                    "12.000 paused (stall), seat 0 has 90000\n"
                    "12.001 resumed, seat 0 has 90000\n"
                    "45.501 paused (stall), seat 0 has 60000\n"
                    "45.502 resumed, seat 0 has 60000\n");
}

static void an_outage_under_ten_minutes_voids_nothing(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 599000);
    scenario_expect(scenario, 620000,
                    "609.000 paused (database), seat 0 has 90000\n"
                    "609.100 resumed, seat 0 has 90000\n");
}

static void an_outage_over_ten_minutes_voids_the_match(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 601000);
    scenario_expect(scenario, 620000,
                    "611.000 paused (database), seat 0 has 90000\n"
                    "611.100 void (incident)\n");
    scenario_expect_balances(scenario, 10000, 10000);
}

static void ten_minutes_with_no_node_void_the_match(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 1;
    scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_crash(scenario->a);
    scenario_run_to(scenario, 610000);
    node_boot(scenario->a);
    scenario_expect(scenario, 620000, "615.000 void (incident)\n");
}

static void a_result_whose_reply_was_lost_stands_through_a_long_outage(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_pools(scenario->a, 1U << POOL_MONEY, POOL_FAULT_REPLY_LOST, 1000);
    client_send(scenario_client(scenario, 0), (struct up){.kind = UP_RESIGN});
    scenario_run_to(scenario, 10050);
    fault_database(scenario->world, POOL_FAULT_DOWN, 700000);
    scenario_expect(scenario, 800000, "10.000 seat 1 won (resigned)\n");
    scenario_expect_balances(scenario, 9500, 10420);
    assert_int_equal(scenario_client(scenario, 1)->view.status, STATUS_ENDED);
}

static void a_stale_write_waits_for_a_fresh_record(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.notification_loss_percent = 100;
    scenario_open(scenario);
    scenario_seat_all(scenario);
    client_leave(&scenario->world->clients[2], true);
    scenario_run_to(scenario, 1000);
    fault_pools(scenario->a, 1U << POOL_RECORDS, POOL_FAULT_DOWN, 30000);
    struct seating seating;
    assert_true(seating_leave(&seating, scenario->world, 2, 1));
    assert_int_equal(seating_commit(&seating, scenario->world), 1);
    scenario_run_to(scenario, 40000);
    assert_int_equal(scenario->world->totals.writes[VERDICT_STALE], 1);
    assert_int_equal(scenario->world->clients[1].view.status, STATUS_OPEN);
}

static void a_locked_wallet_delays_the_result_and_nothing_else(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89000);
    fault_lock_wallet(scenario->world, scenario_client(scenario, 1)->id, 30000);
    scenario_run_to(scenario, 100000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 200000, "119.001 seat 1 won (timeout)\n");
    scenario_expect_balances(scenario, 9500, 10420);
}

static void a_player_who_was_back_from_a_long_outage_has_what_the_next_one_earns(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 300000);
    scenario_run_to(scenario, 300000);
    scenario_client(scenario, 0)->lag_ms = 1000;
    scenario_client(scenario, 0)->lag_is_steady = true;
    scenario_run_to(scenario, 302000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 10000);
    scenario_run_to(scenario, 310000);
    client_leave(scenario_client(scenario, 0), true);
    scenario_expect(scenario, 500000,
                    "301.000 paused (database), seat 0 has 90000\n"
                    "312.000 resumed, seat 0 has 90000\n"
                    "312.100 paused (database), seat 0 has 90000\n"
                    "432.101 seat 1 won (abandoned)\n");
}

static void an_outage_that_is_first_noticed_as_a_stall_renews_the_time_to_come_back(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    client_leave(scenario_client(scenario, 0), true);
    fault_crash(scenario->a);
    scenario_run_to(scenario, 60001);
    fault_database(scenario->world, POOL_FAULT_DOWN, 10000);
    scenario_run_to(scenario, 60400);
    fault_freeze(scenario->b, 1500, false);
    scenario_expect(scenario, 300000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "70.100 paused (stall), seat 0 has 90000\n"
                    "190.201 seat 1 won (abandoned)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(a_neighbour_adopts_and_play_goes_on_from_the_last_move),
        SCENARIO_TEST(a_restarted_node_adopts_its_own_matches),
        SCENARIO_TEST(a_turn_starts_afresh_once_and_then_keeps_at_least_ten_seconds),
        SCENARIO_TEST(the_floor_is_the_whole_turn_if_that_is_shorter),
        SCENARIO_TEST(a_freeze_longer_than_the_turn_times_nobody_out),
        SCENARIO_TEST(a_move_sent_during_a_stall_stands),
        SCENARIO_TEST(a_return_during_a_long_freeze_does_not_resume_before_the_void),
        SCENARIO_TEST(a_short_outage_is_no_incident),
        SCENARIO_TEST(an_answer_that_waits_unread_is_no_silence),
        SCENARIO_TEST(no_timeout_is_committed_while_an_outage_is_suspected),
        SCENARIO_TEST(a_database_restart_keeps_the_move_and_the_owner),
        SCENARIO_TEST(whoever_does_not_come_back_in_two_minutes_forfeits),
        SCENARIO_TEST(if_nobody_comes_back_the_match_is_void),
        SCENARIO_TEST(a_short_turn_does_not_cut_the_time_to_come_back),
        SCENARIO_TEST(a_longer_outage_gives_as_long_to_come_back),
        SCENARIO_TEST(a_second_outage_does_not_cut_the_time_of_one_who_left_in_the_pause),
        SCENARIO_TEST(a_second_outage_does_not_cut_the_time_to_come_back),
        SCENARIO_TEST(stalls_do_not_renew_the_time_to_come_back),
        SCENARIO_TEST(a_stall_in_an_outage_dates_from_the_outage),
        SCENARIO_TEST(an_outage_that_is_first_noticed_as_a_stall_renews_the_time_to_come_back),
        SCENARIO_TEST(an_outage_under_ten_minutes_voids_nothing),
        SCENARIO_TEST(an_outage_over_ten_minutes_voids_the_match),
        SCENARIO_TEST(ten_minutes_with_no_node_void_the_match),
        SCENARIO_TEST(a_result_whose_reply_was_lost_stands_through_a_long_outage),
        SCENARIO_TEST(a_stale_write_waits_for_a_fresh_record),
        SCENARIO_TEST(a_locked_wallet_delays_the_result_and_nothing_else),
        SCENARIO_TEST(a_player_who_was_back_from_a_long_outage_has_what_the_next_one_earns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
