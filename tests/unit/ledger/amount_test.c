#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/money/amount.h"

enum {
    UNTOUCHED = 77
};

static void arithmetic_reaches_both_ends_of_the_range(void **state)
{
    (void)state;
    int64_t out = 0;
    assert_true(amount_add(AMOUNT_MAX - 1, 1, &out));
    assert_int_equal(out, (INT64_C(1) << 53) - 1);
    assert_true(amount_multiply(1, AMOUNT_MAX, &out));
    assert_int_equal(out, AMOUNT_MAX);
    assert_true(amount_multiply(0, INT64_MAX, &out));
    assert_int_equal(out, 0);
}

static void a_result_out_of_range_is_refused(void **state)
{
    (void)state;
    int64_t out = UNTOUCHED;
    assert_false(amount_add(AMOUNT_MAX, 1, &out));
    assert_false(amount_multiply(AMOUNT_MAX / 2 + 1, 2, &out));
    /* 2^64 wraps to 0, which is a valid amount. */
    assert_false(amount_multiply(INT64_C(1) << 32, INT64_C(1) << 32, &out));
    assert_false(amount_multiply(0, -1, &out));
    assert_int_equal(out, UNTOUCHED);
}

static void an_operand_out_of_range_is_refused(void **state)
{
    (void)state;
    static const int64_t INVALID[] = {INT64_MIN, -1, AMOUNT_MAX + 1, INT64_MAX};
    int64_t out = UNTOUCHED;
    for (size_t i = 0; i < sizeof INVALID / sizeof INVALID[0]; i++) {
        assert_false(amount_valid(INVALID[i]));
        assert_false(amount_add(INVALID[i], 1, &out));
        assert_false(amount_add(1, INVALID[i], &out));
        assert_false(amount_multiply(INVALID[i], 0, &out));
    }
    assert_int_equal(out, UNTOUCHED);
}

static void digits_parse(void **state)
{
    (void)state;
    int64_t out = UNTOUCHED;
    assert_true(amount_parse("0", &out));
    assert_int_equal(out, 0);
    assert_true(amount_parse("00000000000000000000000500", &out));
    assert_int_equal(out, 500);
    assert_true(amount_parse("9007199254740991", &out));
    assert_int_equal(out, AMOUNT_MAX);
}

static void nothing_else_parses(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {
        "",
        "-1",
        "-0",
        "+1",
        "1.0",
        "1,000",
        "1e3",
        "0x10",
        " 1",
        "1 ",
        "1\n",
        "/",
        ":",
        "\xd9\xa1",
        "9007199254740992",
        "18446744073709551617",
    };
    int64_t out = UNTOUCHED;
    for (size_t i = 0; i < sizeof TEXTS / sizeof TEXTS[0]; i++) {
        assert_false(amount_parse(TEXTS[i], &out));
    }
    assert_int_equal(out, UNTOUCHED);
}

static void a_fraction_rounds_down(void **state)
{
    (void)state;
    assert_int_equal(amount_fraction(12, 800), 0);
    assert_int_equal(amount_fraction(13, 800), 1);
    assert_int_equal(amount_fraction(AMOUNT_MAX, 0), 0);
    assert_int_equal(amount_fraction(AMOUNT_MAX, 800), INT64_C(720575940379279));
    assert_int_equal(amount_fraction(AMOUNT_MAX, BPS_WHOLE), AMOUNT_MAX);
}

static void units_left_over_go_to_the_first_shares(void **state)
{
    (void)state;
    assert_int_equal(amount_share(11, 3, 0), 4);
    assert_int_equal(amount_share(11, 3, 1), 4);
    assert_int_equal(amount_share(11, 3, 2), 3);
    assert_int_equal(amount_share(1, 2, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_reaches_both_ends_of_the_range),
        cmocka_unit_test(a_result_out_of_range_is_refused),
        cmocka_unit_test(an_operand_out_of_range_is_refused),
        cmocka_unit_test(digits_parse),
        cmocka_unit_test(nothing_else_parses),
        cmocka_unit_test(a_fraction_rounds_down),
        cmocka_unit_test(units_left_over_go_to_the_first_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
