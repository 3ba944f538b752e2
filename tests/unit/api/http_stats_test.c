#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "api/rest/http_stats.h"

static void a_code_has_one_count(void **state)
{
    (void)state;
    static const char LONG[] = "a_code_that_is_longer_than_the_room_that_there_is_for_one";
    struct refusal_counts refusals = {0};
    for (int i = 0; i < 3; i++) {
        refusals_add(&refusals, "bad", 1);
        refusals_add(&refusals, "bad_json", 2);
        refusals_add(&refusals, LONG, 3);
    }
    assert_int_equal(refusals.length, 3);
    for (size_t i = 0; i < refusals.length; i++) {
        assert_int_equal(refusals.codes[i].count, 3 * (i + 1));
    }
}

static void codes_beyond_the_table_count_as_other(void **state)
{
    (void)state;
    struct refusal_counts refusals = {0};
    for (int i = 0; i < REFUSAL_CODES_MAX + 4; i++) {
        char code[REFUSAL_CODE_SIZE];
        (void)snprintf(code, sizeof code, "code_%d", i);
        refusals_add(&refusals, code, 1);
    }
    refusals_add(&refusals, "code_0", 1);
    assert_int_equal(refusals.length, REFUSAL_CODES_MAX);
    assert_int_equal(refusals.codes[0].count, 2);
    assert_string_equal(refusals.codes[REFUSAL_CODES_MAX - 1].code, "other");
    assert_int_equal(refusals.codes[REFUSAL_CODES_MAX - 1].count, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_has_one_count),
        cmocka_unit_test(codes_beyond_the_table_count_as_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
