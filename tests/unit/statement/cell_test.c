#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/reconcile/statement/cell_notation.h"
#include "ledger/reconcile/statement/reference.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static bool read_cents(const char *text, int64_t *cents)
{
    struct amount_cell parsed;
    struct fault fault;
    return notation_read_amount(&(struct notation){0}, text, 1, &parsed, &fault) &&
           amount_cell_to_minor(&parsed, 2, cents) == AMOUNT_FITS;
}

static void amounts_are_read_exactly(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t cents;
    } CASES[] = {
        {"0", 0},
        {"-0.00", 0},
        {"19.99", 1999},
        {"+,5", 50},
        {"$.50", 50},
        {"1000", 100000},
        {"1,234,567", 123456700},
        {"1.234.567,8", 123456780},
        {"1,23,456.00", 12345600},
        {"1\u00a0234,5", 123450},
        {"1’234.50", 123450},
        {"1234,500", 123450},
        {"0,120", 12},
        {"($5.00)", -500},
        {"$ (5.00)", -500},
        {"-$5", -500},
        {"$-5", -500},
        {"5.00-", -500},
        {"−5", -500},
        {"5.00 DR", -500},
        {"5.00CR", 500},
        {"Fr. 5.50", 550},
        {"5,50 kr.", 550},
        {"１２．５", 1250},
        {"1.2345E+03", 123450},
        {"5e-2", 5},
        {"'-5", -500},
        {"5EUR", 500},
        {"5.100000000000000000000000", 510},
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        int64_t cents = -1;
        if (!read_cents(CASES[i].text, &cents) || cents != CASES[i].cents) {
            fail_msg("%s", CASES[i].text);
        }
    }
}

static void what_is_not_an_amount_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[] = {
        "",           "-",
        ".",          "NaN",
        "#REF!",      "about 5",
        "5k",         "5%",
        "--5",        "(-5)",
        "(5",         "5)",
        "1 2",        "1,2,3",
        "1.2.3",      "12,-",
        "1,234.5,6",  "1e999",
        "5 6 EUR",    "0.001",
        "1,234",      "99999999999999999999",
        "2026-03-01",
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        if (read_cents(CASES[i], &(int64_t){0})) {
            fail_msg("%s", CASES[i]);
        }
    }
}

static const char *read_day(char text[DAY_TEXT_SIZE], const char *cell, unsigned orders)
{
    int32_t day = 0;
    struct fault fault;
    bool ok = notation_read_day(&(struct notation){.orders_given = orders}, cell, 1, &day, &fault);
    return day_format(text, ok ? day : DAY_NONE);
}

static void dates_are_read_as_utc_days(void **state)
{
    (void)state;
    static const char *const SAME[] = {
        "2026-03-31",
        "2026/3/31",
        "20260331",
        "31.03.2026",
        "3/31/26",
        "31-Mar-26",
        "March 31st, 2026",
        "31. März 2026",
        "31 de marzo de 2026",
        "2026年3月31日",
        "46112",
        "46112,75",
        "1774915200",
        "1774915200000",
        "2026-03-31T23:59:59.999Z",
        "2026-04-01 01:30:00+02",
        "2026-03-30T20:00-0400",
        "3/30/2026 7:00 PM EST",
        "4/1/2026 12:30 AM CET",
        "Tue, 31 Mar 2026 10:00:00 GMT",
        "Tue Mar 31 10:00:00 UTC 2026",
    };
    static const char *const BAD[] = {
        "2026-02-29", "2026-13-01",       "31/03",
        "March 2026", "yesterday",        "#####",
        "12",         "2026-03-31 25:00", "2026-03-31 10:00 CST",
        "1/2/3/4",
    };
    char text[DAY_TEXT_SIZE];
    for (size_t i = 0; i < COUNT(SAME); i++) {
        unsigned orders = SAME[i][0] == '4' && SAME[i][1] == '/' ? 1 << ORDER_MDY : 0;
        assert_string_equal(read_day(text, SAME[i], orders), "2026-03-31");
    }
    for (size_t i = 0; i < COUNT(BAD); i++) {
        assert_string_equal(read_day(text, BAD[i], 0), "");
    }
    assert_string_equal(read_day(text, "26/03/31", 1 << ORDER_YMD), "2026-03-31");
}

static void every_day_agrees_with_libc(void **state)
{
    (void)state;
    for (int32_t day = 365; day < 84000; day++) {
        int32_t read = 0;
        assert_true(day_parse_iso(DAY_TEXT(day), &read));
        assert_int_equal(read, day);
    }
}

static void references_are_changed_as_a_spreadsheet_does(void **state)
{
    (void)state;
    char text[REFERENCE_NUMBER_SIZE];
    assert_true(reference_round(text, "0123456789012", 6));
    assert_string_equal(text, "1.23457E+11");
    assert_true(reference_round(text, "999999999999", 1));
    assert_string_equal(text, "1E+12");
    assert_false(reference_round(text, "12a", 2));
    assert_true(reference_truncate(text, "1234567890123456789"));
    assert_string_equal(text, "1234567890123450000");
    assert_false(reference_truncate(text, "123456789012345"));
    assert_int_equal(reference_precision("1,23e+11"), 3);
    assert_int_equal(reference_precision("123E11"), 0);
    assert_int_equal(reference_compare("'00120", "120.0"), 0);
    assert_int_not_equal(reference_compare("0a", "a"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_are_read_exactly),
        cmocka_unit_test(what_is_not_an_amount_is_refused),
        cmocka_unit_test(dates_are_read_as_utc_days),
        cmocka_unit_test(every_day_agrees_with_libc),
        cmocka_unit_test(references_are_changed_as_a_spreadsheet_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
