/* What an operator's orders do to a match. */
#include "tests/sim/stage.h"

static const struct intervention_row EVERYWHERE = {0};

static void an_incident_pauses_until_it_is_cleared(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 30100);
    fault_declare(stage->world, EVERYWHERE, 200000);
    stage_run_to(stage, 100000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 240000);
    stage_move(stage, 0, "d1");
    stage_expect(stage, 241000,
                 "30.500 paused (operator), seat 0 has 90000\n"
                 "230.500 resumed, seat 0 has 90000\n"
                 "240.000 seat 0 moved d1 after 9500\n");
}

static void an_incident_declared_just_before_a_deadline_beats_it(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 90000);
    fault_declare(stage->world, EVERYWHERE, 5000);
    stage_expect(stage, 100000,
                 "90.001 paused (operator), seat 0 has 90000\n"
                 "95.001 resumed, seat 0 has 90000\n");
}

static void an_incident_spares_what_it_does_not_cover(void **state)
{
    struct stage *stage = *state;
    stage->plan.players = 4;
    stage_play(state);
    fault_declare(stage->world, (struct intervention_row){.match_id = 2}, 5000);
    fault_declare(stage->world, (struct intervention_row){.node = runtime_node(stage->b->runtime)},
                  5000);
    stage_expect(stage, 10000, "");
    assert_int_equal(tables_match(&stage->world->tables, 2)->event_count, 3);
}

static void one_operator_cannot_void_a_staked_match_by_waiting(void **state)
{
    struct stage *stage = stage_play(state);
    fault_declare(stage->world, EVERYWHERE, 900000);
    stage_expect(stage, 901000,
                 "0.500 paused (operator), seat 0 has 90000\n"
                 "900.000 resumed, seat 0 has 90000\n");
}

static void a_seconded_incident_voids_once_it_passes_the_limit(void **state)
{
    struct stage *stage = stage_play(state);
    fault_declare(stage->world, (struct intervention_row){.seconded = true}, 900000);
    stage_expect(stage, 901000,
                 "0.500 paused (operator), seat 0 has 90000\n"
                 "600.001 void (incident)\n");
    stage_expect_balances(stage, 10000, 10000);
}

static void a_long_outage_voids_during_an_operators_incident_too(void **state)
{
    struct stage *stage = stage_play(state);
    fault_declare(stage->world, EVERYWHERE, 900000);
    stage_run_to(stage, 10000);
    fault_database(stage->world, AILMENT_DOWN, 610000);
    stage_run_to(stage, 630000);
    stage_expect_balances(stage, 10000, 10000);
}

static void an_incident_outlives_the_node_that_heard_of_it(void **state)
{
    struct stage *stage = stage_play(state);
    fault_declare(stage->world, EVERYWHERE, 200000);
    stage_run_to(stage, 10000);
    fault_crash(stage->a);
    stage_expect(stage, 201000,
                 "0.500 paused (operator), seat 0 has 90000\n"
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "15.500 paused (operator), seat 0 has 90000\n"
                 "200.000 resumed, seat 0 has 90000\n");
}

static void a_void_returns_the_stakes_and_beats_a_later_deadline(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 90000);
    fault_void(stage->world, 1);
    stage_expect(stage, 100000, "90.001 void (operator)\n");
    stage_expect_balances(stage, 10000, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(an_incident_pauses_until_it_is_cleared),
        STAGE_TEST(an_incident_declared_just_before_a_deadline_beats_it),
        STAGE_TEST(an_incident_spares_what_it_does_not_cover),
        STAGE_TEST(one_operator_cannot_void_a_staked_match_by_waiting),
        STAGE_TEST(a_seconded_incident_voids_once_it_passes_the_limit),
        STAGE_TEST(a_long_outage_voids_during_an_operators_incident_too),
        STAGE_TEST(an_incident_outlives_the_node_that_heard_of_it),
        STAGE_TEST(a_void_returns_the_stakes_and_beats_a_later_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
