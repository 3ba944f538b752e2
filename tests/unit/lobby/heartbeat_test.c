#include "lobby/match/heartbeat.h"
#include "tests/unit/lobby/duel.h"

static void answer(struct heartbeat *heartbeat, int64_t sent_ms, int64_t rtt_ms)
{
    heartbeat_pinged(heartbeat, 42, sent_ms);
    heartbeat_ponged(heartbeat, 42, sent_ms + rtt_ms);
}

static bool passes_with(int64_t first_ms, int64_t second_ms, int64_t third_ms)
{
    struct heartbeat heartbeat = heartbeat_new(0);
    answer(&heartbeat, 0, first_ms);
    answer(&heartbeat, 0, second_ms);
    answer(&heartbeat, 0, third_ms);
    return heartbeat_passes(&heartbeat, RTT_MAX_MS, 10000);
}

static void the_median_round_trip_decides(void **state)
{
    (void)state;
    assert_true(passes_with(1000, 1000, 9000));
    assert_true(passes_with(9000, 0, 1000));
    assert_false(passes_with(0, 1001, 1001));
}

static void it_takes_three_answers_within_15_s(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    answer(&heartbeat, 0, 10);
    answer(&heartbeat, 5000, 10);
    assert_false(heartbeat_passes(&heartbeat, RTT_MAX_MS, 5010));
    answer(&heartbeat, 10000, 10);
    assert_true(heartbeat_passes(&heartbeat, RTT_MAX_MS, 15010));
    assert_false(heartbeat_passes(&heartbeat, RTT_MAX_MS, 15011));
    answer(&heartbeat, 15000, 11);
    assert_true(heartbeat_passes(&heartbeat, RTT_MAX_MS, 15011));
}

static void an_answer_counts_once_and_only_after_its_ping(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    heartbeat_ponged(&heartbeat, 0, 1);
    heartbeat_ponged(&heartbeat, 5, 1);
    heartbeat_pinged(&heartbeat, 5, 2);
    heartbeat_ponged(&heartbeat, 5 + (INT64_C(1) << 32), 3);
    assert_int_equal(heartbeat.pongs, 0);
    heartbeat_ponged(&heartbeat, 5, 4);
    heartbeat_ponged(&heartbeat, 5, 4);
    assert_int_equal(heartbeat.pongs, 1);
}

static void only_the_newest_pings_are_awaited(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    for (int32_t n = 0; n <= HEARTBEAT_PENDING_MAX; n++) {
        heartbeat_pinged(&heartbeat, n, 0);
    }
    heartbeat_ponged(&heartbeat, 0, 1);
    assert_int_equal(heartbeat.pongs, 0);
    heartbeat_ponged(&heartbeat, HEARTBEAT_PENDING_MAX, 1);
    heartbeat_ponged(&heartbeat, 1, 1);
    assert_int_equal(heartbeat.pongs, 2);
}

static void silence_dates_from_the_first_unanswered_ping(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    heartbeat_pinged(&heartbeat, 1, 100);
    heartbeat_pinged(&heartbeat, 2, 200);
    assert_int_equal(heartbeat.unanswered_ms, 100);
    heartbeat_heard(&heartbeat, 300);
    assert_int_equal(heartbeat.unanswered_ms, NEVER_MS);
    assert_int_equal(heartbeat.heard_ms, 300);
}

static void pings_come_well_within_the_silence_limit(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    assert_true(heartbeat_next_ping_ms(&heartbeat, 15000) < 0);
    heartbeat_pinged(&heartbeat, 1, 100);
    assert_int_equal(heartbeat_next_ping_ms(&heartbeat, 60000), 5100);
    assert_int_equal(heartbeat_next_ping_ms(&heartbeat, 900), 400);
    assert_int_equal(heartbeat_next_ping_ms(&heartbeat, 1), 101);
}

static void round_trips_are_summed_up_with_the_last_three(void **state)
{
    (void)state;
    struct heartbeat heartbeat = heartbeat_new(0);
    assert_int_equal(heartbeat_round_trips(&heartbeat).count, 0);
    static const int32_t RTTS_MS[] = {90, 10, 20, 30, 50};
    for (size_t i = 0; i < sizeof RTTS_MS / sizeof RTTS_MS[0]; i++) {
        answer(&heartbeat, 0, RTTS_MS[i]);
    }
    struct round_trips trips = heartbeat_round_trips(&heartbeat);
    assert_int_equal(trips.count, 5);
    assert_int_equal(trips.mean_ms, 40);
    assert_int_equal(trips.max_ms, 90);
    assert_memory_equal(trips.last_ms, RTTS_MS + 2, sizeof trips.last_ms);
}

static void a_slow_spell_begins_once_and_takes_two_quick_answers_to_end(void **state)
{
    (void)state;
    /* S begins a spell, s is slow within one, and a dot is quick. */
    struct heartbeat heartbeat = heartbeat_new(0);
    for (const char *step = "Ss.s..Ssss...S"; *step != '\0'; step++) {
        answer(&heartbeat, 0, *step == '.' ? RTT_MAX_MS : RTT_MAX_MS + 1);
        assert_int_equal(heartbeat_turned_slow(&heartbeat, RTT_MAX_MS), *step == 'S');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_round_trip_decides),
        cmocka_unit_test(it_takes_three_answers_within_15_s),
        cmocka_unit_test(an_answer_counts_once_and_only_after_its_ping),
        cmocka_unit_test(only_the_newest_pings_are_awaited),
        cmocka_unit_test(silence_dates_from_the_first_unanswered_ping),
        cmocka_unit_test(pings_come_well_within_the_silence_limit),
        cmocka_unit_test(round_trips_are_summed_up_with_the_last_three),
        cmocka_unit_test(a_slow_spell_begins_once_and_takes_two_quick_answers_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
