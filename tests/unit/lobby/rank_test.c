#include <limits.h>

#include "lobby/accounts/rank.h"
#include "tests/unit/lobby/duel.h"

static void each_rank_begins_at_its_rating(void **state)
{
    (void)state;
    static const int FROM[] = {INT_MIN, 1000, 1200, 1400, 1600, 1800, 2000, 2200, 2500, INT_MAX};
    static const char *const NAMES[] = {"iron",    "bronze",  "silver", "gold",       "sapphire",
                                        "emerald", "diamond", "master", "grandmaster"};
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        assert_string_equal(rank_name(FROM[i]), NAMES[i]);
        assert_string_equal(rank_name(FROM[i + 1] - 1), NAMES[i]);
    }
    for (size_t i = 1; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        assert_int_equal(rank_above(FROM[i - 1])->from, FROM[i]);
        assert_string_equal(rank_above(FROM[i] - 1)->name, NAMES[i]);
    }
    assert_null(rank_above(2500));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rank_begins_at_its_rating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
