/* Games of one account: against the computer, and on one device. */
#include "tests/sim/scenarios/scenario.h"

static const struct company COMPUTER = {.computers = 1, .levels = {3}, .chooses_seat = true};

static struct scenario *play(void **state, struct game_spec game)
{
    struct scenario *scenario = *state;
    scenario->spec.players = 1;
    scenario->game = game;
    return scenario_play(state);
}

static void send_at(struct scenario *scenario, int64_t ms, enum up_kind kind)
{
    scenario_run_to(scenario, ms);
    client_send(scenario_client(scenario, 0), (struct up){.kind = kind});
}

static void the_computer_is_asked_again_after_a_crash(void **state)
{
    struct scenario *scenario = play(state, (struct game_spec){.company = COMPUTER});
    scenario_move(scenario, 0, "e2");
    scenario_run_to(scenario, 100);
    fault_crash(scenario->a);
    scenario_expect(scenario, 10000,
                    "0.000 seat 0 moved e2 after 0\n"
                    "5.500 paused (crash), seat 1 has 90000\n"
                    "5.500 resumed, seat 1 has 90000\n"
                    "6.000 seat 1 moved e8 after 500\n");
}

static void an_answer_to_a_move_that_was_taken_back_is_dropped(void **state)
{
    struct scenario *scenario = play(state, (struct game_spec){.company = COMPUTER});
    scenario_move(scenario, 0, "e2");
    send_at(scenario, 100, UP_UNDO);
    scenario_run_to(scenario, 200);
    scenario_move(scenario, 0, "d1");
    scenario_expect(scenario, 10000,
                    "0.000 seat 0 moved e2 after 0\n"
                    "0.100 undone to ply 0, seat 0 has 90000\n"
                    "0.200 seat 0 moved d1 after 100\n"
                    "0.700 seat 1 moved e8 after 500\n");
}

static void an_undo_gives_no_bank_time_back(void **state)
{
    struct scenario *scenario =
        play(state, (struct game_spec){.clock = CLOCK_KIND_3M, .company = COMPUTER});
    scenario_run_to(scenario, 10000);
    scenario_move(scenario, 0, "e2");
    send_at(scenario, 110500, UP_UNDO);
    scenario_expect(scenario, 111000,
                    "10.000 seat 0 moved e2 after 10000\n"
                    "10.500 seat 1 moved e8 after 500\n"
                    "110.500 undone to ply 0, seat 0 has 70000\n");
}

static void walking_out_on_the_computer_loses(void **state)
{
    struct scenario *scenario = play(state, (struct game_spec){.company = COMPUTER});
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 100000, "60.001 seat 1 won (abandoned)\n");
}

static void the_computer_does_not_win_by_our_crash(void **state)
{
    struct scenario *scenario = play(state, (struct game_spec){.company = COMPUTER});
    client_leave(scenario_client(scenario, 0), true);
    fault_crash(scenario->a);
    scenario_expect(scenario, 200000,
                    "5.500 paused (crash), seat 0 has 90000\n"
                    "125.501 void (incident)\n");
}

static void computers_that_are_left_alone_win_together(void **state)
{
    struct company three = {.computers = 3, .levels = {1, 1, 5}, .chooses_seat = true};
    struct scenario *scenario =
        play(state, (struct game_spec){.format = FORMAT_FOUR, .company = three});
    send_at(scenario, 1000, UP_RESIGN);
    scenario_expect(scenario, 2000, "1.000 seats 1+2+3 won (resigned)\n");
}

static void one_device_plays_on_without_its_first_seat(void **state)
{
    struct scenario *scenario =
        play(state, (struct game_spec){.format = FORMAT_FOUR, .company.one_device = true});
    send_at(scenario, 1000, UP_RESIGN);
    scenario_run_to(scenario, 2000);
    scenario_move(scenario, 1, "b5");
    scenario_run_to(scenario, 3000);
    client_leave(scenario_client(scenario, 0), false);
    scenario_expect(scenario, 100000,
                    "1.000 seat 0 is out (resigned), seat 1 has 90000\n"
                    "2.000 seat 1 moved b5 after 1000\n"
                    "63.001 void (abandoned)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(the_computer_is_asked_again_after_a_crash),
        SCENARIO_TEST(an_answer_to_a_move_that_was_taken_back_is_dropped),
        SCENARIO_TEST(an_undo_gives_no_bank_time_back),
        SCENARIO_TEST(walking_out_on_the_computer_loses),
        SCENARIO_TEST(the_computer_does_not_win_by_our_crash),
        SCENARIO_TEST(computers_that_are_left_alone_win_together),
        SCENARIO_TEST(one_device_plays_on_without_its_first_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
