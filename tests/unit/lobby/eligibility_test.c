#include <string.h>

#include "ledger/amount.h"
#include "lobby/eligibility.h"
#include "tests/unit/lobby/duel.h"

#define BECAUSE(reason) (1U << INELIGIBLE_##reason)

static const struct policy POLICY = {25, 50000};

static unsigned check(struct standing standing, int64_t stake, int64_t starting)
{
    return eligibility_check(&(struct application){&POLICY, &standing, stake, starting});
}

static unsigned with_funds(int64_t available, int64_t stake)
{
    return check((struct standing){.available = available}, stake, 0);
}

static unsigned with_strikes(int strikes, int64_t newest_ms, int64_t oldest_ms)
{
    struct standing standing = {.strikes = strikes,
                                .strike_ages_ms = {newest_ms, newest_ms, oldest_ms}};
    return check(standing, 0, 0);
}

static void the_whole_balance_may_be_staked(void **state)
{
    (void)state;
    assert_int_equal(with_funds(500, 500), 0);
    assert_int_equal(with_funds(499, 500), BECAUSE(FUNDS));
}

static void the_range_includes_its_ends(void **state)
{
    (void)state;
    assert_int_equal(with_funds(60000, 24), BECAUSE(STAKE_RANGE));
    assert_int_equal(with_funds(60000, 25), 0);
    assert_int_equal(with_funds(60000, 50000), 0);
    assert_int_equal(with_funds(60000, 50001), BECAUSE(STAKE_RANGE));
    assert_true(with_funds(60000, -1) & BECAUSE(STAKE_RANGE));
    assert_int_equal(with_funds(60000, INT64_MAX), BECAUSE(FUNDS) | BECAUSE(STAKE_RANGE));
}

static void a_free_game_asks_only_about_the_seat(void **state)
{
    (void)state;
    assert_int_equal(with_funds(0, 0), 0);
    assert_int_equal(with_funds(AMOUNT_MAX, 0), 0);
    assert_int_equal(check((struct standing){.match_id = 3}, 0, 0), BECAUSE(SEATED));
}

static void only_the_lobby_that_starts_excuses_a_seat(void **state)
{
    (void)state;
    struct standing standing = {.available = 500, .match_id = 3};
    assert_int_equal(check(standing, 500, 3), 0);
    assert_int_equal(check(standing, 500, 4), BECAUSE(SEATED));
}

static void the_largest_win_must_fit_the_wallet(void **state)
{
    (void)state;
    assert_int_equal(with_funds(AMOUNT_MAX - 1500, 500), 0);
    assert_int_equal(with_funds(AMOUNT_MAX - 1499, 500), BECAUSE(BALANCE_LIMIT));
}

static void three_close_strikes_earn_a_short_wait(void **state)
{
    (void)state;
    assert_int_equal(with_strikes(2, 0, 0), 0);
    assert_int_equal(with_strikes(3, 0, STRIKE_WINDOW_MS), BECAUSE(READY_WAIT));
    assert_int_equal(with_strikes(3, 0, STRIKE_WINDOW_MS + 1), 0);
    assert_int_equal(with_strikes(3, STRIKE_WAIT_MS - 1, STRIKE_WAIT_MS), BECAUSE(READY_WAIT));
    assert_int_equal(with_strikes(3, STRIKE_WAIT_MS, STRIKE_WAIT_MS), 0);
}

static void every_reason_is_listed(void **state)
{
    (void)state;
    struct standing standing = {.match_id = 3, .strikes = 3};
    unsigned always = BECAUSE(STAKE_RANGE) | BECAUSE(SEATED) | BECAUSE(READY_WAIT);
    assert_int_equal(check(standing, 1, 0), always | BECAUSE(FUNDS));
    standing.available = AMOUNT_MAX;
    assert_int_equal(check(standing, 1, 0), always | BECAUSE(BALANCE_LIMIT));
}

static void each_reason_has_a_code_and_advice(void **state)
{
    (void)state;
    static const char *const EXPECTED[INELIGIBLE_COUNT][2] = {
        {"insufficient_funds", "You have 7 available and the stake is 9."},
        {"stake_out_of_range", "from 25 to 50000"},
        {"already_seated", "Leave that lobby"},
        {"balance_limit", "Choose a lower stake."},
        {"ready_check_wait", "Try again in 29 s."},
    };
    struct standing standing = {.available = 7, .strikes = 3, .strike_ages_ms = {1999, 2000, 2001}};
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        char detail[INELIGIBLE_DETAIL_SIZE];
        ineligible_detail(reason, &(struct application){&POLICY, &standing, 9, 0}, detail);
        assert_string_equal(ineligible_code(reason), EXPECTED[reason][0]);
        assert_non_null(strstr(detail, EXPECTED[reason][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_balance_may_be_staked),
        cmocka_unit_test(the_range_includes_its_ends),
        cmocka_unit_test(a_free_game_asks_only_about_the_seat),
        cmocka_unit_test(only_the_lobby_that_starts_excuses_a_seat),
        cmocka_unit_test(the_largest_win_must_fit_the_wallet),
        cmocka_unit_test(three_close_strikes_earn_a_short_wait),
        cmocka_unit_test(every_reason_is_listed),
        cmocka_unit_test(each_reason_has_a_code_and_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
