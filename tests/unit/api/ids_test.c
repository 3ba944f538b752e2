#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/json/ids.h"
#include "ledger/money/amount.h"

static void reads_back_what_it_writes(void **state)
{
    (void)state;
    char text[ID_TEXT_SIZE];
    assert_string_equal(id_format(ID_MATCH, 10, text), "m_10");
    assert_int_equal(id_parse(ID_MATCH, text), 10);
    assert_int_equal(id_parse(ID_PLAYER, id_format(ID_PLAYER, AMOUNT_MAX, text)), AMOUNT_MAX);
    assert_string_equal(id_format(ID_STAFF, INT64_MAX, text), "s_9223372036854775807");
}

static void an_id_has_one_spelling(void **state)
{
    (void)state;
    static const char *const bad[] = {
        "",     "m",    "m_",   "1",     "p_1",
        "M_1",  "m-1",  "m_0",  "m_01",  "m_-1",
        "m_+1", "m_ 1", "m_1 ", "m_1.0", "m_18446744073709551617",
    };
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_int_equal(id_parse(ID_MATCH, bad[i]), 0);
    }
}

static void no_id_is_null_in_json(void **state)
{
    (void)state;
    assert_true(json_is_null(id_json(ID_MATCH, 0)));
    json_t *json = id_json(ID_TRANSACTION, 7);
    assert_string_equal(json_string_value(json), "t_7");
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_it_writes),
        cmocka_unit_test(an_id_has_one_spelling),
        cmocka_unit_test(no_id_is_null_in_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
