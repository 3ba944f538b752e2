/* Matches that change hands, on purpose or not. */
#include "tests/sim/seating.h"
#include "tests/sim/stage.h"

static void a_handover_keeps_the_turn_time(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 30000);
    fault_handover(stage->a);
    stage_expect(stage, 100000,
                 "30.000 paused (handover), seat 0 has 60000\n"
                 "31.050 resumed, seat 0 has 60000\n"
                 "91.051 seat 1 won (timeout)\n");
    assert_null(stage->a->runtime);
}

static void a_handover_leaves_ten_seconds_of_the_turn(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 89000);
    fault_handover(stage->a);
    stage_expect(stage, 110000,
                 "89.000 paused (handover), seat 0 has 10000\n"
                 "90.050 resumed, seat 0 has 10000\n"
                 "100.051 seat 1 won (timeout)\n");
}

static void a_handover_keeps_the_absence_time(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 30500);
    fault_handover(stage->a);
    stage_expect(stage, 100000,
                 "30.500 paused (handover), seat 0 has 59500\n"
                 "31.550 resumed, seat 0 has 59500\n"
                 "62.001 seat 0 won (abandoned)\n");
}

static void a_handover_leaves_ten_seconds_of_an_absence(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 60000);
    fault_handover(stage->a);
    stage_expect(stage, 100000,
                 "60.000 paused (handover), seat 0 has 30000\n"
                 "61.050 resumed, seat 0 has 30000\n"
                 "70.501 seat 0 won (abandoned)\n");
}

static void a_handover_does_not_use_up_the_fresh_start(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 30000);
    fault_handover(stage->a);
    stage_run_to(stage, 40000);
    fault_freeze(stage->b, 2000, false);
    stage_expect(stage, 50000,
                 "30.000 paused (handover), seat 0 has 60000\n"
                 "31.050 resumed, seat 0 has 60000\n"
                 "42.000 paused (stall), seat 0 has 90000\n"
                 "42.001 resumed, seat 0 has 90000\n");
}

static void a_handover_waits_for_the_next_start(void **state)
{
    struct stage *stage = *state;
    stage->plan.nodes = 1;
    stage_play(state);
    stage_run_to(stage, 30000);
    fault_handover(stage->a);
    stage_run_to(stage, 100500);
    node_boot(stage->a);
    stage_expect(stage, 110000,
                 "30.000 paused (handover), seat 0 has 60000\n"
                 "101.000 resumed, seat 0 has 60000\n");
}

/* Seat 1 is nearly out of time at the first handover, and is back well before the second. */
static void a_handover_that_cannot_be_stored_does_not_revive_an_older_one(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    client_leave(stage_client(stage, 1), false);
    stage_run_to(stage, 55000);
    client_leave(stage_client(stage, 0), false);
    stage_run_to(stage, 56000);
    fault_handover(stage->a);
    stage_run_to(stage, 60000);
    client_connect(stage_client(stage, 1), stage->b);
    stage_run_to(stage, 70000);
    node_boot(stage->a);
    stage_run_to(stage, 80000);
    client_leave(stage_client(stage, 1), false);
    fault_pools(stage->b, 1U << POOL_MOVES, AILMENT_DOWN, 10000);
    fault_handover(stage->b);
    stage_run_to(stage, 130000);
    client_connect(stage_client(stage, 1), stage->a);
    stage_expect(stage, 300000,
                 "56.000 paused (handover), seat 0 has 34000\n"
                 "83.500 paused (crash), seat 0 has 90000\n"
                 "203.501 seat 1 won (abandoned)\n");
}

static void a_node_that_wakes_retired_sends_its_players_on(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_freeze(stage->a, 7000, false);
    stage_run_to(stage, 11000);
    stage_move(stage, 0, "e2");
    stage_expect(stage, 25000,
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "17.600 resumed, seat 0 has 90000\n");
    assert_ptr_equal(stage_client(stage, 0)->socket->node, stage->b);
    assert_ptr_equal(stage_client(stage, 1)->socket->node, stage->b);
}

static void a_node_without_its_lease_repeats_no_move(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 1000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 10000);
    fault_pools(stage->a, POOLS_ALL, AILMENT_DOWN, 10000);
    stage_run_to(stage, 17000);
    client_send(stage_client(stage, 0),
                (struct up){.kind = UP_MOVE, .number = 0, .move = move_pawn(13)});
    stage_expect(stage, 25000,
                 "1.000 seat 0 moved e2 after 1000\n"
                 "15.500 paused (crash), seat 1 has 90000\n"
                 "20.600 resumed, seat 1 has 90000\n");
}

static void a_move_that_lands_just_after_the_adoption_counts(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_pools(stage->a, 1U << POOL_MOVES, AILMENT_LATE, 60000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 10050);
    fault_crash(stage->a);
    stage_expect(stage, 20000,
                 "15.500 seat 0 moved e2 after 10000\n"
                 "15.500 paused (crash), seat 1 has 90000\n"
                 "15.500 resumed, seat 1 has 90000\n");
}

static void a_result_that_lands_after_the_adoption_is_fenced(void **state)
{
    struct stage *stage = stage_play(state);
    stage_run_to(stage, 10000);
    fault_pools(stage->a, 1U << POOL_MONEY, AILMENT_LATE, 8000);
    client_send(stage_client(stage, 0), (struct up){.kind = UP_RESIGN});
    stage_run_to(stage, 10050);
    fault_crash(stage->a);
    stage_expect(stage, 20000,
                 "15.500 paused (crash), seat 0 has 90000\n"
                 "15.500 resumed, seat 0 has 90000\n");
    assert_int_equal(stage->world->totals.writes[VERDICT_FENCED], 1);
    stage_expect_balances(stage, 9500, 9500);
}

static void a_node_that_cannot_commit_moves_adopts_nothing(void **state)
{
    struct stage *stage = *state;
    stage->plan.players = 3;
    stage_open(stage);
    stage->plan.players = 2;
    stage_seat_all(stage);
    struct seating seating;
    assert_true(seating_open(&seating, stage->b, 3, (struct wish){0}));
    const struct match_row *lobby =
        tables_match(&stage->world->tables, seating_commit(&seating, stage->world));
    stage_run_to(stage, 10000);
    fault_pools(stage->a, 1U << POOL_MOVES, AILMENT_DOWN, 10000);
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 13000);
    fault_handover(stage->b);
    stage_run_to(stage, 19999);
    assert_int_equal(lobby->owner, 0);
    stage_run_to(stage, 21000);
    assert_int_equal(lobby->owner, runtime_node(stage->a->runtime));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_handover_keeps_the_turn_time),
        STAGE_TEST(a_handover_leaves_ten_seconds_of_the_turn),
        STAGE_TEST(a_handover_keeps_the_absence_time),
        STAGE_TEST(a_handover_leaves_ten_seconds_of_an_absence),
        STAGE_TEST(a_handover_does_not_use_up_the_fresh_start),
        STAGE_TEST(a_handover_waits_for_the_next_start),
        STAGE_TEST(a_handover_that_cannot_be_stored_does_not_revive_an_older_one),
        STAGE_TEST(a_node_that_wakes_retired_sends_its_players_on),
        STAGE_TEST(a_node_without_its_lease_repeats_no_move),
        STAGE_TEST(a_move_that_lands_just_after_the_adoption_counts),
        STAGE_TEST(a_result_that_lands_after_the_adoption_is_fenced),
        STAGE_TEST(a_node_that_cannot_commit_moves_adopts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
