/* Players who drop together: all those of a node's only match, and most of those on a node with 15.
 */
#include "tests/sim/scenarios/scenario.h"

static void leave_at(struct scenario *scenario, int64_t ms, int seat, bool silently)
{
    scenario_run_to(scenario, ms);
    client_leave(scenario_client(scenario, seat), silently);
}

static void return_at(struct scenario *scenario, int64_t ms, int seat)
{
    scenario_run_to(scenario, ms);
    client_connect(scenario_client(scenario, seat), scenario->a);
}

static void the_match_resumes_with_the_time_that_was_left(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 65000, 0, false);
    leave_at(scenario, 67000, 1, false);
    return_at(scenario, 95000, 1);
    return_at(scenario, 96000, 0);
    scenario_expect(scenario, 200000,
                    "67.000 paused (disconnect), seat 0 has 25000\n"
                    "96.000 resumed, seat 0 has 25000\n"
                    "121.001 seat 1 won (timeout)\n");
}

static void a_timeout_waits_for_the_other_socket_to_close(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 89500, 0, false);
    leave_at(scenario, 91000, 1, false);
    scenario_expect(scenario, 100000, "91.000 paused (disconnect), seat 0 has 10000\n");
}

static void a_player_who_drops_alone_loses_two_seconds_later(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 89500, 0, false);
    scenario_expect(scenario, 100000, "91.501 seat 1 won (timeout)\n");
}

static void a_timeout_waits_for_silence_on_every_socket_to_show(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 88000, 0, true);
    leave_at(scenario, 88000, 1, true);
    scenario_expect(scenario, 100000, "92.001 paused (disconnect), seat 0 has 10000\n");
}

static void a_long_silence_on_every_socket_dates_from_the_last_byte(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 22000, 0, true);
    leave_at(scenario, 22000, 1, true);
    scenario_expect(scenario, 40000, "35.001 paused (disconnect), seat 0 has 70000\n");
}

static void a_winner_who_leaves_after_the_deadline_undoes_no_timeout(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.players = 4;
    scenario->spec.crowd_min = 3;
    scenario_play(state);
    /* The other match plays on, so that the forfeit waits for a mass disconnect to show. */
    scenario_run_to(scenario, 50000);
    struct up move = {.kind = UP_MOVE};
    assert_true(move_parse("e2", 2, &move.move));
    client_send(&scenario->world->clients[3], move);
    client_send(&scenario->world->clients[4], move);
    leave_at(scenario, 89000, 0, true);
    leave_at(scenario, 91000, 1, false);
    scenario_run_to(scenario, 94000);
    client_connect(scenario_client(scenario, 1), scenario->a);
    scenario_expect(scenario, 100000, "98.000 seat 1 won (timeout)\n");
}

static void whoever_is_not_back_in_two_minutes_forfeits(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 10000, 0, false);
    leave_at(scenario, 10000, 1, false);
    return_at(scenario, 100000, 1);
    scenario_expect(scenario, 200000,
                    "10.000 paused (disconnect), seat 0 has 80000\n"
                    "130.001 seat 1 won (abandoned)\n");
}

static void a_fourth_drop_pauses_nothing(void **state)
{
    struct scenario *scenario = scenario_play(state);
    for (int64_t at_ms = 10000; at_ms <= 40000; at_ms += 10000) {
        leave_at(scenario, at_ms, 0, false);
        leave_at(scenario, at_ms, 1, false);
        return_at(scenario, at_ms + 5000, 1);
        return_at(scenario, at_ms + 5000, 0);
    }
    scenario_expect(scenario, 200000,
                    "10.000 paused (disconnect), seat 0 has 80000\n"
                    "15.000 resumed, seat 0 has 80000\n"
                    "20.000 paused (disconnect), seat 0 has 75000\n"
                    "25.000 resumed, seat 0 has 75000\n"
                    "30.000 paused (disconnect), seat 0 has 70000\n"
                    "35.000 resumed, seat 0 has 70000\n"
                    "105.001 seat 1 won (timeout)\n");
}

static void it_leaves_the_fresh_turn_for_a_later_incident(void **state)
{
    struct scenario *scenario = scenario_play(state);
    leave_at(scenario, 10000, 0, false);
    leave_at(scenario, 10000, 1, false);
    return_at(scenario, 11000, 1);
    return_at(scenario, 11000, 0);
    scenario_run_to(scenario, 20000);
    fault_freeze(scenario->a, 1500, false);
    scenario_expect(scenario, 30000,
                    "10.000 paused (disconnect), seat 0 has 80000\n"
                    "11.000 resumed, seat 0 has 80000\n"
                    "21.500 paused (stall), seat 0 has 90000\n"
                    "21.501 resumed, seat 0 has 90000\n");
}

enum {
    PLAYERS = 30
};

static struct scenario *play_many(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.players = PLAYERS;
    return scenario_play(state);
}

static void a_mass_close_pauses_the_match(void **state)
{
    struct scenario *scenario = play_many(state);
    scenario_run_to(scenario, 85000);
    fault_mass_disconnect(scenario->a, false, 20000);
    scenario_expect(scenario, 110000,
                    "85.500 paused (network), seat 0 has 90000\n"
                    "105.600 resumed, seat 0 has 90000\n");
}

static void a_timeout_waits_for_a_silent_mass_disconnect_to_show(void **state)
{
    struct scenario *scenario = play_many(state);
    scenario_run_to(scenario, 89000);
    fault_mass_disconnect(scenario->a, true, 20000);
    scenario_expect(scenario, 120000,
                    "92.001 paused (network), seat 0 has 90000\n"
                    "109.050 resumed, seat 0 has 90000\n");
}

static void a_mass_disconnect_that_shows_late_still_lasts(void **state)
{
    struct scenario *scenario = play_many(state);
    scenario_run_to(scenario, 89000);
    fault_mass_disconnect(scenario->a, true, 0);
    scenario_run_to(scenario, 92100);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_expect(scenario, 100000,
                    "92.001 paused (network), seat 0 has 90000\n"
                    "92.502 resumed, seat 0 has 90000\n");
}

static void a_quick_return_does_not_hide_a_mass_disconnect(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.timing.turn_ms = 90200;
    play_many(state);
    scenario_run_to(scenario, 90100);
    fault_mass_disconnect(scenario->a, false, 0);
    scenario_run_to(scenario, 90250);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_expect(scenario, 100000,
                    "90.500 paused (network), seat 0 has 90200\n"
                    "95.101 resumed, seat 0 has 90200\n");
}

static void players_who_notice_a_mass_disconnect_first_are_part_of_it(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.timing.turn_ms = 90200;
    play_many(state);
    scenario_run_to(scenario, 90100);
    fault_mass_disconnect(scenario->a, true, 0);
    for (int id = 1; id <= PLAYERS; id++) {
        client_connect(&scenario->world->clients[id], scenario->a);
    }
    scenario_expect(scenario, 91000, "90.501 paused (network), seat 0 has 90200\n");
}

static void the_two_waits_for_a_mass_disconnect_do_not_add_up(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.crowd_min = 2;
    scenario_play(state);
    scenario_run_to(scenario, 89000);
    client_connect(scenario_client(scenario, 0), scenario->a);
    scenario_run_to(scenario, 89500);
    client_leave(scenario_client(scenario, 0), true);
    scenario_expect(scenario, 110000, "98.001 seat 1 won (timeout)\n");
}

static void a_player_who_is_there_times_out_on_time(void **state)
{
    struct scenario *scenario = play_many(state);
    scenario_expect(scenario, 100000, "90.001 seat 1 won (timeout)\n");
}

static void players_behind_a_few_addresses_are_no_mass_disconnect(void **state)
{
    struct scenario *scenario = *state;
    scenario->spec.players = PLAYERS;
    scenario_open(scenario);
    for (int id = 1; id <= PLAYERS; id++) {
        scenario->world->clients[id].address = 1 + (uint64_t)id % 19;
    }
    scenario_seat_all(scenario);
    scenario_run_to(scenario, 50000);
    fault_mass_disconnect(scenario->a, false, 0);
    scenario_expect(scenario, 60000,
                    "51.000 paused (disconnect), seat 0 has 40000\n"
                    "51.600 resumed, seat 0 has 40000\n");
}

static void mass_disconnects_buy_a_match_three_pauses_of_each_kind_and_no_void(void **state)
{
    struct scenario *scenario = play_many(state);
    for (int64_t at_ms = 10000; at_ms <= 130000; at_ms += 20000) {
        scenario_run_to(scenario, at_ms);
        fault_mass_disconnect(scenario->a, false, 0);
    }
    scenario_expect(scenario, 200000,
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

static void a_long_outage_that_begins_in_a_mass_disconnect_voids_the_match(void **state)
{
    struct scenario *scenario = play_many(state);
    scenario_run_to(scenario, 10000);
    fault_mass_disconnect(scenario->a, false, 0);
    scenario_run_to(scenario, 12000);
    fault_database(scenario->world, POOL_FAULT_DOWN, 610000);
    scenario_expect(scenario, 630000,
                    "10.500 paused (network), seat 0 has 90000\n"
                    "622.000 paused (database), seat 0 has 90000\n"
                    "622.100 void (incident)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(the_match_resumes_with_the_time_that_was_left),
        SCENARIO_TEST(a_timeout_waits_for_the_other_socket_to_close),
        SCENARIO_TEST(a_player_who_drops_alone_loses_two_seconds_later),
        SCENARIO_TEST(a_timeout_waits_for_silence_on_every_socket_to_show),
        SCENARIO_TEST(a_long_silence_on_every_socket_dates_from_the_last_byte),
        SCENARIO_TEST(a_winner_who_leaves_after_the_deadline_undoes_no_timeout),
        SCENARIO_TEST(whoever_is_not_back_in_two_minutes_forfeits),
        SCENARIO_TEST(a_fourth_drop_pauses_nothing),
        SCENARIO_TEST(it_leaves_the_fresh_turn_for_a_later_incident),
        SCENARIO_TEST(a_mass_close_pauses_the_match),
        SCENARIO_TEST(a_timeout_waits_for_a_silent_mass_disconnect_to_show),
        SCENARIO_TEST(a_mass_disconnect_that_shows_late_still_lasts),
        SCENARIO_TEST(a_quick_return_does_not_hide_a_mass_disconnect),
        SCENARIO_TEST(players_who_notice_a_mass_disconnect_first_are_part_of_it),
        SCENARIO_TEST(the_two_waits_for_a_mass_disconnect_do_not_add_up),
        SCENARIO_TEST(a_player_who_is_there_times_out_on_time),
        SCENARIO_TEST(players_behind_a_few_addresses_are_no_mass_disconnect),
        SCENARIO_TEST(mass_disconnects_buy_a_match_three_pauses_of_each_kind_and_no_void),
        SCENARIO_TEST(a_long_outage_that_begins_in_a_mass_disconnect_voids_the_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
