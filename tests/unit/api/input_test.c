#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "api/json/input.h"
#include "ledger/money/amount.h"

#define OPEN_15 "[[[[[[[[[[[[[[["
#define CLOSE_15 "]]]]]]]]]]]]]]]"

static json_t *object_of(const char *text)
{
    struct problem problem;
    json_t *json = input_object(text, strlen(text), &problem);
    assert_non_null(json);
    return json;
}

static void assert_refused(const char *text, const char *code, const char *words)
{
    struct problem problem;
    assert_null(input_object(text, strlen(text), &problem));
    assert_string_equal(problem.code, code);
    assert_non_null(strstr(problem.detail, words));
    assert_null(strstr(problem.detail, "secret"));
}

static void nests_sixteen_deep(void **state)
{
    (void)state;
    json_decref(object_of("{\"a\":" OPEN_15 CLOSE_15 ",\"b\":" OPEN_15 CLOSE_15 "}"));
    assert_refused("{\"a\":[" OPEN_15 CLOSE_15 "]}", "bad_json", "16 deep");
}

static void brackets_in_strings_do_not_count(void **state)
{
    (void)state;
    json_decref(object_of("{\"a\":\"\\\"" OPEN_15 OPEN_15 "\"}"));
    assert_refused("{\"" CLOSE_15 "\":[" OPEN_15 CLOSE_15 "]}", "bad_json", "16 deep");
    assert_refused("{\"\\\\\":[" OPEN_15 CLOSE_15 "]}", "bad_json", "16 deep");
}

static void names_the_fault_without_quoting_the_input(void **state)
{
    (void)state;
    assert_refused("{\"secret\":1,\"secret\":2}", "bad_json", "twice");
    assert_refused("{\"a\":{\"b\":1,\"\\u0062\":2}}", "bad_json", "twice");
    assert_refused("{\"a\":9223372036854775808}", "bad_amount", "too large");
    assert_refused("{\"a\":1e999}", "bad_amount", "too large");
    assert_refused("{\"a\":\"secret\xff\"}", "bad_json", "UTF-8");
    assert_refused("{\"a\":\"secret\\u0000\"}", "bad_json", "NUL");
    assert_refused("{\"a\":\"secret", "bad_json", "too soon");
    assert_refused("{} secret", "bad_json", "not valid JSON");
    assert_refused("[\"secret\"]", "bad_json", "one JSON object");
}

static void null_is_absent_and_types_are_strict(void **state)
{
    (void)state;
    json_t *json = object_of("{\"none\":null,\"text\":\"1\",\"one\":1,\"real\":1.0,\"yes\":true}");
    struct problem problem;
    const char *text = "kept";
    int64_t number = 0;
    bool flag = false;
    assert_true(input_text(json, "none", OPTIONAL, &text, &problem));
    assert_string_equal(text, "kept");
    assert_false(input_text(json, "none", REQUIRED, &text, &problem));
    assert_false(input_text(json, "one", OPTIONAL, &text, &problem));
    assert_false(input_integer(json, "text", OPTIONAL, &number, &problem));
    assert_false(input_integer(json, "real", OPTIONAL, &number, &problem));
    assert_false(input_flag(json, "one", OPTIONAL, &flag, &problem));
    assert_true(input_flag(json, "yes", REQUIRED, &flag, &problem) && flag);
    assert_true(input_within(json, "one", 1, 1, &number, &problem));
    assert_false(input_within(json, "one", 2, 9, &number, &problem));
    assert_string_equal(problem.detail, "one must be a whole number from 2 to 9.");
    json_decref(json);
}

static void an_amount_is_whole_and_within_range(void **state)
{
    (void)state;
    json_t *json = object_of("{\"most\":9007199254740991,\"too large\":9007199254740992,"
                             "\"negative\":-1,\"exponent\":5e2,\"string\":\"5\"}");
    struct problem problem;
    int64_t amount = 0;
    assert_true(input_amount(json, "most", &amount, &problem));
    assert_int_equal(amount, AMOUNT_MAX);
    static const char *const faults[] = {"too large", "negative", "exponent", "string", "missing"};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        assert_false(input_amount(json, faults[i], &amount, &problem));
        assert_string_equal(problem.code, "bad_amount");
        assert_non_null(strstr(problem.detail + strlen(faults[i]), faults[i]));
    }
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nests_sixteen_deep),
        cmocka_unit_test(brackets_in_strings_do_not_count),
        cmocka_unit_test(names_the_fault_without_quoting_the_input),
        cmocka_unit_test(null_is_absent_and_types_are_strict),
        cmocka_unit_test(an_amount_is_whole_and_within_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
