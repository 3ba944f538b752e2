#include "ledger/books/sheet.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/books/quote.h"
#include "ledger/currency.h"

enum {
    GUTTER = 2,
    CONTINUATION_MASK = 0xc0,
    CONTINUATION = 0x80
};

bool sheet_format_parse(const char *text, enum sheet_format *format)
{
    static const char *const NAMES[] = {
        [SHEET_TABLE] = "table", [SHEET_CSV] = "csv", [SHEET_JSON] = "json"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(text, NAMES[i]) == 0) {
            *format = (enum sheet_format)i;
            return true;
        }
    }
    return false;
}

static void put(const struct sheet *sheet, const char *text)
{
    (void)fputs(text, sheet->out);
}

/* The cell as a table or CSV shows it. */
static const char *shown(const struct sheet *sheet, size_t column, const char *cell,
                         char decimal[CURRENCY_DECIMAL_SIZE])
{
    if (cell != NULL && sheet->columns[column].type == SHEET_MONEY) {
        return currency_spell(decimal, cell, sheet->decimals);
    }
    return cell != NULL ? cell : "";
}

static void write_json_head(const struct sheet *sheet)
{
    put(sheet, "{\"report\":");
    quote_json(sheet->out, sheet->name);
    put(sheet, ",\"currency\":");
    quote_json(sheet->out, sheet->currency);
    put(sheet, ",\"columns\":[");
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        quote_json(sheet->out, sheet->columns[i].name);
    }
    put(sheet, "],\"items\":[");
}

static void write_json_row(const struct sheet *sheet, const char *const cells[])
{
    put(sheet, sheet->rows > 0 ? ",\n{" : "\n{");
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        quote_json(sheet->out, sheet->columns[i].name);
        put(sheet, ":");
        if (cells[i] != NULL && sheet->columns[i].type == SHEET_TEXT) {
            quote_json(sheet->out, cells[i]);
        } else {
            put(sheet, cells[i] != NULL ? cells[i] : "null");
        }
    }
    put(sheet, "}");
}

static void write_csv_head(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        put(sheet, i > 0 ? "," : "");
        quote_csv(sheet->out, sheet->columns[i].name);
    }
    put(sheet, "\n");
}

static void write_csv_row(const struct sheet *sheet, const char *const cells[])
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        const char *text = shown(sheet, i, cells[i], decimal);
        put(sheet, i > 0 ? "," : "");
        if (sheet->columns[i].type == SHEET_TEXT) {
            quote_csv(sheet->out, text);
        } else {
            put(sheet, text);
        }
    }
    put(sheet, "\n");
}

/* Returns the text's width in characters. */
static size_t fit(struct sheet *sheet, size_t column, const char *text)
{
    size_t width = 0;
    for (; *text != '\0'; text++) {
        width += ((unsigned char)*text & CONTINUATION_MASK) != CONTINUATION ? 1 : 0;
    }
    if (width > sheet->widths[column]) {
        sheet->widths[column] = width < SHEET_MAX_WIDTH ? width : SHEET_MAX_WIDTH;
    }
    return width;
}

/* `owed` counts spaces that are written only if something follows them on the line. */
static void write_table_cell(struct sheet *sheet, size_t column, const char *text, size_t *owed)
{
    size_t width = fit(sheet, column, text);
    size_t slack = width < sheet->widths[column] ? sheet->widths[column] - width : 0;
    bool flush_left = sheet->columns[column].type == SHEET_TEXT;
    *owed += flush_left ? 0 : slack;
    if (width > 0) {
        (void)fprintf(sheet->out, "%*s", (int)*owed, "");
        quote_line(sheet->out, text);
        *owed = 0;
    }
    *owed += GUTTER + (flush_left ? slack : 0);
}

static void write_table_row(struct sheet *sheet, const char *const cells[])
{
    size_t owed = 0;
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        write_table_cell(sheet, i, shown(sheet, i, cells[i], decimal), &owed);
    }
    put(sheet, "\n");
}

static void hold_table_row(struct sheet *sheet, const char *const cells[])
{
    char **row = &sheet->held[sheet->rows * sheet->column_count];
    for (size_t i = 0; i < sheet->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        fit(sheet, i, shown(sheet, i, cells[i], decimal));
        row[i] = cells[i] != NULL ? strdup(cells[i]) : NULL;
        if (cells[i] != NULL && row[i] == NULL) {
            abort();
        }
    }
}

static void free_held_rows(struct sheet *sheet)
{
    for (size_t i = 0; sheet->held != NULL && i < sheet->rows * sheet->column_count; i++) {
        free(sheet->held[i]);
    }
    free((void *)sheet->held);
    sheet->held = NULL;
}

static void write_held_rows(struct sheet *sheet)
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

void sheet_begin(struct sheet *sheet)
{
    assert(sheet->column_count > 0 && sheet->column_count <= SHEET_MAX_COLUMNS);
    sheet->decimals = currency_decimals(sheet->currency);
    if (sheet->format == SHEET_JSON) {
        write_json_head(sheet);
    } else if (sheet->format == SHEET_CSV) {
        write_csv_head(sheet);
    } else {
        sheet->held = (char **)calloc(SHEET_LOOKAHEAD_ROWS * sheet->column_count, sizeof(char *));
        if (sheet->held == NULL) {
            abort();
        }
    }
}

bool sheet_row(struct sheet *sheet, const char *const cells[])
{
    if (sheet->held != NULL && sheet->rows == SHEET_LOOKAHEAD_ROWS) {
        write_held_rows(sheet);
    }
    if (sheet->format == SHEET_JSON) {
        write_json_row(sheet, cells);
    } else if (sheet->format == SHEET_CSV) {
        write_csv_row(sheet, cells);
    } else if (sheet->held != NULL) {
        hold_table_row(sheet, cells);
    } else {
        write_table_row(sheet, cells);
    }
    sheet->rows++;
    return ferror(sheet->out) == 0;
}

bool sheet_end(struct sheet *sheet)
{
    if (sheet->format == SHEET_JSON) {
        put(sheet, "\n]}\n");
    } else if (sheet->held != NULL) {
        write_held_rows(sheet);
    }
    return fflush(sheet->out) == 0 && ferror(sheet->out) == 0;
}

void sheet_abandon(struct sheet *sheet)
{
    free_held_rows(sheet);
}
