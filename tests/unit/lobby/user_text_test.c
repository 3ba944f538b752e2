#include "lobby/accounts/user_text.h"
#include "tests/unit/lobby/duel.h"

static void length_is_counted_in_characters(void **state)
{
    (void)state;
    static const char FOUR_WIDTHS[] = "a\u00e9\u20ac\U0001f600";
    assert_int_equal(user_text_check(FOUR_WIDTHS, 4), USER_TEXT_OK);
    assert_int_equal(user_text_check(FOUR_WIDTHS, 3), USER_TEXT_TOO_LONG);
}

static void spaces_alone_are_blank(void **state)
{
    (void)state;
    assert_int_equal(user_text_check("", 9), USER_TEXT_BLANK);
    assert_int_equal(user_text_check("   ", 9), USER_TEXT_BLANK);
    static const char *const INVISIBLE[] = {"\u200b",       "\u2800",        "\u3164",
                                            "\u00a0",       "\u3000 \uffa0", "\u200d\ufe0f",
                                            "\u00ad\u115f", "\U000e0041"};
    for (size_t i = 0; i < sizeof INVISIBLE / sizeof *INVISIBLE; i++) {
        assert_int_equal(user_text_check(INVISIBLE[i], 9), USER_TEXT_BLANK);
    }
    assert_int_equal(user_text_check("\u2800\u2801", 9), USER_TEXT_OK);
    assert_int_equal(user_text_check("\u2764\ufe0f", 9), USER_TEXT_OK);
    assert_int_equal(user_text_check(" . ", 9), USER_TEXT_OK);
}

static void only_controls_are_refused(void **state)
{
    (void)state;
    int refused = 0;
    for (unsigned point = 0x800; point <= 0xffff; point++) {
        if (point >= 0xd800 && point <= 0xdfff) {
            continue; /* surrogates are not UTF-8, which the caller must give */
        }
        const char text[] = {(char)(0xe0 | point >> 12), (char)(0x80 | (point >> 6 & 0x3f)),
                             (char)(0x80 | (point & 0x3f)), '\0'};
        if (user_text_check(text, 1) == USER_TEXT_CONTROL) {
            assert_in_range(point, point < 0x2066 ? 0x2028 : 0x2066,
                            point < 0x2066 ? 0x202e : 0x2069);
            refused++;
        }
    }
    assert_int_equal(refused, 11);

    static const char *const CONTROLS[] = {"a\x01", "a\x1f", "a\x7f", "a\xc2\x80", "a\xc2\x9f"};
    for (size_t i = 0; i < sizeof CONTROLS / sizeof CONTROLS[0]; i++) {
        assert_int_equal(user_text_check(CONTROLS[i], 9), USER_TEXT_CONTROL);
    }
    assert_int_equal(user_text_check("~\u00a0\U0010202e", 9), USER_TEXT_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(length_is_counted_in_characters),
        cmocka_unit_test(spaces_alone_are_blank),
        cmocka_unit_test(only_controls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
