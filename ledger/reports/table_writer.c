#include "ledger/reports/table_writer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/money/currency.h"
#include "ledger/reports/escape.h"

enum {
    GUTTER = 2
};

bool table_writer_format_parse(const char *text, enum table_writer_format *format)
{
    static const char *const NAMES[] = {
        [TABLE_WRITER_TABLE] = "table", [TABLE_WRITER_CSV] = "csv", [TABLE_WRITER_JSON] = "json"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(text, NAMES[i]) == 0) {
            *format = (enum table_writer_format)i;
            return true;
        }
    }
    return false;
}

static void put(const struct table_writer *sheet, const char *text)
{
    (void)fputs(text, sheet->out);
}

/* The cell as a table or CSV shows it. */
static const char *shown(const struct table_writer *sheet, size_t column, const char *cell,
                         char decimal[CURRENCY_DECIMAL_SIZE])
{
    if (cell != NULL && sheet->columns[column].type == TABLE_WRITER_MONEY) {
        return currency_spell(decimal, cell, sheet->decimals);
    }
    return cell != NULL ? cell : "";
}

static void write_json_head(const struct table_writer *sheet)
{
    put(sheet, "{\"report\":");
    escape_json(sheet->out, sheet->name);
    put(sheet, ",\"currency\":");
    escape_json(sheet->out, sheet->currency);
    put(sheet, ",\"columns\":[");
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        escape_json(sheet->out, sheet->columns[i].name);
    }
    put(sheet, "],\"items\":[");
}

static void write_json_row(const struct table_writer *sheet, const char *const cells[])
{
    put(sheet, sheet->rows > 0 ? ",\n{" : "\n{");
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        escape_json(sheet->out, sheet->columns[i].name);
        put(sheet, ":");
        if (cells[i] != NULL && sheet->columns[i].type == TABLE_WRITER_TEXT) {
            escape_json(sheet->out, cells[i]);
        } else {
            put(sheet, cells[i] != NULL ? cells[i] : "null");
        }
    }
    put(sheet, "}");
}

static void write_csv_head(const struct table_writer *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        escape_csv(sheet->out, sheet->columns[i].name);
    }
    put(sheet, "\n");
}

static void write_csv_row(const struct table_writer *sheet, const char *const cells[])
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        const char *text = shown(sheet, i, cells[i], decimal);
        put(sheet, i > 0 ? "," : "");
        if (sheet->columns[i].type == TABLE_WRITER_TEXT) {
            escape_csv(sheet->out, text);
        } else {
            put(sheet, text);
        }
    }
    put(sheet, "\n");
}

/* Returns the text's width in characters. */
static size_t fit(struct table_writer *sheet, size_t column, const char *text)
{
    size_t width = 0;
    for (int32_t character = 0; *text != '\0'; width++) {
        text += text_decode(text, &character);
    }
    if (width > sheet->widths[column]) {
        sheet->widths[column] = width < TABLE_WRITER_MAX_WIDTH ? width : TABLE_WRITER_MAX_WIDTH;
    }
    return width;
}

/* `owed` counts spaces that are written only if something follows them on the line. */
static void write_table_cell(struct table_writer *sheet, size_t column, const char *text,
                             size_t *owed)
{
    size_t width = fit(sheet, column, text);
    size_t slack = width < sheet->widths[column] ? sheet->widths[column] - width : 0;
    bool flush_left = sheet->columns[column].type == TABLE_WRITER_TEXT;
    *owed += flush_left ? 0 : slack;
    if (width > 0) {
        (void)fprintf(sheet->out, "%*s", (int)*owed, "");
        escape_line(sheet->out, text);
        *owed = 0;
    }
    *owed += GUTTER + (flush_left ? slack : 0);
}

static void write_table_row(struct table_writer *sheet, const char *const cells[])
{
    size_t owed = 0;
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        write_table_cell(sheet, i, shown(sheet, i, cells[i], decimal), &owed);
    }
    put(sheet, "\n");
}

static void hold_table_row(struct table_writer *sheet, const char *const cells[])
{
    char **row = &sheet->held[sheet->rows * sheet->column_count];
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        fit(sheet, i, shown(sheet, i, cells[i], decimal));
        row[i] = cells[i] != NULL ? memory_copy_text(cells[i]) : NULL;
    }
}

static void free_held_rows(struct table_writer *sheet)
{
    for (size_t i = 0; sheet->held != NULL && i < sheet->rows * sheet->column_count; i++) {
        free(sheet->held[i]);
    }
    free((void *)sheet->held);
    sheet->held = NULL;
}

static void write_held_rows(struct table_writer *sheet)
{
    size_t owed = 0;
    for (size_t i = 0; i < sheet->column_count; i++) {
        write_table_cell(sheet, i, sheet->columns[i].name, &owed);
    }
    put(sheet, "\n");
    for (size_t row = 0; row < sheet->rows; row++) {
        write_table_row(sheet, (const char *const *)&sheet->held[row * sheet->column_count]);
    }
    free_held_rows(sheet);
}

void table_writer_begin(struct table_writer *sheet)
{
    assert(sheet->column_count > 0 && sheet->column_count <= TABLE_WRITER_MAX_COLUMNS);
    sheet->decimals = currency_decimals(sheet->currency);
    if (sheet->format == TABLE_WRITER_JSON) {
        write_json_head(sheet);
    } else if (sheet->format == TABLE_WRITER_CSV) {
        write_csv_head(sheet);
    } else {
        sheet->held = (char **)memory_zeroed(TABLE_WRITER_LOOKAHEAD_ROWS * sheet->column_count,
                                             sizeof(char *));
    }
}

bool table_writer_row(struct table_writer *sheet, const char *const cells[])
{
    if (sheet->held != NULL && sheet->rows == TABLE_WRITER_LOOKAHEAD_ROWS) {
        write_held_rows(sheet);
    }
    if (sheet->format == TABLE_WRITER_JSON) {
        write_json_row(sheet, cells);
    } else if (sheet->format == TABLE_WRITER_CSV) {
        write_csv_row(sheet, cells);
    } else if (sheet->held != NULL) {
        hold_table_row(sheet, cells);
    } else {
        write_table_row(sheet, cells);
    }
    sheet->rows++;
    return ferror(sheet->out) == 0;
}

bool table_writer_end(struct table_writer *sheet)
{
    if (sheet->format == TABLE_WRITER_JSON) {
        put(sheet, "\n]}\n");
    } else if (sheet->held != NULL) {
        write_held_rows(sheet);
    }
    return fflush(sheet->out) == 0 && ferror(sheet->out) == 0;
}

void table_writer_abandon(struct table_writer *sheet)
{
    free_held_rows(sheet);
}
