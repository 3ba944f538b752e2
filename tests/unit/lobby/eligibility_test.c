#include <stdio.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "lobby/seating/eligibility.h"
#include "tests/unit/lobby/duel.h"

#define BECAUSE(reason) (1U << INELIGIBLE_##reason)

static const struct policy POLICY = {
    .stake_min = 25,
    .stake_max = 50000,
    .decimals = 2,
    .regions = {3, {{"GB", 0}, {"US", 21}, {"US-AL", 19}}},
    .min_age = 18,
    .terms_version = "2",
    .pair_cap = 10,
};

static struct player_status in_good_player_status(void)
{
    return (struct player_status){
        .available = 1000, .region = "GB", .age = 18, .terms_version = "2"};
}

static unsigned judge(struct player_status player_status, int64_t stake)
{
    return eligibility_check(&(struct eligibility_query){
        .policy = &POLICY, .player_status = &player_status, .stake = stake});
}

/* As a verified adult who has accepted the terms. */
static unsigned check(struct player_status player_status, int64_t stake, int64_t starting)
{
    snprintf(player_status.region, REGION_SIZE, "GB");
    snprintf(player_status.terms_version, TERMS_VERSION_SIZE, "2");
    player_status.age = 18;
    return eligibility_check(&(struct eligibility_query){
        .policy = &POLICY, .player_status = &player_status, .stake = stake, .starting = starting});
}

static unsigned with_funds(int64_t available, int64_t stake)
{
    return check((struct player_status){.available = available}, stake, 0);
}

static unsigned with_strikes(int strikes, int64_t newest_ms, int64_t oldest_ms)
{
    struct player_status player_status = {.strikes = strikes,
                                          .strike_ages_ms = {newest_ms, newest_ms, oldest_ms}};
    return check(player_status, 0, 0);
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
    assert_int_equal(check((struct player_status){.match_id = 3}, 0, 0), BECAUSE(SEATED));
}

static void only_the_lobby_that_starts_excuses_a_seat(void **state)
{
    (void)state;
    struct player_status player_status = {.available = 500, .match_id = 3};
    assert_int_equal(check(player_status, 500, 3), 0);
    assert_int_equal(check(player_status, 500, 4), BECAUSE(SEATED));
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
    struct player_status player_status = {.match_id = 3, .strikes = 3};
    unsigned always = BECAUSE(STAKE_RANGE) | BECAUSE(SEATED) | BECAUSE(READY_WAIT);
    assert_int_equal(check(player_status, 1, 0), always | BECAUSE(FUNDS));
    player_status.available = AMOUNT_MAX;
    assert_int_equal(check(player_status, 1, 0), always | BECAUSE(BALANCE_LIMIT));
}

static unsigned from(const char *region, const char *location, int age)
{
    struct player_status player_status = in_good_player_status();
    snprintf(player_status.region, REGION_SIZE, "%s", region);
    snprintf(player_status.location, REGION_SIZE, "%s", location);
    player_status.age = age;
    return judge(player_status, 500);
}

static void home_and_location_both_decide_region_and_age(void **state)
{
    (void)state;
    assert_int_equal(from("GB", "", 18), 0);
    assert_int_equal(from("GB", "", 17), BECAUSE(UNDERAGE));
    assert_int_equal(from("US-NJ", "", 20), BECAUSE(UNDERAGE));
    assert_int_equal(from("US-NJ", "", 21), 0);
    assert_int_equal(from("US-AL", "", 19), 0);
    assert_int_equal(from("GB", "US", 20), BECAUSE(UNDERAGE));
    assert_int_equal(from("FR", "GB", 30), BECAUSE(REGION));
    assert_int_equal(from("GB", "FR", 30), BECAUSE(REGION));
    assert_int_equal(from("GB", "?", 30), BECAUSE(REGION));
    assert_int_equal(from("FR", "", 17), BECAUSE(REGION) | BECAUSE(UNDERAGE));
    assert_int_equal(from("", "", 0), BECAUSE(UNVERIFIED));
}

static void no_regions_admit_nobody_unless_anywhere_will_do(void **state)
{
    (void)state;
    struct policy policy = POLICY;
    struct player_status player_status = in_good_player_status();
    struct eligibility_query eligibility_query = {
        .policy = &policy, .player_status = &player_status, .stake = 500};
    policy.regions.count = 0;
    assert_int_equal(eligibility_check(&eligibility_query), BECAUSE(REGION));
    policy.anywhere = true;
    assert_int_equal(eligibility_check(&eligibility_query), 0);
    snprintf(player_status.location, REGION_SIZE, REGION_UNKNOWN);
    assert_int_equal(eligibility_check(&eligibility_query), BECAUSE(REGION));
}

static void a_loss_may_reach_a_budget_but_not_pass_it(void **state)
{
    (void)state;
    for (enum budget_kind kind = 0; kind < BUDGET_COUNT; kind++) {
        struct player_status player_status = in_good_player_status();
        player_status.budgets[kind] = (struct budget){true, 800, 300};
        assert_int_equal(judge(player_status, 500), 0);
        assert_int_equal(judge(player_status, 501),
                         kind <= BUDGET_LOSS_MONTH ? BECAUSE(BUDGET) : 0);
        player_status.budgets[kind].used = -200;
        assert_int_equal(judge(player_status, 1000), 0);
    }
}

static void the_pair_cap_counts_only_staked_games(void **state)
{
    (void)state;
    struct player_status player_status = in_good_player_status();
    player_status.pair_games = 9;
    assert_int_equal(judge(player_status, 500), 0);
    player_status.pair_games = 10;
    assert_int_equal(judge(player_status, 500), BECAUSE(OPPONENT));
    assert_int_equal(judge(player_status, 0), 0);
}

static void a_free_game_still_honours_terms_breaks_and_blocks(void **state)
{
    (void)state;
    struct player_status player_status = {
        .location = "FR",
        .excluded_ms = 1,
        .cooling_ms = 1,
        .suspended = true,
        .budgets[BUDGET_STAKE] = {true, 0, 0},
        .blocked = true,
        .staking_paused = true,
    };
    unsigned always = BECAUSE(TERMS) | BECAUSE(EXCLUDED) | BECAUSE(COOLING) | BECAUSE(SUSPENDED) |
                      BECAUSE(OPPONENT);
    assert_int_equal(judge(player_status, 0), always);
    assert_int_equal(judge(player_status, 500), always | BECAUSE(FUNDS) | BECAUSE(UNVERIFIED) |
                                                    BECAUSE(REGION) | BECAUSE(BUDGET) |
                                                    BECAUSE(PAUSED));
}

static void personal_reasons_are_kept_from_others(void **state)
{
    (void)state;
    assert_string_equal(ineligible_public_code("self_excluded"), "not_eligible");
    assert_string_equal(ineligible_public_code("underage"), "not_eligible");
    assert_string_equal(ineligible_public_code("insufficient_funds"), "insufficient_funds");
    assert_string_equal(ineligible_public_code("not_ready"), "not_ready");
}

static void a_list_of_regions_is_read_strictly(void **state)
{
    (void)state;
    struct regions regions;
    assert_true(regions_parse(" gb, us-nj:21,DE ", &regions));
    assert_int_equal(regions_age(&regions, "GB-SCT", 18), 18);
    assert_int_equal(regions_age(&regions, "US-NJ", 18), 21);
    assert_int_equal(regions_age(&regions, "US", 18), -1);
    static const char *const WRONG[] = {"GBR",    "G",     "US-",   "US-ABCD", "GB:", "GB:0",
                                        "GB:100", "GB:1x", "GB,gb", "GB;DE",   "12"};
    for (size_t i = 0; i < sizeof WRONG / sizeof WRONG[0]; i++) {
        assert_false(regions_parse(WRONG[i], &regions));
    }
}

static void each_reason_has_a_code_and_advice(void **state)
{
    (void)state;
    static const char *const EXPECTED[INELIGIBLE_COUNT][2] = {
        {"insufficient_funds", "You have 0.07 available and the stake is 0.09."},
        {"stake_out_of_range", "from 0.25 to 500.00"},
        {"already_seated", "Give it up"},
        {"unverified", "Verify your identity"},
        {"underage", "You must be 21"},
        {"region_blocked", "Free games are open."},
        {"terms_not_accepted", "version 2"},
        {"self_excluded", "ends in 2 d"},
        {"cooling_off", "ends in 1 h"},
        {"suspended", "Contact support."},
        {"over_budget", "a stake of 0.05 at most"},
        {"opponent_blocked", "Choose another lobby."},
        {"staking_paused", "Try later"},
        {"balance_limit", "Choose a lower stake."},
        {"ready_check_wait", "Try again in 29 s."},
        {"signed_out", "Sign in again."},
    };
    struct player_status player_status = {.available = 7,
                                          .strikes = 3,
                                          .strike_ages_ms = {1999, 2000, 2001},
                                          .region = "US",
                                          .excluded_ms = 86400001,
                                          .cooling_ms = 1,
                                          .budgets[BUDGET_STAKE] = {true, 5, 0}};
    for (enum ineligible reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        char detail[INELIGIBLE_DETAIL_SIZE];
        ineligible_detail(reason,
                          &(struct eligibility_query){
                              .policy = &POLICY, .player_status = &player_status, .stake = 9},
                          detail);
        assert_string_equal(ineligible_code(reason), EXPECTED[reason][0]);
        assert_non_null(strstr(detail, EXPECTED[reason][1]));
    }
}

static unsigned judge_deposit(struct player_status player_status, int64_t amount)
{
    return eligibility_check(&(struct eligibility_query){
        .policy = &POLICY, .player_status = &player_status, .stake = amount, .is_deposit = true});
}

static void a_deposit_is_refused_only_for_what_bears_on_it(void **state)
{
    (void)state;
    struct player_status status = in_good_player_status();
    status.headroom = 90000;
    status.match_id = 7;
    status.staking_paused = true;
    status.budgets[BUDGET_STAKE] = status.budgets[BUDGET_LOSS_MONTH] = (struct budget){true, 0, 0};
    assert_int_equal(judge_deposit(status, 90000), 0);
    assert_int_equal(judge_deposit(status, 90001), BECAUSE(BALANCE_LIMIT));

    for (int kind = BUDGET_DEPOSIT_DAY; kind < BUDGET_COUNT; kind++) {
        status.budgets[kind] = (struct budget){true, 500, 200};
        assert_int_equal(judge_deposit(status, 300), 0);
        assert_int_equal(judge_deposit(status, 301), BECAUSE(BUDGET));
        status.budgets[kind].set = false;
    }

    struct player_status barred = {
        .headroom = 1, .location = "FR", .excluded_ms = 1, .cooling_ms = 1, .charged_back = true};
    assert_int_equal(judge_deposit(barred, 1), BECAUSE(UNVERIFIED) | BECAUSE(REGION) |
                                                   BECAUSE(TERMS) | BECAUSE(EXCLUDED) |
                                                   BECAUSE(COOLING) | BECAUSE(SUSPENDED));
    status.age = 17;
    assert_int_equal(judge_deposit(status, 1), BECAUSE(UNDERAGE));
}

static void one_person_may_play_themselves_only_for_nothing(void **state)
{
    (void)state;
    struct player_status player_status = in_good_player_status();
    player_status.same_person = true;
    assert_int_equal(judge(player_status, 500), BECAUSE(OPPONENT));
    assert_int_equal(judge(player_status, 0), 0);
    struct eligibility_query rated = {
        .policy = &POLICY, .player_status = &player_status, .rated = true};
    assert_int_equal(eligibility_check(&rated), BECAUSE(OPPONENT));
}

static void a_lost_seat_is_put_down_to_a_personal_reason_first(void **state)
{
    (void)state;
    assert_string_equal(ineligible_main_code(BECAUSE(FUNDS) | BECAUSE(SUSPENDED)), "suspended");
    assert_string_equal(ineligible_main_code(BECAUSE(FUNDS) | BECAUSE(PAUSED)),
                        "insufficient_funds");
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
        cmocka_unit_test(home_and_location_both_decide_region_and_age),
        cmocka_unit_test(no_regions_admit_nobody_unless_anywhere_will_do),
        cmocka_unit_test(a_loss_may_reach_a_budget_but_not_pass_it),
        cmocka_unit_test(the_pair_cap_counts_only_staked_games),
        cmocka_unit_test(a_free_game_still_honours_terms_breaks_and_blocks),
        cmocka_unit_test(a_deposit_is_refused_only_for_what_bears_on_it),
        cmocka_unit_test(one_person_may_play_themselves_only_for_nothing),
        cmocka_unit_test(a_lost_seat_is_put_down_to_a_personal_reason_first),
        cmocka_unit_test(personal_reasons_are_kept_from_others),
        cmocka_unit_test(a_list_of_regions_is_read_strictly),
        cmocka_unit_test(each_reason_has_a_code_and_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
