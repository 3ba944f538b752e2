#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "ledger/money/amount.h"
#include "ledger/reports/table_writer.h"

static const struct table_column COLUMNS[] = {{"note", CELL_TEXT}, {"sum", CELL_MONEY}};

/* `count` times the same row, for free(). */
static char *written(enum table_writer_format format, const char *note, const char *sum, int count)
{
    char *text = NULL;
    size_t bytes = 0;
    struct table_writer writer = {
        open_memstream(&text, &bytes), format, "test", "USD", COLUMNS, .column_count = 2};
    table_writer_begin(&writer);
    for (int i = 0; i < count; i++) {
        assert_true(table_writer_row(&writer, (const char *const[]){note, sum}));
    }
    assert_true(table_writer_end(&writer));
    assert_int_equal(fclose(writer.out), 0);
    return text;
}

static void assert_row(enum table_writer_format format, const char *note, const char *sum,
                       const char *expected)
{
    char *text = written(format, note, sum, 1);
    assert_string_equal(strchr(text, '\n') + 1, expected);
    free(text);
}

static void amounts_have_the_decimals_of_their_currency(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"USD", "0", "0.00"},
        {"USD", "-5", "-0.05"},
        {"EUR", "100", "1.00"},
        {"JPY", "-1000", "-1000"},
        {"JPY", "0", "0"},
        {"KWD", "1000", "1.000"},
        {"KWD", "-999", "-0.999"},
        {"CLF", "1", "0.0001"},
        {"USD", "123456789012345678901234", "1234567890123456789012.34"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        currency_format(decimal, CASES[i][1], currency_decimals(CASES[i][0]));
        assert_string_equal(decimal, CASES[i][2]);
    }
}

static void csv_holds_no_formula_whatever_the_separator(void **state)
{
    (void)state;
    assert_row(TABLE_WRITER_CSV, "a-b", "-5", "a-b,-0.05\n");
    assert_row(TABLE_WRITER_CSV, NULL, NULL, ",\n");
    assert_row(TABLE_WRITER_CSV, "=1", NULL, "'=1,\n");
    assert_row(TABLE_WRITER_CSV, "+1", NULL, "'+1,\n");
    assert_row(TABLE_WRITER_CSV, "-1", NULL, "'-1,\n");
    assert_row(TABLE_WRITER_CSV, " @a", NULL, "' @a,\n");
    assert_row(TABLE_WRITER_CSV, "\uff1d1", NULL, "'\uff1d1,\n");
    assert_row(TABLE_WRITER_CSV, "\t=1", NULL, "\"'\t'=1\",\n");
    assert_row(TABLE_WRITER_CSV, "a;=1\n+2", NULL, "\"a;'=1\n'+2\",\n");
    assert_row(TABLE_WRITER_CSV, "a \"b\", c", NULL, "\"a \"\"b\"\", c\",\n");
}

static void json_and_tables_keep_text_on_its_line(void **state)
{
    (void)state;
    assert_row(TABLE_WRITER_JSON, "\"\\\n", "-5",
               "{\"note\":\"\\\"\\\\\\u000a\",\"sum\":-5}\n]}\n");
    assert_row(TABLE_WRITER_JSON, NULL, NULL, "{\"note\":null,\"sum\":null}\n]}\n");
    assert_row(TABLE_WRITER_TABLE, "\u00fc\n\xc2\x9b", "5", "\u00fc     0.05\n");
}

static void a_table_has_every_row_around_its_lookahead(void **state)
{
    (void)state;
    static const int COUNTS[] = {0, TABLE_WRITER_LOOKAHEAD_ROWS, TABLE_WRITER_LOOKAHEAD_ROWS + 1};
    for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++) {
        char *text = written(TABLE_WRITER_TABLE, "a", NULL, COUNTS[i]);
        assert_int_equal(strlen(text), strlen("note  sum\n") + strlen("a\n") * (size_t)COUNTS[i]);
        free(text);
    }
}

static void a_full_disk_is_a_failure(void **state)
{
    (void)state;
    struct table_writer writer = {fopen("/dev/full", "w"), TABLE_WRITER_CSV, "test", "USD", COLUMNS,
                                  .column_count = 2};
    table_writer_begin(&writer);
    assert_false(table_writer_end(&writer));
    (void)fclose(writer.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_have_the_decimals_of_their_currency),
        cmocka_unit_test(csv_holds_no_formula_whatever_the_separator),
        cmocka_unit_test(json_and_tables_keep_text_on_its_line),
        cmocka_unit_test(a_table_has_every_row_around_its_lookahead),
        cmocka_unit_test(a_full_disk_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
