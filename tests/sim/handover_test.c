/* What a deploy must neither undo nor take. */
#include "tests/sim/stage.h"

static struct stage *play_on_two_nodes(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 2;
    return stage_play(state);
}

static void an_ending_that_waits_for_a_lock_is_carried_over(void **state)
{
    struct stage *stage = play_on_two_nodes(state);
    fault_lock_wallet(stage->world, stage_client(stage, 1)->id, 110000);
    stage_run_to(stage, 95000);
    fault_handover(stage->a);
    stage_expect(stage, 120000, "110.000 seat 1 won (timeout)\n");
    stage_expect_balances(stage, 9500, 10420);
}

static void and_outlives_a_crash_too(void **state)
{
    struct stage *stage = play_on_two_nodes(state);
    fault_lock_wallet(stage->world, stage_client(stage, 1)->id, 110000);
    stage_run_to(stage, 95000);
    fault_crash(stage->a);
    stage_expect(stage, 120000, "110.000 seat 1 won (timeout)\n");
}

static void a_verdict_that_waits_for_a_mass_drop_to_show_comes_first(void **state)
{
    struct stage *stage = *state;
    stage->plan.crowd_min = 2;
    play_on_two_nodes(state);
    stage_run_to(stage, 89000);
    client_leave(stage_client(stage, 0), true);
    stage_run_to(stage, 91000);
    fault_handover(stage->a);
    stage_expect(stage, 120000, "93.600 seat 1 won (timeout)\n");
}

static void a_node_that_is_stopped_early_in_an_outage_gives_those_seconds_back(void **state)
{
    struct stage *stage = play_on_two_nodes(state);
    stage_run_to(stage, 30100);
    fault_database(stage->world, AILMENT_DOWN, 4000);
    stage_run_to(stage, 32400);
    fault_handover(stage->a);
    stage_expect(stage, 34500, "34.100 paused (handover), seat 0 has 60000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(an_ending_that_waits_for_a_lock_is_carried_over),
        STAGE_TEST(and_outlives_a_crash_too),
        STAGE_TEST(a_verdict_that_waits_for_a_mass_drop_to_show_comes_first),
        STAGE_TEST(a_node_that_is_stopped_early_in_an_outage_gives_those_seconds_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
