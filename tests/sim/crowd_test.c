/* Mass drops, on a node with 15 matches. */
#include "tests/sim/stage.h"

enum {
    PLAYERS = 30
};

static struct stage *play_in_a_crowd(void **state)
{
    struct stage *stage = *state;
    stage->plan.players = PLAYERS;
    return stage_play(state);
}

static void a_mass_close_pauses_the_match(void **state)
{
    struct stage *stage = play_in_a_crowd(state);
    stage_run_to(stage, 85000);
    fault_mass_drop(stage->a, false, 20000);
    stage_expect(stage, 110000,
                 "85.500 paused (network), seat 0 has 90000\n"
                 "105.600 resumed, seat 0 has 90000\n");
}

static void a_timeout_waits_for_a_silent_mass_drop_to_show(void **state)
{
    struct stage *stage = play_in_a_crowd(state);
    stage_run_to(stage, 89000);
    fault_mass_drop(stage->a, true, 20000);
    stage_expect(stage, 120000,
                 "92.001 paused (network), seat 0 has 90000\n"
                 "109.050 resumed, seat 0 has 90000\n");
}

static void a_quick_return_does_not_hide_a_mass_drop(void **state)
{
    struct stage *stage = *state;
    stage->plan.timing.turn_ms = 90200;
    play_in_a_crowd(state);
    stage_run_to(stage, 90100);
    fault_mass_drop(stage->a, false, 0);
    stage_run_to(stage, 90250);
    client_connect(stage_client(stage, 0), stage->a);
    stage_expect(stage, 100000,
                 "90.500 paused (network), seat 0 has 90200\n"
                 "95.101 resumed, seat 0 has 90200\n");
}

static void players_who_notice_a_mass_drop_first_are_part_of_it(void **state)
{
    struct stage *stage = *state;
    stage->plan.timing.turn_ms = 90200;
    play_in_a_crowd(state);
    stage_run_to(stage, 90100);
    fault_mass_drop(stage->a, true, 0);
    for (int id = 1; id <= PLAYERS; id++) {
        client_connect(&stage->world->clients[id], stage->a);
    }
    stage_expect(stage, 91000, "90.501 paused (network), seat 0 has 90200\n");
}

static void the_two_waits_for_a_mass_drop_do_not_add_up(void **state)
{
    struct stage *stage = *state;
    stage->plan.crowd_min = 2;
    stage_play(state);
    stage_run_to(stage, 89000);
    client_connect(stage_client(stage, 0), stage->a);
    stage_run_to(stage, 89500);
    client_leave(stage_client(stage, 0), true);
    stage_expect(stage, 110000, "98.001 seat 1 won (timeout)\n");
}

static void a_player_who_is_there_times_out_on_time(void **state)
{
    struct stage *stage = play_in_a_crowd(state);
    stage_expect(stage, 100000, "90.001 seat 1 won (timeout)\n");
}

static void players_behind_a_few_addresses_are_no_crowd(void **state)
{
    struct stage *stage = *state;
    stage->plan.players = PLAYERS;
    stage_open(stage);
    for (int id = 1; id <= PLAYERS; id++) {
        stage->world->clients[id].address = 1 + (uint64_t)id % 19;
    }
    stage_seat_all(stage);
    stage_run_to(stage, 50000);
    fault_mass_drop(stage->a, false, 0);
    stage_expect(stage, 60000,
                 "51.000 paused (disconnect), seat 0 has 40000\n"
                 "51.600 resumed, seat 0 has 40000\n");
}

static void mass_drops_buy_a_match_three_pauses_of_each_kind_and_no_void(void **state)
{
    struct stage *stage = play_in_a_crowd(state);
    for (int64_t at_ms = 10000; at_ms <= 130000; at_ms += 20000) {
        stage_run_to(stage, at_ms);
        fault_mass_drop(stage->a, false, 0);
    }
    stage_expect(stage, 200000,
                 "10.500 paused (network), seat 0 has 90000\n"
                 "15.001 resumed, seat 0 has 90000\n"
                 "30.001 paused (network), seat 0 has 75001\n"
                 "35.001 resumed, seat 0 has 75001\n"
                 "50.001 paused (network), seat 0 has 60002\n"
                 "55.001 resumed, seat 0 has 60002\n"
                 "71.000 paused (disconnect), seat 0 has 45003\n"
                 "75.001 resumed, seat 0 has 45003\n"
                 "91.000 paused (disconnect), seat 0 has 30004\n"
                 "95.001 resumed, seat 0 has 30004\n"
                 "111.000 paused (disconnect), seat 0 has 15005\n"
                 "115.001 resumed, seat 0 has 15005\n"
                 "138.000 seat 1 won (timeout)\n");
}

static void a_long_outage_that_begins_in_a_mass_drop_voids_the_match(void **state)
{
    struct stage *stage = play_in_a_crowd(state);
    stage_run_to(stage, 10000);
    fault_mass_drop(stage->a, false, 0);
    stage_run_to(stage, 12000);
    fault_database(stage->world, AILMENT_DOWN, 610000);
    stage_expect(stage, 630000,
                 "10.500 paused (network), seat 0 has 90000\n"
                 "622.000 paused (database), seat 0 has 90000\n"
                 "622.100 void (incident)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_mass_close_pauses_the_match),
        STAGE_TEST(a_timeout_waits_for_a_silent_mass_drop_to_show),
        STAGE_TEST(a_quick_return_does_not_hide_a_mass_drop),
        STAGE_TEST(players_who_notice_a_mass_drop_first_are_part_of_it),
        STAGE_TEST(the_two_waits_for_a_mass_drop_do_not_add_up),
        STAGE_TEST(a_player_who_is_there_times_out_on_time),
        STAGE_TEST(players_behind_a_few_addresses_are_no_crowd),
        STAGE_TEST(mass_drops_buy_a_match_three_pauses_of_each_kind_and_no_void),
        STAGE_TEST(a_long_outage_that_begins_in_a_mass_drop_voids_the_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
