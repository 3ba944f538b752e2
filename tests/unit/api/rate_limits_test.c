#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/rest/rate_limits.h"
#include "engine/base/instant.h"

enum {
    TRIES = 100000
};

static int take_all(struct limiter *limiter, uint64_t key, int64_t now_ms)
{
    int allowed = 0;
    while (allowed < TRIES && limiter_allow(limiter, key, now_ms)) {
        allowed++;
    }
    return allowed;
}

static void allows_a_burst_and_then_the_rate(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 50, .salt = 7};
    assert_int_equal(take_all(&limiter, 1, 0), 500);
    assert_int_equal(take_all(&limiter, 1, 19), 0);
    assert_int_equal(take_all(&limiter, 1, 20), 1);
    assert_int_equal(take_all(&limiter, 1, 1020), 50);
    assert_int_equal(take_all(&limiter, 2, 1020), 500);
    assert_int_equal(take_all(&limiter, 1, 3600000), 500);
    limiter_sweep(&limiter, NEVER_MS);
}

static void a_second_is_enough_however_often_it_refused(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 1};
    assert_int_equal(take_all(&limiter, 1, 0), LIMITER_BURST_S);
    for (int64_t now_ms = 0; now_ms < 1000; now_ms++) {
        assert_false(limiter_allow(&limiter, 1, now_ms));
    }
    assert_true(limiter_allow(&limiter, 1, 1000));
    limiter_sweep(&limiter, NEVER_MS);
}

static void a_dear_request_counts_as_several(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 50};
    assert_true(limiter_allow(&limiter, 1, 0));
    limiter_charge(&limiter, 1, 9, 0);
    assert_int_equal(take_all(&limiter, 1, 0), 490);
    limiter_charge(&limiter, 1, 9, 0);
    assert_int_equal(take_all(&limiter, 1, 199), 0);
    assert_int_equal(take_all(&limiter, 1, 200), 1);
    limiter_charge(&limiter, 1, TRIES, 200);
    assert_int_equal(take_all(&limiter, 1, 1200), 1);
    limiter_sweep(&limiter, NEVER_MS);
}

static void a_charge_needs_no_request_and_says_what_it_counted(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 50};
    assert_int_equal(limiter_charge(&limiter, 1, 100, 60000), 100);
    assert_int_equal(take_all(&limiter, 1, 60000), 400);
    assert_int_equal(limiter_charge(&limiter, 1, TRIES, 60000), 49);
    limiter_sweep(&limiter, NEVER_MS);
}

static void light_things_count_as_parts_of_one(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 50};
    for (int i = 0; i < 1000; i++) {
        assert_true(limiter_allow_part(&limiter, 1, 10, 0));
    }
    assert_int_equal(take_all(&limiter, 1, 0), 400);
    assert_false(limiter_allow_part(&limiter, 1, 10, 0));
    limiter_sweep(&limiter, NEVER_MS);
}

static void without_a_rate_it_keeps_nothing(void **state)
{
    (void)state;
    struct limiter limiter = {0};
    assert_int_equal(take_all(&limiter, 1, 0), TRIES);
    assert_null(limiter.allowances);
}

static void a_sweep_forgives_no_debt(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 10};
    take_all(&limiter, 1, 0);
    limiter_sweep(&limiter, 5000);
    assert_int_equal(take_all(&limiter, 1, 5000), 50);
    limiter_sweep(&limiter, 15001);
    assert_null(limiter.allowances);
}

static void past_its_bound_it_forgets_the_oldest_key(void **state)
{
    (void)state;
    struct limiter limiter = {.per_s = 1};
    take_all(&limiter, 0, 0);
    for (uint64_t key = 1; key < LIMITER_KEYS_MAX; key++) {
        assert_true(limiter_allow(&limiter, key, 0));
    }
    assert_false(limiter_allow(&limiter, 0, 0));
    assert_true(limiter_allow(&limiter, LIMITER_KEYS_MAX, 0));
    assert_true(limiter_allow(&limiter, 0, 0));
    limiter_sweep(&limiter, NEVER_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allows_a_burst_and_then_the_rate),
        cmocka_unit_test(a_second_is_enough_however_often_it_refused),
        cmocka_unit_test(a_dear_request_counts_as_several),
        cmocka_unit_test(a_charge_needs_no_request_and_says_what_it_counted),
        cmocka_unit_test(light_things_count_as_parts_of_one),
        cmocka_unit_test(without_a_rate_it_keeps_nothing),
        cmocka_unit_test(a_sweep_forgives_no_debt),
        cmocka_unit_test(past_its_bound_it_forgets_the_oldest_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
