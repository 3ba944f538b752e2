#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/json/rfc3339.h"

static int64_t date_ms(const char *text)
{
    int64_t unix_ms = 0;
    assert_true(rfc3339_parse_date(text, &unix_ms));
    return unix_ms;
}

static int64_t time_ms(const char *text)
{
    int64_t unix_ms = 0;
    assert_true(rfc3339_parse_time(text, &unix_ms));
    return unix_ms;
}

static void reads_days_that_exist(void **state)
{
    (void)state;
    assert_int_equal(date_ms("1970-01-01"), 0);
    assert_int_equal(date_ms("1900-01-01"), -2208988800000);
    assert_int_equal(date_ms("2000-02-29"), 951782400000);
    assert_int_equal(date_ms("9999-12-31"), 253402214400000);
}

static void refuses_other_dates(void **state)
{
    (void)state;
    static const char *const bad[] = {
        "",           "1899-12-31",  "1900-02-29",  "2023-02-29", "2024-04-31",
        "2024-00-10", "2024-13-01",  "2024-01-00",  "2024-1-1",   "20240101",
        "2024-01-0",  " 2024-01-01", "2024-01-01 ", "+024-01-01", "2024-01-01T00:00:00Z",
        "today",
    };
    int64_t unix_ms = 0;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(rfc3339_parse_date(bad[i], &unix_ms));
    }
}

static void reads_fractions_and_offsets(void **state)
{
    (void)state;
    assert_int_equal(time_ms("2001-09-09T01:46:40Z"), 1000000000000);
    assert_int_equal(time_ms("2001-09-09t01:46:40.5z"), 1000000000500);
    assert_int_equal(time_ms("2001-09-09 01:46:40.123999999999999999999Z"), 1000000000123);
    assert_int_equal(time_ms("2001-09-09T07:16:40+05:30"), 1000000000000);
    assert_int_equal(time_ms("2001-09-08T17:46:40-08:00"), 1000000000000);
    assert_int_equal(time_ms("2016-12-31T23:59:60Z"), date_ms("2017-01-01"));
}

static void refuses_other_times(void **state)
{
    (void)state;
    static const char *const bad[] = {
        "2024-01-01",
        "2024-01-01T00:00:00",
        "2024-01-01T00:00Z",
        "2024-01-01T24:00:00Z",
        "2024-01-01T00:60:00Z",
        "2024-01-01T00:00:61Z",
        "2024-01-01T00:00:00.Z",
        "2024-01-01T00:00:00+01",
        "2024-01-01T00:00:00+0100",
        "2024-01-01T00:00:00+24:00",
        "2024-01-01T00:00:00Z+01:00",
        "2024-02-30T00:00:00Z",
    };
    int64_t unix_ms = 0;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(rfc3339_parse_time(bad[i], &unix_ms));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_days_that_exist),
        cmocka_unit_test(refuses_other_dates),
        cmocka_unit_test(reads_fractions_and_offsets),
        cmocka_unit_test(refuses_other_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
