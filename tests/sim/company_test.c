/* Games of one account: against the computer, and on one device. */
#include "tests/sim/stage.h"

static const struct company COMPUTER = {.computers = 1, .levels = {3}, .chooses_seat = true};

static struct stage *play(void **state, struct wish wish)
{
    struct stage *stage = *state;
    stage->plan.players = 1;
    stage->wish = wish;
    return stage_play(state);
}

static void send_at(struct stage *stage, int64_t ms, enum up_kind kind)
{
    stage_run_to(stage, ms);
    client_send(stage_client(stage, 0), (struct up){.kind = kind});
}

static void the_computer_is_asked_again_after_a_crash(void **state)
{
    struct stage *stage = play(state, (struct wish){.company = COMPUTER});
    stage_move(stage, 0, "e2");
    stage_run_to(stage, 100);
    fault_crash(stage->a);
    stage_expect(stage, 10000,
                 "0.000 seat 0 moved e2 after 0\n"
                 "5.500 paused (crash), seat 1 has 90000\n"
                 "5.500 resumed, seat 1 has 90000\n"
                 "6.000 seat 1 moved e8 after 500\n");
}

static void an_answer_to_a_move_that_was_taken_back_is_dropped(void **state)
{
    struct stage *stage = play(state, (struct wish){.company = COMPUTER});
    stage_move(stage, 0, "e2");
    send_at(stage, 100, UP_UNDO);
    stage_run_to(stage, 200);
    stage_move(stage, 0, "d1");
    stage_expect(stage, 10000,
                 "0.000 seat 0 moved e2 after 0\n"
                 "0.100 undone to ply 0, seat 0 has 90000\n"
                 "0.200 seat 0 moved d1 after 100\n"
                 "0.700 seat 1 moved e8 after 500\n");
}

static void an_undo_gives_no_bank_time_back(void **state)
{
    struct stage *stage = play(state, (struct wish){.clock = CLOCK_KIND_3M, .company = COMPUTER});
    stage_run_to(stage, 10000);
    stage_move(stage, 0, "e2");
    send_at(stage, 110500, UP_UNDO);
    stage_expect(stage, 111000,
                 "10.000 seat 0 moved e2 after 10000\n"
                 "10.500 seat 1 moved e8 after 500\n"
                 "110.500 undone to ply 0, seat 0 has 70000\n");
}

static void walking_out_on_the_computer_loses(void **state)
{
    struct stage *stage = play(state, (struct wish){.company = COMPUTER});
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 100000, "60.001 seat 1 won (abandoned)\n");
}

static void the_computer_does_not_win_by_our_crash(void **state)
{
    struct stage *stage = play(state, (struct wish){.company = COMPUTER});
    client_leave(stage_client(stage, 0), true);
    fault_crash(stage->a);
    stage_expect(stage, 200000,
                 "5.500 paused (crash), seat 0 has 90000\n"
                 "125.501 void (incident)\n");
}

static void computers_that_are_left_alone_win_together(void **state)
{
    struct company three = {.computers = 3, .levels = {1, 1, 5}, .chooses_seat = true};
    struct stage *stage = play(state, (struct wish){.format = FORMAT_FOUR, .company = three});
    send_at(stage, 1000, UP_RESIGN);
    stage_expect(stage, 2000, "1.000 seats 1+2+3 won (resigned)\n");
}

static void one_device_plays_on_without_its_first_seat(void **state)
{
    struct stage *stage =
        play(state, (struct wish){.format = FORMAT_FOUR, .company.one_device = true});
    send_at(stage, 1000, UP_RESIGN);
    stage_run_to(stage, 2000);
    stage_move(stage, 1, "b5");
    stage_run_to(stage, 3000);
    client_leave(stage_client(stage, 0), false);
    stage_expect(stage, 100000,
                 "1.000 seat 0 is out (resigned), seat 1 has 90000\n"
                 "2.000 seat 1 moved b5 after 1000\n"
                 "63.001 void (abandoned)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_computer_is_asked_again_after_a_crash),
        STAGE_TEST(an_answer_to_a_move_that_was_taken_back_is_dropped),
        STAGE_TEST(an_undo_gives_no_bank_time_back),
        STAGE_TEST(walking_out_on_the_computer_loses),
        STAGE_TEST(the_computer_does_not_win_by_our_crash),
        STAGE_TEST(computers_that_are_left_alone_win_together),
        STAGE_TEST(one_device_plays_on_without_its_first_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
