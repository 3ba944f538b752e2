#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lobby/runtime/histogram.h"

static void a_percentile_counts_only_what_came_since(void **state)
{
    (void)state;
    struct histogram histogram = {0};
    histogram_add(&histogram, 5000);
    const struct histogram earlier = histogram;
    assert_int_equal(histogram_percentile_since(&histogram, &earlier, 99), -1);

    for (int i = 0; i < 99; i++) {
        histogram_add(&histogram, 3);
    }
    histogram_add(&histogram, 11);
    assert_int_equal(histogram_percentile_since(&histogram, &earlier, 99), 5);
    histogram_add(&histogram, 11);
    assert_int_equal(histogram_percentile_since(&histogram, &earlier, 99), 20);
    assert_int_equal(histogram_percentile_since(&histogram, &earlier, 50), 5);
}

static void a_value_above_every_bound_reads_as_the_largest(void **state)
{
    (void)state;
    struct histogram histogram = {0};
    histogram_add(&histogram, INT32_MAX);
    assert_int_equal(histogram_percentile_since(&histogram, &(struct histogram){0}, 50), 90000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_percentile_counts_only_what_came_since),
        cmocka_unit_test(a_value_above_every_bound_reads_as_the_largest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
