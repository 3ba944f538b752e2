/* Matches that change hands, on purpose or not, and what a deploy must neither undo nor take. */
#include "tests/sim/players/seating.h"
#include "tests/sim/scenarios/scenario.h"

static void a_handover_keeps_the_turn_time(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 30000);
    fault_handover(scenario->a);
    scenario_expect(scenario, 100000,
                    "30.000 paused (handover), seat 0 has 60000\n"
                    "31.050 resumed, seat 0 has 60000\n"
                    "91.051 seat 1 won (timeout)\n");
    assert_null(scenario->a->runtime);
}

static void a_handover_leaves_ten_seconds_of_the_turn(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 89000);
    fault_handover(scenario->a);
    scenario_expect(scenario, 110000,
                    "89.000 paused (handover), seat 0 has 10000\n"
                    "90.050 resumed, seat 0 has 10000\n"
                    "100.051 seat 1 won (timeout)\n");
}

static void a_handover_keeps_the_absence_time(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 30500);
    fault_handover(scenario->a);
    scenario_expect(scenario, 100000,
                    "30.500 paused (handover), seat 0 has 59500\n"
                    "31.550 resumed, seat 0 has 59500\n"
                    "62.001 seat 0 won (abandoned)\n");
}

static void a_handover_leaves_ten_seconds_of_an_absence(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 60000);
    fault_handover(scenario->a);
    scenario_expect(scenario, 100000,
                    "60.000 paused (handover), seat 0 has 30000\n"
                    "61.050 resumed, seat 0 has 30000\n"
                    "70.501 seat 0 won (abandoned)\n");
}

static void a_handover_does_not_use_up_the_fresh_start(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 30000);
    fault_handover(scenario->a);
    scenario_run_to(scenario, 40000);
    fault_freeze(scenario->b, 2000, false);
    scenario_expect(scenario, 50000,
                    "30.000 paused (handover), seat 0 has 60000\n"
                    "31.050 resumed, seat 0 has 60000\n"
                    "42.000 paused (stall), seat 0 has 90000\n"
                    "42.001 resumed, seat 0 has 90000\n");
}

static void a_handover_waits_for_the_next_start(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 1;
    scenario_play(state);
    scenario_run_to(scenario, 30000);
    fault_handover(scenario->a);
    scenario_run_to(scenario, 100500);
    node_boot(scenario->a);
    scenario_expect(scenario, 110000,
                    "30.000 paused (handover), seat 0 has 60000\n"
                    "101.000 resumed, seat 0 has 60000\n");
}

/* Seat 1 is nearly out of time at the first handover, and is back well before the second. */
static void a_handover_that_cannot_be_stored_does_not_revive_an_older_one(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    client_leave(scenario_client(scenario, 1), false);
    scenario_run_to(scenario, 55000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_run_to(scenario, 56000);
    fault_handover(scenario->a);
    scenario_run_to(scenario, 60000);
    client_connect(scenario_client(scenario, 1), scenario->b);
    scenario_run_to(scenario, 70000);
    node_boot(scenario->a);
    scenario_run_to(scenario, 80000);
    client_leave(scenario_client(scenario, 1), false);
    fault_pools(scenario->b, 1U << POOL_MOVES, POOL_FAULT_DOWN, 10000);
    fault_handover(scenario->b);
    scenario_run_to(scenario, 130000);
    client_connect(scenario_client(scenario, 1), scenario->a);
    scenario_expect(scenario, 300000,
                    "56.000 paused (handover), seat 0 has 34000\n"
                    "83.500 paused (crash), seat 0 has 90000\n"
                    "203.501 seat 1 won (abandoned)\n");
}

static void a_node_that_wakes_retired_sends_its_players_on(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_freeze(scenario->a, 7000, false);
    scenario_run_to(scenario, 11000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 25000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "17.600 resumed, seat 0 has 90000\n");
    assert_ptr_equal(scenario_client(scenario, 0)->socket->node, scenario->b);
    assert_ptr_equal(scenario_client(scenario, 1)->socket->node, scenario->b);
}

static void a_node_without_its_lease_repeats_no_move(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 1000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 10000);
    fault_pools(scenario->a, POOLS_ALL, POOL_FAULT_DOWN, 10000);
    scenario_run_to(scenario, 17000);
    client_send(scenario_client(scenario, 0),
                (struct up){.kind = UP_MOVE, .number = 0, .move = move_pawn(13)});
    scenario_expect(scenario, 25000,
                    "1.000 seat 0 moved e2 after 1000\n"
                    "15.500 paused (crash), seat 1 has 90000\n"
                    "20.600 resumed, seat 1 has 90000\n");
}

static void a_move_that_lands_just_after_the_adoption_counts(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_pools(scenario->a, 1U << POOL_MOVES, POOL_FAULT_LATE, 60000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 10050);
    fault_crash(scenario->a);
    scenario_expect(scenario, 20000,
                    "15.500 seat 0 moved e2 after 10000\n"
                    "15.500 paused (crash), seat 1 has 90000\n"
                    "15.500 resumed, seat 1 has 90000\n");
}

static void a_result_that_lands_after_the_adoption_is_fenced(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 10000);
    fault_pools(scenario->a, 1U << POOL_MONEY, POOL_FAULT_LATE, 8000);
    client_send(scenario_client(scenario, 0), (struct up){.kind = UP_RESIGN});
    scenario_run_to(scenario, 10050);
    fault_crash(scenario->a);
    scenario_expect(scenario, 20000,
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "15.500 resumed, seat 0 has 90000\n");
    assert_int_equal(scenario->world->totals.writes[VERDICT_FENCED], 1);
    scenario_expect_balances(scenario, 9500, 9500);
}

static void a_node_that_cannot_commit_moves_adopts_nothing(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.players = 3;
    scenario_open(scenario);
    scenario->spec.players = 2;
    scenario_seat_all(scenario);
    struct seating seating;
    assert_true(seating_open(&seating, scenario->b, 3, (struct game_spec){0}));
    const struct match_row *lobby =
        db_match(&scenario->world->db, seating_commit(&seating, scenario->world));
    scenario_run_to(scenario, 10000);
    fault_pools(scenario->a, 1U << POOL_MOVES, POOL_FAULT_DOWN, 10000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 13000);
    fault_handover(scenario->b);
    scenario_run_to(scenario, 19999);
    assert_int_equal(lobby->owner, 0);
    scenario_run_to(scenario, 21000);
    assert_int_equal(lobby->owner, runtime_node(scenario->a->runtime));
}

static struct scenario *play_on_two_nodes(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.nodes = 2;
    return scenario_play(state);
}

static void an_ending_that_waits_for_a_lock_is_carried_over(void **state)
{
    struct scenario *scenario = play_on_two_nodes(state);
    fault_lock_wallet(scenario->world, scenario_client(scenario, 1)->id, 110000);
    scenario_run_to(scenario, 95000);
    fault_handover(scenario->a);
    scenario_expect(scenario, 120000, "110.000 seat 1 won (timeout)\n");
    scenario_expect_balances(scenario, 9500, 10420);
}

static void and_outlives_a_crash_too(void **state)
{
    struct scenario *scenario = play_on_two_nodes(state);
    fault_lock_wallet(scenario->world, scenario_client(scenario, 1)->id, 110000);
    scenario_run_to(scenario, 95000);
    fault_crash(scenario->a);
    scenario_expect(scenario, 120000, "110.000 seat 1 won (timeout)\n");
}

static void a_forfeit_that_waits_for_a_mass_disconnect_to_show_comes_first(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.crowd_min = 2;
    play_on_two_nodes(state);
    scenario_run_to(scenario, 89000);
    client_leave(scenario_client(scenario, 0), true);
    scenario_run_to(scenario, 91000);
    fault_handover(scenario->a);
    scenario_expect(scenario, 120000, "93.600 seat 1 won (timeout)\n");
}

static void a_node_that_is_stopped_early_in_an_outage_gives_those_seconds_back(void **state)
{
    struct scenario *scenario = play_on_two_nodes(state);
    scenario_run_to(scenario, 30100);
    fault_database(scenario->world, POOL_FAULT_DOWN, 4000);
    scenario_run_to(scenario, 32400);
    fault_handover(scenario->a);
    scenario_expect(scenario, 34500, "34.100 paused (handover), seat 0 has 60000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(a_handover_keeps_the_turn_time),
        SCENARIO_TEST(a_handover_leaves_ten_seconds_of_the_turn),
        SCENARIO_TEST(a_handover_keeps_the_absence_time),
        SCENARIO_TEST(a_handover_leaves_ten_seconds_of_an_absence),
        SCENARIO_TEST(a_handover_does_not_use_up_the_fresh_start),
        SCENARIO_TEST(a_handover_waits_for_the_next_start),
        SCENARIO_TEST(a_handover_that_cannot_be_stored_does_not_revive_an_older_one),
        SCENARIO_TEST(a_node_that_wakes_retired_sends_its_players_on),
        SCENARIO_TEST(a_node_without_its_lease_repeats_no_move),
        SCENARIO_TEST(a_move_that_lands_just_after_the_adoption_counts),
        SCENARIO_TEST(a_result_that_lands_after_the_adoption_is_fenced),
        SCENARIO_TEST(a_node_that_cannot_commit_moves_adopts_nothing),
        SCENARIO_TEST(an_ending_that_waits_for_a_lock_is_carried_over),
        SCENARIO_TEST(and_outlives_a_crash_too),
        SCENARIO_TEST(a_forfeit_that_waits_for_a_mass_disconnect_to_show_comes_first),
        SCENARIO_TEST(a_node_that_is_stopped_early_in_an_outage_gives_those_seconds_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
