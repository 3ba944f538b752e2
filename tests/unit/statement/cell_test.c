#include <stdio.h>

#include "tests/unit/statement/trace.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* In books of the currency that the text names. */
static bool read_cents(const char *text, int64_t *cents)
{
    static const char *const CURRENCIES[] = {"USD", "EUR", "CHF", "SEK"};
    bool ok = false;
    for (size_t i = 0; i < COUNT(CURRENCIES) && !ok; i++) {
        ok = statement_amount_parse(text, CURRENCIES[i], &(struct statement_options){0}, cents,
                                    &(struct statement_error){0});
    }
    return ok;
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
        "2026-03-01", "5.0¹",
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        if (read_cents(CASES[i], &(int64_t){0})) {
            fail_msg("%s", CASES[i]);
        }
    }
}

/* `expected` is the time as a trace has it, or a part of the error. */
static void expect_time(const char *cell, const char *expected, const char *const *options)
{
    char text[256];
    char row[256];
    int size = snprintf(text, sizeof text, "ref|amount|date\na|'-5|%s\n", cell);
    snprintf(row, sizeof row, "a -500 EUR %s;", expected);
    print_message("%s\n", cell);
    expect_trace(trace(text, (size_t)size, options), *expected == '!' ? expected : row);
}

static void dates_are_read_with_their_times_and_zones(void **state)
{
    (void)state;
    static const char *const DAYS[] = {
        "2026-03-31", "2026/3/31", "20260331",         "31.03.2026",    "3/31/26",
        "31-Mar-26",  "31MAR2026", "March 31st, 2026", "2026年3月31日", "46112"};
    static const char *const TIMES[][2] = {
        {"46112,75", "2026-03-31 18:00:00"},
        {"46112.999988426", "2026-03-31 23:59:59"},
        {"20260331180000", "2026-03-31 18:00:00"},
        {"31/03/2026 12:05 am", "2026-03-31 00:05:00"},
        {"1774915200", "2026-03-31 00:00:00Z"},
        {"1774915200000", "2026-03-31 00:00:00Z"},
        {"2026-03-31T23:59:59.999Z", "2026-03-31 23:59:59Z"},
        {"2026-04-01 01:30:00+02", "2026-03-31 23:30:00Z"},
        {"2026-03-30T20:00-0400", "2026-03-31 00:00:00Z"},
        {"2026-03-31 10:00 GMT+5:30", "2026-03-31 04:30:00Z"},
        {"2026-03-31 10:00 C.E.T.", "2026-03-31 09:00:00Z"},
        {"3/30/2026 7:00 PM EST", "2026-03-31 00:00:00Z"},
        {"Tue, 31 Mar 2026 10:00:00 GMT", "2026-03-31 10:00:00Z"},
        {"2026-03-31 10:00 CST",
         "! the time zone \"cst\" is unknown or ambiguous; give --time-zone"},
    };
    static const char *const BAD[] = {"2026-02-29", "2026-13-01",       "31/03",
                                      "March 2026", "yesterday",        "#####",
                                      "12",         "2026-03-31 25:00", "2026-03-31 13:00 PM",
                                      "1/2/3/4",    "31. März 2026"};
    for (size_t i = 0; i < COUNT(DAYS); i++) {
        expect_time(DAYS[i], "2026-03-31", OPTIONS(NULL));
    }
    for (size_t i = 0; i < COUNT(TIMES); i++) {
        expect_time(TIMES[i][0], TIMES[i][1], OPTIONS(NULL));
    }
    for (size_t i = 0; i < COUNT(BAD); i++) {
        expect_time(BAD[i], "! is not a date", OPTIONS(NULL));
    }
    expect_time("4/1/2026 12:30 AM CET", "2026-03-31 23:30:00Z", OPTIONS("date-order", "mdy"));
    expect_time("26/03/31", "2026-03-31", OPTIONS("date-order", "ymd"));
    expect_time("2026-03-31 10:00 CST", "2026-03-31 10:00:00", OPTIONS("time-zone", "Asia/Taipei"));
    EXPECT("ref,amount,Date (CET)\na,5,2026-03-01 00:30\n", "a 500 EUR 2026-02-28 23:30:00Z;", 0);
    EXPECT("ref,amount,date,Time (UTC)\na,5,2026-03-01,0:30\n", "a 500 EUR 2026-03-01 00:30:00Z;",
           0);
    EXPECT("ref,amount,date,time\na,5,2026-03-01,noon\n", "! \"noon\" is not a time", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_are_read_exactly),
        cmocka_unit_test(what_is_not_an_amount_is_refused),
        cmocka_unit_test(dates_are_read_with_their_times_and_zones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
