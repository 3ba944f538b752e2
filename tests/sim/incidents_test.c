/* Our faults cost a player nothing, and buy them little. */
#include "tests/sim/seating.h"
#include "tests/sim/stage.h"

static void a_neighbour_adopts_and_play_goes_on_from_the_last_move(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 80000);
    fault_crash(stage->a);
    stage_run_to(stage, 90000);
    stage_move(stage, 1, "e8");
    stage_expect(stage, 91000,
                 "1.000 seat 0 moved e2 after 1000\n"
                 "85.500 paused (crash), seat 1 has 90000\n"
                 "85.500 resumed, seat 1 has 90000\n"
                 "90.000 seat 1 moved e8 after 4500\n");
}

static void a_restarted_node_adopts_its_own_matches(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 1;
    stage_play(state);
    stage_run_to(stage, 10000);
    fault_crash(stage->a);
    stage_run_to(stage, 11000);
    node_boot(stage->a);
    stage_expect(stage, 20000,
                 "16.000 paused (crash), seat 0 has 90000\n"
                 "16.000 resumed, seat 0 has 90000\n");
}

static void a_turn_starts_afresh_once_and_then_keeps_at_least_ten_seconds(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 50000);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 82001);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 140002);
    fault_freeze(stage->a, 2000, false);
    stage_expect(stage, 200000,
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
    struct stage *stage = *state;
    stage->plan.timing.turn_ms = 4000;
    stage_play(state);
    stage_run_to(stage, 3000);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 8000);
    fault_freeze(stage->a, 2000, false);
    stage_expect(stage, 20000,
                 "5.000 paused (stall), seat 0 has 4000\n"
                 "5.001 resumed, seat 0 has 4000\n"
                 "10.000 paused (stall), seat 0 has 4000\n"
                 "10.001 resumed, seat 0 has 4000\n"
                 "14.002 seat 1 won (timeout)\n");
}

static void a_freeze_longer_than_the_turn_times_nobody_out(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 1;
    stage_play(state);
    stage_run_to(stage, 10000);
    fault_freeze(stage->a, 100000, false);
    stage_expect(stage, 120000,
                 "110.000 paused (stall), seat 0 has 90000\n"
                 "110.001 resumed, seat 0 has 90000\n");
}

static void a_move_sent_during_a_stall_stands(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89000);
    fault_freeze(stage->a, 3000, false);
    stage_run_to(stage, 91000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 93000,
                 "92.000 seat 0 moved e2 after 89000\n"
                 "92.000 paused (stall), seat 1 has 90000\n"
                 "92.001 resumed, seat 1 has 90000\n");
}

static void a_return_during_a_long_freeze_does_not_resume_before_the_void(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 1;
    stage->plan.lease_ms = 700000;
    stage_play(state);
    stage_run_to(stage, 10000);
    client_leave(stage_client(stage, 0), false);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 13000);
    fault_freeze(stage->a, 601000, false);
    stage_run_to(stage, 613000);
    client_connect(stage_client(stage, 0), stage->a);
    stage_expect(stage, 620000,
                 "12.000 paused (stall), seat 0 has 90000\n"
                 "614.000 paused (stall), seat 0 has 90000\n"
                 "614.001 void (incident)\n");
}

static void a_short_outage_is_no_incident(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 1500);
    stage_expect(stage, 100000, "90.001 seat 1 won (timeout)\n");
}

static void an_answer_that_waits_unread_is_no_silence(void **state)
{
    struct stage *stage = *state;
    stage->plan.stall_ms = 3000;
    stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_HUNG, 100);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 10050);
    fault_freeze(stage->a, 2500, true);
    stage_expect(stage, 20000, "10.100 seat 0 moved e2 after 10000\n");
}

static void no_timeout_is_committed_while_an_outage_is_suspected(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89900);
    fault_pools(stage->a, 1U << POOL_LEASE, AILMENT_HUNG, 2900);
    stage_expect(stage, 100000,
                 "92.000 paused (database), seat 0 has 90000\n"
                 "92.801 resumed, seat 0 has 90000\n");
}

static void a_database_restart_keeps_the_move_and_the_owner(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 30000);
    stage_run_to(stage, 11000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 60000,
                 "40.000 seat 0 moved e2 after 11000\n"
                 "40.100 paused (database), seat 1 has 90000\n"
                 "40.100 resumed, seat 1 has 90000\n");
    assert_int_equal(tables_match(&stage->world->tables, 1)->epoch, 1);
}

static void whoever_does_not_come_back_in_two_minutes_forfeits(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    client_leave(stage_client(stage, 0), true);
    fault_crash(stage->a);
    stage_expect(stage, 200000,
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "135.501 seat 1 won (abandoned)\n");
}

static void if_nobody_comes_back_the_match_is_void(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    client_leave(stage_client(stage, 0), true);
    client_leave(stage_client(stage, 1), true);
    fault_crash(stage->a);
    stage_expect(stage, 200000,
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "135.501 void (incident)\n");
    stage_expect_balances(stage, 10000, 10000);
}

static void a_short_turn_does_not_cut_the_time_to_come_back(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    client_leave(stage_client(stage, 1), true);
    fault_crash(stage->a);
    stage_run_to(stage, 20000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 130000);
    client_connect(stage_client(stage, 1), stage->b);
    stage_expect(stage, 131000,
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "15.500 resumed, seat 0 has 90000\n"
                 "20.000 seat 0 moved e2 after 4500\n"
                 "20.000 paused (awaiting_player), seat 1 has 90000\n"
                 "130.000 resumed, seat 1 has 90000\n");
}

static void a_longer_outage_gives_as_long_to_come_back(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 300000);
    stage_run_to(stage, 20000);
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 700000,
                 "310.000 paused (database), seat 0 has 90000\n"
                 "610.201 seat 1 won (abandoned)\n");
}

static void a_second_outage_does_not_cut_the_time_of_one_who_left_in_the_pause(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 300000);
    stage_run_to(stage, 20000);
    client_leave(stage_client(stage, 0), false);
    stage_run_to(stage, 315000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 316000);
    client_connect(stage_client(stage, 0), stage->a);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 320000);
    fault_database(stage->world, AILMENT_DOWN, 5000);
    stage_expect(stage, 700000,
                 "310.000 paused (database), seat 0 has 90000\n"
                 "316.000 resumed, seat 0 has 90000\n"
                 "316.000 seat 0 moved e2 after 0\n"
                 "325.001 paused (database), seat 1 has 90000\n"
                 "620.802 seat 0 won (abandoned)\n");
}

static void a_second_outage_does_not_cut_the_time_to_come_back(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 300000);
    stage_run_to(stage, 20000);
    client_leave(stage_client(stage, 0), false);
    stage_run_to(stage, 320000);
    fault_database(stage->world, AILMENT_DOWN, 5000);
    stage_expect(stage, 700000,
                 "310.000 paused (database), seat 0 has 90000\n"
                 "325.001 paused (database), seat 0 has 90000\n"
                 "615.801 seat 1 won (abandoned)\n");
}

static void stalls_do_not_renew_the_time_to_come_back(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    client_leave(stage_client(stage, 0), false);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 100000);
    fault_freeze(stage->a, 2000, false);
    stage_expect(stage, 300000,
                 "12.000 paused (stall), seat 0 has 90000\n"
                 "102.000 paused (stall), seat 0 has 90000\n"
                 "134.102 seat 1 won (abandoned)\n");
}

static void a_stall_in_an_outage_dates_from_the_outage(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_freeze(stage->a, 2000, false);
    stage_run_to(stage, 42001);
    fault_database(stage->world, AILMENT_DOWN, 3000);
    stage_run_to(stage, 43501);
    fault_freeze(stage->a, 2000, false);
    stage_expect(stage, 50000,
                 "12.000 paused (stall), seat 0 has 90000\n"
                 "12.001 resumed, seat 0 has 90000\n"
                 "45.501 paused (stall), seat 0 has 60000\n"
                 "45.502 resumed, seat 0 has 60000\n");
}

static void an_outage_under_ten_minutes_voids_nothing(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 599000);
    stage_expect(stage, 620000,
                 "609.000 paused (database), seat 0 has 90000\n"
                 "609.100 resumed, seat 0 has 90000\n");
}

static void an_outage_over_ten_minutes_voids_the_match(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 601000);
    stage_expect(stage, 620000,
                 "611.000 paused (database), seat 0 has 90000\n"
                 "611.100 void (incident)\n");
    stage_expect_balances(stage, 10000, 10000);
}

static void ten_minutes_with_no_node_void_the_match(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 1;
    stage_play(state);
    stage_run_to(stage, 10000);
    fault_crash(stage->a);
    stage_run_to(stage, 610000);
    node_boot(stage->a);
    stage_expect(stage, 620000, "615.000 void (incident)\n");
}

static void a_result_whose_reply_was_lost_stands_through_a_long_outage(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_pools(stage->a, 1U << POOL_MONEY, AILMENT_REPLY_LOST, 1000);
    client_send(stage_client(stage, 0), (struct up){.kind = UP_RESIGN});
    stage_run_to(stage, 10050);
    fault_database(stage->world, AILMENT_DOWN, 700000);
    stage_expect(stage, 800000, "10.000 seat 1 won (resigned)\n");
    stage_expect_balances(stage, 9500, 10420);
    assert_int_equal(stage_client(stage, 1)->view.status, STATUS_ENDED);
}

static void a_stale_write_waits_for_a_fresh_record(void **state)
{
    struct stage *stage = *state;
    stage->plan.hint_loss_percent = 100;
    stage_open(stage);
    stage_seat_all(stage);
    client_leave(&stage->world->clients[2], true);
    stage_run_to(stage, 1000);
    fault_pools(stage->a, 1U << POOL_RECORDS, AILMENT_DOWN, 30000);
    struct seating seating;
    assert_true(seating_leave(&seating, stage->world, 2, 1));
    assert_int_equal(seating_commit(&seating, stage->world), 1);
    stage_run_to(stage, 40000);
    assert_int_equal(stage->world->totals.writes[VERDICT_STALE], 1);
    assert_int_equal(stage->world->clients[1].view.status, STATUS_OPEN);
}

static void a_locked_wallet_delays_the_result_and_nothing_else(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89000);
    fault_lock_wallet(stage->world, stage_client(stage, 1)->id, 30000);
    stage_run_to(stage, 100000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 200000, "119.001 seat 1 won (timeout)\n");
    stage_expect_balances(stage, 9500, 10420);
}

static void a_player_who_was_back_from_a_long_outage_has_what_the_next_one_earns(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    fault_database(stage->world, AILMENT_DOWN, 300000);
    stage_run_to(stage, 300000);
    stage_client(stage, 0)->lag_ms = 1000;
    stage_client(stage, 0)->lag_is_steady = true;
    stage_run_to(stage, 302000);
    fault_database(stage->world, AILMENT_DOWN, 10000);
    stage_run_to(stage, 310000);
    client_leave(stage_client(stage, 0), true);
    stage_expect(stage, 500000,
                 "301.000 paused (database), seat 0 has 90000\n"
                 "312.000 resumed, seat 0 has 90000\n"
                 "312.100 paused (database), seat 0 has 90000\n"
                 "432.101 seat 1 won (abandoned)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_neighbour_adopts_and_play_goes_on_from_the_last_move),
        STAGE_TEST(a_restarted_node_adopts_its_own_matches),
        STAGE_TEST(a_turn_starts_afresh_once_and_then_keeps_at_least_ten_seconds),
        STAGE_TEST(the_floor_is_the_whole_turn_if_that_is_shorter),
        STAGE_TEST(a_freeze_longer_than_the_turn_times_nobody_out),
        STAGE_TEST(a_move_sent_during_a_stall_stands),
        STAGE_TEST(a_return_during_a_long_freeze_does_not_resume_before_the_void),
        STAGE_TEST(a_short_outage_is_no_incident),
        STAGE_TEST(an_answer_that_waits_unread_is_no_silence),
        STAGE_TEST(no_timeout_is_committed_while_an_outage_is_suspected),
        STAGE_TEST(a_database_restart_keeps_the_move_and_the_owner),
        STAGE_TEST(whoever_does_not_come_back_in_two_minutes_forfeits),
        STAGE_TEST(if_nobody_comes_back_the_match_is_void),
        STAGE_TEST(a_short_turn_does_not_cut_the_time_to_come_back),
        STAGE_TEST(a_longer_outage_gives_as_long_to_come_back),
        STAGE_TEST(a_second_outage_does_not_cut_the_time_of_one_who_left_in_the_pause),
        STAGE_TEST(a_second_outage_does_not_cut_the_time_to_come_back),
        STAGE_TEST(stalls_do_not_renew_the_time_to_come_back),
        STAGE_TEST(a_stall_in_an_outage_dates_from_the_outage),
        STAGE_TEST(an_outage_under_ten_minutes_voids_nothing),
        STAGE_TEST(an_outage_over_ten_minutes_voids_the_match),
        STAGE_TEST(ten_minutes_with_no_node_void_the_match),
        STAGE_TEST(a_result_whose_reply_was_lost_stands_through_a_long_outage),
        STAGE_TEST(a_stale_write_waits_for_a_fresh_record),
        STAGE_TEST(a_locked_wallet_delays_the_result_and_nothing_else),
        STAGE_TEST(a_player_who_was_back_from_a_long_outage_has_what_the_next_one_earns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
