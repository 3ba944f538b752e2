/* What an operator's interventions do to a match. */
#include "tests/sim/scenarios/scenario.h"

static const struct intervention_row EVERYWHERE = {0};

static void an_incident_pauses_until_it_is_cleared(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 30100);
    fault_declare(scenario->world, EVERYWHERE, 200000);
    scenario_run_to(scenario, 100000);
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 240000);
    scenario_move(scenario, 0, "d1");
    scenario_expect(scenario, 241000,
                    "30.500 paused (operator), seat 0 has 90000\n"
                    "230.500 resumed, seat 0 has 90000\n"
                    "240.000 seat 0 moved d1 after 9500\n");
}

static void an_incident_declared_just_before_a_deadline_beats_it(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 90000);
    fault_declare(scenario->world, EVERYWHERE, 5000);
    scenario_expect(scenario, 100000,
                    "90.001 paused (operator), seat 0 has 90000\n"
                    "95.001 resumed, seat 0 has 90000\n");
}

static void an_incident_spares_what_it_does_not_cover(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.players = 4;
    scenario_play(state);
    fault_declare(scenario->world, (struct intervention_row){.match_id = 2}, 5000);
    fault_declare(scenario->world,
                  (struct intervention_row){.node = runtime_node(scenario->b->runtime)}, 5000);
    scenario_expect(scenario, 10000, "");
    assert_int_equal(db_match(&scenario->world->db, 2)->event_count, 3);
}

static void one_operator_cannot_void_a_staked_match_by_waiting(void **state)
{
    struct scenario *scenario = scenario_play(state);
    fault_declare(scenario->world, EVERYWHERE, 900000);
    scenario_expect(scenario, 901000,
                    "0.500 paused (operator), seat 0 has 90000\n"
                    "900.000 resumed, seat 0 has 90000\n");
}

static void a_seconded_incident_voids_once_it_passes_the_limit(void **state)
{
    struct scenario *scenario = scenario_play(state);
    fault_declare(scenario->world, (struct intervention_row){.seconded = true}, 900000);
    scenario_expect(scenario, 901000,
                    "0.500 paused (operator), seat 0 has 90000\n"
                    "600.001 void (incident)\n");
    scenario_expect_balances(scenario, 10000, 10000);
}

static void a_long_outage_voids_during_an_operators_incident_too(void **state)
{
    struct scenario *scenario = scenario_play(state);
    fault_declare(scenario->world, EVERYWHERE, 900000);
    scenario_run_to(scenario, 10000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 610000);
    scenario_run_to(scenario, 630000);
    scenario_expect_balances(scenario, 10000, 10000);
}

static void an_incident_outlives_the_node_that_heard_of_it(void **state)
{
    struct scenario *scenario = scenario_play(state);
    fault_declare(scenario->world, EVERYWHERE, 200000);
    scenario_run_to(scenario, 10000);
    fault_crash(scenario->a);
    scenario_expect(scenario, 201000,
                    "0.500 paused (operator), seat 0 has 90000\n"
                    "15.500 paused (crash), seat 0 has 90000\n"
                    "15.500 paused (operator), seat 0 has 90000\n"
                    "200.000 resumed, seat 0 has 90000\n");
}

static void a_void_returns_the_stakes_and_beats_a_later_deadline(void **state)
{
    struct scenario *scenario = scenario_play(state);
    scenario_run_to(scenario, 90000);
    fault_void(scenario->world, 1);
    scenario_expect(scenario, 100000, "90.001 void (operator)\n");
    scenario_expect_balances(scenario, 10000, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(an_incident_pauses_until_it_is_cleared),
        SCENARIO_TEST(an_incident_declared_just_before_a_deadline_beats_it),
        SCENARIO_TEST(an_incident_spares_what_it_does_not_cover),
        SCENARIO_TEST(one_operator_cannot_void_a_staked_match_by_waiting),
        SCENARIO_TEST(a_seconded_incident_voids_once_it_passes_the_limit),
        SCENARIO_TEST(a_long_outage_voids_during_an_operators_incident_too),
        SCENARIO_TEST(an_incident_outlives_the_node_that_heard_of_it),
        SCENARIO_TEST(a_void_returns_the_stakes_and_beats_a_later_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
