#include "lobby/seating/ready_check.h"
#include "tests/unit/lobby/duel.h"

static void measure(struct ready_check *check, int seat, int64_t rtt_ms, int64_t now_ms)
{
    struct heartbeat heartbeat = heartbeat_new(0);
    for (int32_t n = 0; n < HEARTBEAT_SAMPLES; n++) {
        heartbeat_pinged(&heartbeat, n, now_ms - rtt_ms);
        heartbeat_ponged(&heartbeat, n, now_ms);
    }
    struct roster roster = duel_lobby(2);
    ready_measure(check, &roster.terms, seat, &heartbeat, now_ms);
}

static void a_seat_needs_both_a_confirmation_and_a_good_connection(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct ready_check check = ready_begin(&roster.terms, false, 0);
    assert_true(ready_confirm(&check, 1, 0));
    measure(&check, 0, 10, 2000);
    measure(&check, 1, RTT_MAX_MS + 1, 2000);

    struct unseating failed = ready_failures(&check, &roster);
    assert_int_equal(failed.seats, 0x3);
    assert_string_equal(failed.codes[0], "not_ready");
    assert_string_equal(failed.codes[1], "connection_not_ready");
    assert_true(failed.strike);

    measure(&check, 1, RTT_MAX_MS, 3000);
    assert_int_equal(ready_failures(&check, &roster).seats, 0x1);
    assert_false(ready_all_passed(&check, &roster));
}

static void the_last_millisecond_counts_and_the_next_does_not(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct ready_check check = ready_begin(&roster.terms, false, 5);
    assert_true(ready_confirm(&check, 0, READY_MS + 5));
    assert_false(ready_confirm(&check, 1, READY_MS + 6));
    assert_int_equal(check.confirmed, 0x1);
    measure(&check, 0, 10, READY_MS + 6);
    assert_int_equal(check.passed, 0);
    measure(&check, 0, 10, READY_MS + 5);
    assert_int_equal(check.passed, 0x1);
}

static void a_new_socket_is_measured_again_but_need_not_confirm(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct ready_check check = ready_begin(&roster.terms, false, 0);
    for (int seat = 0; seat < 2; seat++) {
        assert_true(ready_confirm(&check, seat, 0));
        measure(&check, seat, 10, 100);
    }
    assert_true(ready_all_passed(&check, &roster));
    ready_revoke(&check, 1);
    assert_int_equal(ready_failures(&check, &roster).seats, 0x2);
    measure(&check, 1, 10, 200);
    assert_true(ready_all_passed(&check, &roster));
}

static void a_check_that_we_restarted_earns_no_strike(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct ready_check check = ready_begin(&roster.terms, true, 0);
    assert_false(ready_failures(&check, &roster).strike);
}

static void the_start_unseats_only_who_may_not_stake(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct player_status player_statuses[] = {
        {.region = "US", .available = 500, .match_id = DUEL_ID},
        {.region = "US", .available = 499, .match_id = DUEL_ID}};
    struct unseating out = ready_ineligible(
        &roster, &(struct policy){.stake_min = 25, .stake_max = 500, .anywhere = true},
        player_statuses);
    assert_int_equal(out.seats, 0x2);
    assert_string_equal(out.codes[1], "insufficient_funds");
    assert_false(out.strike);
}

static void a_seat_that_nobody_attaches_to_is_given_up(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(1);
    struct match match;
    match_init(&match, &roster, 5);
    assert_int_equal(ready_absentees(&match, 0, RECONNECT_MS + 5).seats, 0);
    struct unseating out = ready_absentees(&match, 0, RECONNECT_MS + 6);
    assert_int_equal(out.seats, 0x1);
    assert_string_equal(out.codes[0], "abandoned");
    assert_false(out.strike);

    presence_arrive(&match, 0);
    assert_int_equal(ready_absentees(&match, 0, RECONNECT_MS + 6).seats, 0);
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seat_needs_both_a_confirmation_and_a_good_connection),
        cmocka_unit_test(the_last_millisecond_counts_and_the_next_does_not),
        cmocka_unit_test(a_new_socket_is_measured_again_but_need_not_confirm),
        cmocka_unit_test(a_check_that_we_restarted_earns_no_strike),
        cmocka_unit_test(the_start_unseats_only_who_may_not_stake),
        cmocka_unit_test(a_seat_that_nobody_attaches_to_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
