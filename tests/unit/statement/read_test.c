#include <string.h>

#include "tests/unit/statement/trace.h"

#define SAMPLE(name, expected, ...) \
    expect_file("unit/statement/samples/" name ".csv", OPTIONS(__VA_ARGS__), expected)

static void every_sample_is_the_same_statement(void **state)
{
    (void)state;
#define FIRST_THREE \
    "dep_001 2500 EUR 2026-03-02;000123 123450 EUR 2026-03-15;cb_7 -1000 EUR 2026-03-20;"
    SAMPLE("plain", FIRST_THREE "w_1 -725 EUR 2026-03-31 transfer;", 0);
    SAMPLE("bare-utf16be", FIRST_THREE "w_1 -725 EUR 2026-03-31 transfer;", "encoding", "utf-16be");
    SAMPLE("french-utf16le", FIRST_THREE "w_1 -725 EUR 2026-03-31;", "encoding", "utf-16");
    SAMPLE("german-1252", FIRST_THREE "w_1 -725 EUR 2026-03-31;", "encoding", "windows-1252");
    SAMPLE("accountant", FIRST_THREE "w_1 -725 EUR 2026-03-31 23:59:00;", 0);
    SAMPLE("two-sided", FIRST_THREE "w_1 -725 EUR 2026-03-31;10000..134225", 0);
    SAMPLE("cents",
           "dep_001 2500 EUR 2026-03-02 10:00:00Z;000123 123450 EUR 2026-03-15 04:30:00Z;cb_7 "
           "-1000 EUR 2026-03-20 23:30:00Z;w_1 -725 EUR 2026-03-31;",
           0);
    SAMPLE("typed-pipes-cr",
           "dep_001 2500/30 EUR 2026-03-02 12:00:00Z;000123 123450/30 EUR 2026-03-15;cb_7 -1000 "
           "EUR 2026-03-20;w_1 -725 EUR 2026-03-31 transfer;",
           0);
}

static void another_encoding_needs_the_option(void **state)
{
    (void)state;
    SAMPLE("bare-utf16be", "! --encoding", 0);
    SAMPLE("french-utf16le", "! --encoding", 0);
    EXPECT("ref,amount\r\na,5\r\n\xe4,6\r\n", "! line 3: this is not text in \"UTF-8\"", 0);
    EXPECT("ref,amount\n\xe4,6\n", "! is unknown", "encoding", "utf-8//IGNORE");
    EXPECT("ref,amount\n", "! --encoding \"klingon\" is unknown", "encoding", "klingon");
}

static void other_separators_and_spellings_give_the_same(void **state)
{
    (void)state;
    EXPECT("sep=^\nREF^AMOUNT\n\n a ^5\n^\n", "a 500 EUR;", 0);
    EXPECT("sep=;\nref,amount\n'a,\u00a05\u00a0\n", "a 500 EUR;", 0);
    EXPECT("```csv\nref,amount\n=\"007\",5\n1.23E+15,6\n```\n", "007 500 EUR;1.23E+15 600 EUR;", 0);
    EXPECT("Currency,EUR\nAmount,11.00\n\nkey,amount,date\na,5,2026-03-01\n",
           "a 500 EUR 2026-03-01;", 0);
    EXPECT("date,ref,amount\nday,text,cents\n2026-03-01,a,5\n", "a 5 EUR 2026-03-01;", 0);
    EXPECT("ref,amount\n\u200ba\u00a0b \u00a0,5\n", "a b 500 EUR;", 0);
    EXPECT("ref,Amount in cents\na,5\n", "a 5 EUR;", 0);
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
    EXPECT("ref;amount\na;1.230\n", "a 123000 EUR;", "decimal-mark", "comma");
    EXPECT("ref;amount\na;1.23\n", "! \"1.23\" is not an amount with", "decimal-mark", "comma");
}

static void an_order_that_nothing_settles_is_asked_for(void **state)
{
    (void)state;
    EXPECT("ref,amount,date\na,1,01/02/2026\n",
           "! line 2: \"01/02/2026\" may have its day or its month first, and no other date shows "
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
    EXPECT("ref,amount\na,$5\nb,£5\nc,5 usd\n", "a 500 CAD;b 500 GBP;c 500 USD;", "currency",
           "CAD");
    EXPECT("ref,Amount (USD)\na,5\n", "a 500 USD;", 0);
    EXPECT("ref,Amount (net)\na,5\n", "a 500 EUR;", 0);
    EXPECT("ref,amount\na,500\n", "a 500 EUR;", "units", "minor");
    EXPECT("ref,amount\na,5.5\n", "! give --units decimal", "units", "minor");
    EXPECT("ref,amount\na,0.125\n", "! more decimals than the 2 of EUR", 0);
    EXPECT("ref,amount,currency\na,£5,EUR\n", "! is not in EUR", 0);
    EXPECT("ref,amount\na,90071992547409.91\n", "a 9007199254740991 EUR;", 0);
    EXPECT("ref,amount\na,90071992547409.92\n", "! too large", 0);
}

static void signs_come_from_the_amount_the_type_or_the_side(void **state)
{
    (void)state;
    EXPECT("ref,type,amount\na,reversal,5\n", "! line 2: no amount has a minus, and the type", 0);
    EXPECT("ref,type,amount\na,Reversal,5\nb,deposit,5\n", "a 500 EUR;b -500 EUR;", "in-types",
           "x, reversal", "out-types", "deposit");
    EXPECT("ref,type,amount\na,reversal,5\nb,other,-5\n", "a 500 EUR;b -500 EUR;", 0);
    EXPECT("ref,type,amount\na,payout,5\n", "a 500 EUR;", "type-column", "none");
    EXPECT("ref,debit,credit\na,-5,\nb,,2\n", "a -500 EUR;b 200 EUR;", 0);
    EXPECT("ref,debit,credit\na,-5,\nb,2,\n", "a 500 EUR;b -200 EUR;", 0);
    EXPECT("ref,type,amount,refund amount\na,sale,5,2\nb,refund,3,3\n",
           "a 500 EUR;a -200 EUR;b -300 EUR;", 0);
    EXPECT("ref,amount,refund amount\na,5,2\n", "a 500 EUR;", "amount-column", "amount");
    EXPECT("ref,debit,credit\na,5,2\n", "! both a debit", 0);
}

static void columns_can_be_mapped(void **state)
{
    (void)state;
    EXPECT("id,Our Key,amount,Net\n1,a,5,4\n", "a 400 EUR;", "reference-column", "our key",
           "amount-column", "4");
    EXPECT("March\na;5\nb;6\n", "a 500 EUR;b 600 EUR;", "reference-column", "1", "amount-column",
           "2");
    EXPECT("key,amount\na,5\n", "a 500 EUR;", 0);
    EXPECT("date,amount\n2026-03-01,5\n", "! line 1: the header has no column for the reference",
           0);
    EXPECT("amount\n5\n", " 500 EUR;", "reference-column", "none");
    EXPECT("ref,paid\na,5\n", "! line 1: the header has no column for the amount", 0);
    EXPECT("ref,gross,fee,net\na,5,1,4\n", "a 400 EUR;", "amount-column", "net");
    EXPECT("ref,amount,cost,phase\na,5,1,failed\n", "a 500/100 EUR (failed);", "fee-column", "cost",
           "status-column", "phase");
    EXPECT("ref,got,gave\na,5,\nb,,2\n", "a 500 EUR;b -200 EUR;", "credit-column", "got",
           "debit-column", "gave");
    EXPECT("", "! go without --amount-column", "amount-column", "1", "debit-column", "2");
    EXPECT("", "! --units must be one of: decimal minor", "units", "cents");
    EXPECT("ref,amount\na,5\n", "! no column \"net\", which --amount-column", "amount-column",
           "net");
    EXPECT("ref,amount,AMOUNT\na,5,6\n", "! column 2, \"amount\", and column 3 could both", 0);
    EXPECT("a,5\n", "! none of the first 100 rows is a header", 0);
}

static void no_payment_is_taken_for_a_total_or_a_note(void **state)
{
    (void)state;
    EXPECT("ref,amount,memo\na,5,Total refund\n,2,\n", "a 500 EUR; 200 EUR;", 0);
    EXPECT("date,ref,amount,memo\n2026-03-01,,5,Balance adjustment\n2026-03-01,,9,Closing balance",
           " 500 EUR 2026-03-01;..900", 0);
    EXPECT("date,ref,amount\n2026-03-01,total,5\n", "total 500 EUR 2026-03-01;", 0);
    EXPECT("ref,amount\na,5\nb\n", "! line 3: the amount is missing", 0);
    EXPECT("ref,amount\na,n/a\n", "! line 2: \"n/a\" is not an amount", 0);
    EXPECT("date,ref,amount\n2026-03-01,a,5\n2026-03-02\n", "! line 3: the amount is missing", 0);
}

static void a_damaged_file_is_named_for_what_it_is(void **state)
{
    (void)state;
    EXPECT("PK\x03\x04\x14\x00", "! save a workbook as CSV", 0);
    EXPECT("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "! this is not text", 0);
    EXPECT("ref,amount\na,12,50\n", "! line 2: \"50\" is in column 3, but the table has 2", 0);
    EXPECT("ref,amount\n\"a\nb\",1\n\"c,2\n", "! line 4: a quote opens here", 0);
    EXPECT("ref,amount\na,1\x1b[2J\n", "! \"1 [2J\" is not an amount", 0);
    EXPECT("", "! the file is empty", 0);
    EXPECT("ref,amount,memo\na,1,\"big\" one\nb,2,x\nc,3,\"y\"\n", "! line 2: a quote opens here",
           0);
    EXPECT("2026-03-01,a,5\ndate,ref,amount\n2026-03-02,b,6\n", "! line 1: this row has money", 0);
    EXPECT("ref,amount\na,5\nid,gross,fee\nb,6,1\n", "! line 3:", 0);
}

static void totals_and_footers_do_no_harm(void **state)
{
    (void)state;
#define ROWS "ref,date,gross,fee,net\na,2026-03-01,5,1,4\nb,2026-03-02,6,1,5\n"
#define READ "a 500/100 EUR 2026-03-01;b 600/100 EUR 2026-03-02;"
    EXPECT(ROWS ",,11,2,9\n", READ, 0);
    EXPECT(ROWS "Total March,,11,,\nTotal fees,,,2,\n", READ, 0);
    EXPECT(ROWS "TOTAL,,11.000000000001,2,9\nNumber of rows,,2\n", READ, 0);
    EXPECT(ROWS "c,2026-03-03,0.00,0,0\nExported on,2026-04-01\nEnd\n", READ, 0);
    EXPECT("account,ref,date,amount\nx,11,2026-03-01,5\nTotal,11,,5\n", "11 500 EUR 2026-03-01;",
           0);
    EXPECT("ref,date,type,amount,swept\n,2026-03-01,Payout,,9\n", "! line 2: the amount is missing",
           0);
    EXPECT("ref,type,amount,memo,swept\n,Payout,,May,9.00\n", "! line 2: the amount is missing", 0);
    EXPECT("ref,amount\na,5\n,5\n", "a 500 EUR; 500 EUR;", 0);
    EXPECT("ref,amount\na,5\nTotal May,5\n", "a 500 EUR;", 0);
    EXPECT(ROWS ",,-9,,-9\n", READ " -900 EUR;", 0);
    EXPECT(ROWS ",2026-03-03,11,2,9\n", READ " 1100/200 EUR 2026-03-03;", 0);
    EXPECT(ROWS "Total fees,,-3,,-3\n", READ "Total fees -300 EUR;", 0);
    EXPECT(ROWS ",,NaN,,\n", "! line 4: \"NaN\" is not an amount", 0);
    EXPECT("ref,type,amount\na,x,5\nb,y,-1\n,Top-up,4\n", "a 500 EUR;b -100 EUR; 400 EUR;", 0);
}

static void a_fee_is_the_gross_less_the_net(void **state)
{
    (void)state;
    EXPECT("ref,gross,fee,net\na,5,-1,4\nb,-5,1,-4\nc,,-2,\nd,,-1,4\n",
           "a 500/100 EUR;b -500/-100 EUR;c -200 EUR fee;d 500/100 EUR;", 0);
    EXPECT("ref,gross,fee,net\na,5,1,4\nb,5,1,3\n",
           "! line 3: the gross of 5.00 less the fee of 1.00 is not the net of 3.00", 0);
    EXPECT("ref,gross,fee,net\na,5,1,4\nb,5,-1,4\n", "! line 3: the gross", 0);
    EXPECT("ref,gross,fee,net\na,5,,4\n", "! line 2: the gross", 0);
    EXPECT("ref,gross,fee,net\na,5,1,3\n", "a 500/200 EUR;", "fee-column", "none");
    EXPECT("ref,gross,Bank fee,App fees,net\na,5,1,1,3\n", "a 500/200 EUR;", 0);
    EXPECT("ref,gross,Bank fee,App fee,Total fees\na,5,1,1,2\n", "a 500/200 EUR;", 0);
    EXPECT("ref,amount,fee\na,5,-1\nb,-5,1\n", "a 500/100 EUR;b -500/-100 EUR;", 0);
    EXPECT("ref,amount,fee\na,5,-1\nb,5,1\n", "! give --fee-sign", 0);
    EXPECT("ref,amount,fee\na,5,-1\nb,5,1\n", "a 500/-100 EUR;b 500/100 EUR;", "fee-sign",
           "positive");
    EXPECT("ref,type,amount,fee,net\na,sale,5,1,4\nb,refund,5,1,6\n",
           "a 500/100 EUR;b -500/100 EUR;", 0);
    EXPECT("ref,amount,fee,fee currency\na,5,1,USD\n", "! line 2: the fee is in USD", 0);
    EXPECT("ref,amount,description\na,5,my fee\n,-1,Monthly fee\n", "a 500 EUR; -100 EUR fee;", 0);
}

static void a_status_is_placed_or_asked_about(void **state)
{
    (void)state;
    EXPECT("ref,amount,status\na,5,PAID\nb,5,Declined\nc,,failed\nd,-5,refunded\n",
           "a 500 EUR;b 500 EUR (Declined);d -500 EUR;", 0);
    EXPECT("ref,amount,status\na,5,refunded\n", "! line 2: the status \"refunded\" does not say",
           0);
    EXPECT("ref,amount,status\na,5,In review\nb,5,pending\n", "a 500 EUR (In review);b 500 EUR;",
           "unsettled-statuses", "in review", "settled-statuses", "x,Pending");
}

static void balances_must_follow_from_the_rows(void **state)
{
    (void)state;
    EXPECT("ref,amount,balance\na,5,15\nb,-2,\nc,1,14\n",
           "a 500 EUR;b -200 EUR;c 100 EUR;1000..1400", 0);
    EXPECT("ref,amount,balance\nb,-2,13\na,5,15\n", "b -200 EUR;a 500 EUR;1000..1300", 0);
    EXPECT("date,ref,amount,balance\n2026-03-02,b,5,5\n2026-03-01,a,-5,0\n",
           "b 500 EUR 2026-03-02;a -500 EUR 2026-03-01;500..500", 0);
    EXPECT("ref,amount,balance\na,5,15\nb,1,16\nc,1,19\n",
           "! line 4: the balance is 19.00, but the rows lead to 17.00", 0);
    EXPECT("ref,amount,balance\na,5,15\nb,1,19\n", "a 500 EUR;b 100 EUR;", "balance-column",
           "none");
    EXPECT("ref,amount,ccy,balance\na,5,EUR,5\nb,1,USD,70\n", "a 500 EUR;b 100 USD;0..500", 0);
    EXPECT("ref,amount,status,balance\na,5,paid,5\nb,1,pending,5\nc,2,pending,7\n",
           "a 500 EUR;b 100 EUR (pending);c 200 EUR;0..700", 0);
    EXPECT("ref,amount,status,balance\na,5,paid,5\nb,1,denied,6\n", "! the balance is", 0);
    EXPECT("Opening balance,10\nClosing balance:,€15\nref,amount\na,5\n", "a 500 EUR;1000..1500",
           0);
    EXPECT("ref,amount\nOpening balance,10\na,5\nClosing balance,16\n",
           "! line 4: the opening balance of 10.00 and the rows come to 15.00", 0);
}

static void the_reference_is_left_open_unless_it_is_known(void **state)
{
    (void)state;
    static const char TEXT[] = "Customer,Amount,Order ID,Reference,Date\nAnn,5,o1,r1,2026-03-01\n";
    struct statement s;
    struct statement_error error;
    assert_true(
        statement_read(TEXT, strlen(TEXT), "EUR", &(struct statement_options){0}, &s, &error));
    assert_false(s.references_known);
    assert_int_equal(s.reference_column_count, 3);
    assert_int_equal(s.reference_columns[0].number, 4);
    assert_string_equal(s.reference_columns[1].title, "Order ID");
    assert_string_equal(s.rows[0].references[2], "Ann");
    assert_string_equal(
        s.reading,
        "No known layout: amount \"Amount\", date \"Date\", decimal units, signs as written");
    statement_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_is_the_same_statement),
        cmocka_unit_test(another_encoding_needs_the_option),
        cmocka_unit_test(other_separators_and_spellings_give_the_same),
        cmocka_unit_test(a_mark_that_nothing_settles_is_asked_for),
        cmocka_unit_test(an_order_that_nothing_settles_is_asked_for),
        cmocka_unit_test(each_currency_has_its_own_decimals),
        cmocka_unit_test(signs_come_from_the_amount_the_type_or_the_side),
        cmocka_unit_test(columns_can_be_mapped),
        cmocka_unit_test(no_payment_is_taken_for_a_total_or_a_note),
        cmocka_unit_test(a_damaged_file_is_named_for_what_it_is),
        cmocka_unit_test(totals_and_footers_do_no_harm),
        cmocka_unit_test(a_fee_is_the_gross_less_the_net),
        cmocka_unit_test(a_status_is_placed_or_asked_about),
        cmocka_unit_test(balances_must_follow_from_the_rows),
        cmocka_unit_test(the_reference_is_left_open_unless_it_is_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
