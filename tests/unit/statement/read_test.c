#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/reconcile/statement/statement.h"

enum {
    TRACE_SIZE = 1024
};

static void trace_row(void *context, const struct statement_row *row)
{
    size_t used = strlen(context);
    snprintf((char *)context + used, TRACE_SIZE - used, "%s %" PRId64 " %s%s%s;", row->reference,
             row->amount, row->currency, row->day != DAY_NONE ? " " : "", DAY_TEXT(row->day));
}

/* `expected` is every row, or the fault. */
static void expect_file(FILE *file, struct statement_options options, const char *expected)
{
    char trace[TRACE_SIZE] = "";
    struct statement_reading reading;
    struct fault fault;
    options.currency = options.currency != NULL ? options.currency : "EUR";
    assert_non_null(file);
    bool ok = statement_read(file, &options, trace_row, trace, &reading, &fault);
    fclose(file);
    if (ok) {
        assert_string_equal(trace, expected);
    } else if (strncmp(expected, "! ", 2) != 0 || strstr(fault.text, expected + 2) == NULL) {
        fail_msg("wanted %s, got %s", expected, fault.text);
    }
}

#define EXPECT(text, expected, ...)                              \
    expect_file(fmemopen((char[]){text}, sizeof(text) - 1, "r"), \
                (struct statement_options){__VA_ARGS__}, expected)

static void every_sample_is_the_same_statement(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob("unit/statement/samples/*.csv", 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= 8);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        expect_file(fopen(found.gl_pathv[i], "rb"), (struct statement_options){0},
                    "dep_001 2500 EUR 2026-03-02;000123 123450 EUR 2026-03-15;"
                    "cb_7 -1000 EUR 2026-03-20;w_1 -725 EUR 2026-03-31;");
    }
    globfree(&found);
}

static void a_mark_that_nothing_settles_is_asked_for(void **state)
{
    (void)state;
    EXPECT("ref;amount\na;5\nb;1,234\n",
           "! line 3: \"1,234\" may have decimals or thousands, and no other amount shows which; "
           "give --decimal-mark",
           0);
    EXPECT("ref;amount\na;1,230\nb;2.50\n", "a 123000 EUR;b 250 EUR;", 0);
    EXPECT("ref;amount\na;1,230\nb;2,50\n", "a 123 EUR;b 250 EUR;", 0);
    EXPECT("ref;amount\na;1,230\nb;2,50\nc;2.50\n", "! use both marks", 0);
    EXPECT("ref;amount\na;1.230\n", "a 123000 EUR;", .marks = 1 << MARK_COMMA);
    EXPECT("ref;amount\na;1.23\n", "! \"1.23\" is not an amount with", .marks = 1 << MARK_COMMA);
}

static void an_order_that_nothing_settles_is_asked_for(void **state)
{
    (void)state;
    EXPECT("ref,amount,date\na,1,01/02/2026\n",
           "! line 2: \"01/02/2026\" may be 2026-02-01 or 2026-01-02, and no other date shows "
           "which; give --date-order",
           0);
    EXPECT("ref,amount,date\na,1,01/02/2026\nb,1,13/02/2026\n",
           "a 100 EUR 2026-02-01;b 100 EUR 2026-02-13;", 0);
    EXPECT("ref,amount,date\na,1,01/02/2026\nb,1,01/13/2026\n",
           "a 100 EUR 2026-01-02;b 100 EUR 2026-01-13;", 0);
    EXPECT("ref,amount,date\na,1,1/2/26\nb,1,13/2/26\nc,1,2/13/26\n", "! use both orders", 0);
    EXPECT("ref,amount,date\na,1,2/2/26\n", "a 100 EUR 2026-02-02;", 0);
}

static void each_currency_has_its_own_decimals(void **state)
{
    (void)state;
    EXPECT("ref,amount,ccy\na,500,jpy\nb,0.125,KWD\nc,5,\n", "a 500 JPY;b 125 KWD;c 500 EUR;", 0);
    EXPECT("ref,amount\na,$5\nb,£5\nc,5 usd\n", "a 500 CAD;b 500 GBP;c 500 USD;",
           .currency = "CAD");
    EXPECT("ref,Amount (USD)\na,5\n", "a 500 USD;", 0);
    EXPECT("ref,Amount (net)\na,5\n", "a 500 EUR;", 0);
    EXPECT("ref,amount\na,500\n", "a 500 EUR;", .units = UNITS_MINOR);
    EXPECT("ref,amount\na,5.5\n", "! give --units decimal", .units = UNITS_MINOR);
    EXPECT("ref,amount\na,0.125\n", "! more decimals than the 2 of EUR", 0);
    EXPECT("ref,amount,currency\na,£5,EUR\n", "! is not in EUR", 0);
    EXPECT("ref,amount\na,90071992547409.91\n", "a 9007199254740991 EUR;", 0);
    EXPECT("ref,amount\na,90071992547409.92\n", "! too large", 0);
}

static void signs_come_from_the_amount_the_type_or_the_side(void **state)
{
    (void)state;
    EXPECT("ref,type,amount\na,reversal,5\n", "! line 2: no amount has a minus, and the type", 0);
    EXPECT("ref,type,amount\na,Reversal,5\nb,deposit,5\n", "a 500 EUR;b -500 EUR;",
           .in_types = "x, reversal", .out_types = "deposit");
    EXPECT("ref,type,amount\na,reversal,5\nb,other,-5\n", "a 500 EUR;b -500 EUR;", 0);
    EXPECT("ref,type,amount\na,payout,5\n", "a 500 EUR;", .columns[FIELD_TYPE] = "none");
    EXPECT("ref,debit,credit\na,-5,\nb,,2\n", "a -500 EUR;b 200 EUR;", 0);
    EXPECT("ref,debit,credit\na,-5,\nb,2,\n", "a 500 EUR;b -200 EUR;", 0);
    EXPECT("ref,debit,credit\na,5,2\n", "! both a debit", 0);
}

static void columns_can_be_mapped(void **state)
{
    (void)state;
    EXPECT("id,Our Key,amount,Net\n1,a,5,4\n", "a 400 EUR;", .columns = {"our key", "4"});
    EXPECT("March\na;5\nb;6\n", "a 500 EUR;b 600 EUR;", .columns = {"1", "2"});
    EXPECT("key,amount\na,5\n", "! line 1: the header has no column for the reference", 0);
    EXPECT("ref,amount\na,5\n", "! no column \"net\", which --amount-column",
           .columns = {0, "net"});
    EXPECT("ref,amount,AMOUNT\na,5,6\n", "! column 2, \"amount\", and column 3 could both", 0);
    EXPECT("a,5\n", "! none of the first 100 rows is a header", 0);
}

static void no_payment_is_taken_for_a_total_or_a_note(void **state)
{
    (void)state;
    EXPECT("ref,amount,memo\na,5,Total refund\n,2,\n", "a 500 EUR; 200 EUR;", 0);
    EXPECT("date,ref,amount,memo\n2026-03-01,,5,Balance adjustment\n2026-03-01,,9,Closing balance",
           " 500 EUR 2026-03-01;", 0);
    EXPECT("date,ref,amount\n2026-03-01,total,5\n", "total 500 EUR 2026-03-01;", 0);
    EXPECT("ref,amount\na,5\nb\n", "! line 3: the amount is missing", 0);
    EXPECT("ref,amount\na,n/a\n", "! line 2: \"n/a\" is not an amount", 0);
    EXPECT("date,ref,amount\n2026-03-01,a,5\n2026-03-02\n", "! line 3: the amount is missing", 0);
}

static void a_damaged_file_is_named_for_what_it_is(void **state)
{
    (void)state;
    EXPECT("PK\x03\x04\x14\x00", "! this is a workbook (.xlsx", 0);
    EXPECT("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "! this is binary data", 0);
    EXPECT("ref,amount\na,12,50\n", "! line 2: \"50\" is in column 3, but the table has 2", 0);
    EXPECT("ref,amount\n\"a\nb\",1\n\"c,2\n", "! line 4: a quote opens here", 0);
    EXPECT("ref,amount\na,1\x1b[2J\n", "! \"1 [2J\" is not an amount", 0);
    expect_file(tmpfile(), (struct statement_options){0}, "! the file is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_is_the_same_statement),
        cmocka_unit_test(a_mark_that_nothing_settles_is_asked_for),
        cmocka_unit_test(an_order_that_nothing_settles_is_asked_for),
        cmocka_unit_test(each_currency_has_its_own_decimals),
        cmocka_unit_test(signs_come_from_the_amount_the_type_or_the_side),
        cmocka_unit_test(columns_can_be_mapped),
        cmocka_unit_test(no_payment_is_taken_for_a_total_or_a_note),
        cmocka_unit_test(a_damaged_file_is_named_for_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
