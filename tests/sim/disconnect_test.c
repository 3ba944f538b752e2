/* All the players of a node's only match drop together. */
#include "tests/sim/stage.h"

static void leave_at(struct stage *stage, int64_t ms, int seat, bool silently)
{
    stage_run_to(stage, ms);
    client_leave(stage_client(stage, seat), silently);
}

static void return_at(struct stage *stage, int64_t ms, int seat)
{
    stage_run_to(stage, ms);
    client_connect(stage_client(stage, seat), stage->a);
}

static void the_match_resumes_with_the_time_that_was_left(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 65000, 0, false);
    leave_at(stage, 67000, 1, false);
    return_at(stage, 95000, 1);
    return_at(stage, 96000, 0);
    stage_expect(stage, 200000,
                 "67.000 paused (disconnect), seat 0 has 25000\n"
                 "96.000 resumed, seat 0 has 25000\n"
                 "121.001 seat 1 won (timeout)\n");
}

static void a_timeout_waits_for_the_other_socket_to_close(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 89500, 0, false);
    leave_at(stage, 91000, 1, false);
    stage_expect(stage, 100000, "91.000 paused (disconnect), seat 0 has 10000\n");
}

static void a_player_who_drops_alone_loses_two_seconds_later(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 89500, 0, false);
    stage_expect(stage, 100000, "91.501 seat 1 won (timeout)\n");
}

static void a_timeout_waits_for_silence_on_every_socket_to_show(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 88000, 0, true);
    leave_at(stage, 88000, 1, true);
    stage_expect(stage, 100000, "92.001 paused (disconnect), seat 0 has 10000\n");
}

static void a_long_silence_on_every_socket_dates_from_the_last_byte(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 22000, 0, true);
    leave_at(stage, 22000, 1, true);
    stage_expect(stage, 40000, "35.001 paused (disconnect), seat 0 has 70000\n");
}

static void whoever_is_not_back_in_two_minutes_forfeits(void **state)
{
    struct stage *stage = stage_play(state);
    leave_at(stage, 10000, 0, false);
    leave_at(stage, 10000, 1, false);
    return_at(stage, 100000, 1);
    stage_expect(stage, 200000,
                 "10.000 paused (disconnect), seat 0 has 80000\n"
                 "130.001 seat 1 won (abandoned)\n");
}

static void a_fourth_drop_pauses_nothing(void **state)
{
    struct stage *stage = stage_play(state);
    for (int64_t at_ms = 10000; at_ms <= 40000; at_ms += 10000) {
        leave_at(stage, at_ms, 0, false);
        leave_at(stage, at_ms, 1, false);
        return_at(stage, at_ms + 5000, 1);
        return_at(stage, at_ms + 5000, 0);
    }
    stage_expect(stage, 200000,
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
    struct stage *stage = stage_play(state);
    leave_at(stage, 10000, 0, false);
    leave_at(stage, 10000, 1, false);
    return_at(stage, 11000, 1);
    return_at(stage, 11000, 0);
    stage_run_to(stage, 20000);
    fault_freeze(stage->a, 1500, false);
    stage_expect(stage, 30000,
                 "10.000 paused (disconnect), seat 0 has 80000\n"
                 "11.000 resumed, seat 0 has 80000\n"
                 "21.500 paused (stall), seat 0 has 90000\n"
                 "21.501 resumed, seat 0 has 90000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_match_resumes_with_the_time_that_was_left),
        STAGE_TEST(a_timeout_waits_for_the_other_socket_to_close),
        STAGE_TEST(a_player_who_drops_alone_loses_two_seconds_later),
        STAGE_TEST(a_timeout_waits_for_silence_on_every_socket_to_show),
        STAGE_TEST(a_long_silence_on_every_socket_dates_from_the_last_byte),
        STAGE_TEST(whoever_is_not_back_in_two_minutes_forfeits),
        STAGE_TEST(a_fourth_drop_pauses_nothing),
        STAGE_TEST(it_leaves_the_fresh_turn_for_a_later_incident),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
