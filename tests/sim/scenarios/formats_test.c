/* Four seats: teams, going out, and what each is paid. */
#include "tests/sim/scenarios/scenario.h"

static struct scenario *play(void **state, enum format format)
{
    struct scenario *scenario = *state;
    scenario->spec.players = 4;
    scenario->game = (struct game_spec){.stake = 333, .format = format};
    return scenario_play(state);
}

static void resign_at(struct scenario *scenario, int64_t ms, int seat)
{
    scenario_run_to(scenario, ms);
    client_send(scenario_client(scenario, seat), (struct up){.kind = UP_RESIGN});
}

static void leave_at(struct scenario *scenario, int64_t ms, int seat)
{
    scenario_run_to(scenario, ms);
    client_leave(scenario_client(scenario, seat), false);
}

static void one_partner_loses_for_both(void **state)
{
    struct scenario *scenario = play(state, FORMAT_TEAMS);
    leave_at(scenario, 1000, 3);
    scenario_expect(scenario, 100000, "61.001 seats 0+2 won (abandoned)\n");
    scenario_expect_four_balances(scenario, (int64_t[]){10280, 9667, 10280, 9667});
}

static void the_last_one_left_takes_the_pot(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    resign_at(scenario, 100000, 3);
    leave_at(scenario, 101000, 2);
    scenario_expect(scenario, 200000,
                    "90.001 seat 0 is out (timeout), seat 1 has 90000\n"
                    "100.000 seat 3 is out (resigned), seat 1 has 80001\n"
                    "161.001 seat 1 won (abandoned)\n");
    scenario_expect_four_balances(scenario, (int64_t[]){9667, 10893, 9667, 9667});
}

static void the_mover_s_clock_runs_on_when_another_goes_out(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    resign_at(scenario, 30000, 2);
    scenario_expect(scenario, 91000,
                    "30.000 seat 2 is out (resigned), seat 0 has 60000\n"
                    "90.001 seat 0 is out (timeout), seat 1 has 90000\n");
}

static void a_move_that_waits_behind_an_elimination_stands(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    scenario_run_to(scenario, 89000);
    fault_database(scenario->world, POOL_FAULT_HUNG, 1500);
    resign_at(scenario, 89500, 2);
    scenario_run_to(scenario, 90000);
    scenario_move(scenario, 0, "e2");
    scenario_expect(scenario, 91000,
                    "90.500 seat 2 is out (resigned), seat 0 has 500\n"
                    "90.500 seat 0 moved e2 after 0\n");
}

static void a_void_shares_out_the_stakes_of_those_who_are_out(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    leave_at(scenario, 1000, 1);
    leave_at(scenario, 5000, 0);
    leave_at(scenario, 6000, 2);
    leave_at(scenario, 7000, 3);
    scenario_expect(scenario, 100000,
                    "61.001 seat 1 is out (abandoned), seat 0 has 29000\n"
                    "65.001 void (abandoned)\n");
    scenario_expect_four_balances(scenario, (int64_t[]){10103, 9667, 10102, 10102});
}

static void whoever_is_out_stays_out_after_a_crash(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    resign_at(scenario, 1000, 0);
    scenario_run_to(scenario, 2000);
    for (int seat = 1; seat < SEATS_MAX; seat++) {
        client_leave(scenario_client(scenario, seat), true);
    }
    fault_crash(scenario->a);
    scenario_expect(scenario, 200000,
                    "1.000 seat 0 is out (resigned), seat 1 has 90000\n"
                    "7.500 paused (crash), seat 1 has 90000\n"
                    "127.501 void (incident)\n");
    scenario_expect_four_balances(scenario, (int64_t[]){9667, 10103, 10102, 10102});
}

static void going_out_during_a_handover_does_not_make_it_a_crash(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    scenario_run_to(scenario, 30000);
    fault_pools(scenario->a, 1U << POOL_MOVES, POOL_FAULT_HUNG, 100);
    fault_handover(scenario->a);
    resign_at(scenario, 30050, 2);
    scenario_expect(scenario, 40000,
                    "30.100 paused (handover), seat 0 has 60000\n"
                    "30.100 seat 2 is out (resigned), seat 0 has 60000\n"
                    "31.000 resumed, seat 0 has 60000\n");
}

static void whoever_is_out_keeps_their_next_seat_when_the_match_ends(void **state)
{
    struct scenario *scenario = play(state, FORMAT_FOUR);
    int64_t player_id = scenario_client(scenario, 3)->id;
    struct seating seating;
    assert_false(seating_open(&seating, scenario->a, player_id, scenario->game));
    resign_at(scenario, 1000, 3);
    resign_at(scenario, 2000, 2);
    assert_true(seating_open(&seating, scenario->a, player_id, scenario->game));
    assert_int_equal(seating_commit(&seating, scenario->world), 2);
    resign_at(scenario, 3000, 1);
    scenario_expect(scenario, 4000,
                    "1.000 seat 3 is out (resigned), seat 0 has 89000\n"
                    "2.000 seat 2 is out (resigned), seat 0 has 88000\n"
                    "3.000 seat 0 won (resigned)\n");
    assert_int_equal(scenario->world->db.wallets[player_id].match_id, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(one_partner_loses_for_both),
        SCENARIO_TEST(the_last_one_left_takes_the_pot),
        SCENARIO_TEST(the_mover_s_clock_runs_on_when_another_goes_out),
        SCENARIO_TEST(a_move_that_waits_behind_an_elimination_stands),
        SCENARIO_TEST(a_void_shares_out_the_stakes_of_those_who_are_out),
        SCENARIO_TEST(whoever_is_out_stays_out_after_a_crash),
        SCENARIO_TEST(going_out_during_a_handover_does_not_make_it_a_crash),
        SCENARIO_TEST(whoever_is_out_keeps_their_next_seat_when_the_match_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
