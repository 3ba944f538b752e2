#include "ledger/reports/table_writer.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/money/amount.h"

/* Writes someone's UTF-8 text so that it stays text for whatever reads it next. A failure to write
 * is left in the stream's error flag. */

/* A JSON string, with its quotes. */
static void escape_json(FILE *out, const char *text)
{
    (void)putc_unlocked('"', out);
    for (; *text != '\0'; text++) {
        if ((unsigned char)*text < ' ') {
            (void)fprintf(out, "\\u%04x", (unsigned)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            (void)putc_unlocked('\\', out);
        }
        (void)putc_unlocked(*text, out);
    }
    (void)putc_unlocked('"', out);
}

static bool opens_formula(const char *text)
{
    /* Spreadsheets set up for East Asia take the full-width signs too. */
    static const char *const SIGNS[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \t\r\n\"");
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++) {
        if (text_starts_with(text, SIGNS[i])) {
            return true;
        }
    }
    return false;
}

/* An RFC 4180 field, with an apostrophe before whatever a spreadsheet could take for a formula. */
static void escape_csv(FILE *out, const char *text)
{
    /* A spreadsheet that expects another separator ignores our quotes, so a cell may begin after
     * any of these. */
    static const char BREAKS[] = ",;\t\r\n";
    bool quoted = strpbrk(text, BREAKS) != NULL || strchr(text, '"') != NULL;
    if (quoted) {
        (void)putc_unlocked('"', out);
    }
    for (bool cell_begins = true; *text != '\0'; text++) {
        if (cell_begins && opens_formula(text)) {
            (void)putc_unlocked('\'', out);
        }
        if (*text == '"') {
            (void)putc_unlocked('"', out);
        }
        (void)putc_unlocked(*text, out);
        cell_begins = quoted && strchr(BREAKS, *text) != NULL;
    }
    if (quoted) {
        (void)putc_unlocked('"', out);
    }
}

/* On one line and harmless to a terminal: each control character becomes a space. */
static void escape_line(FILE *out, const char *text)
{
    text_print(out, text, ' ');
}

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

static void put(const struct table_writer *writer, const char *text)
{
    (void)fputs(text, writer->out);
}

/* The cell as a table or CSV shows it. */
static const char *cell_text(const struct table_writer *writer, size_t column, const char *cell,
                             char decimal[CURRENCY_DECIMAL_SIZE])
{
    if (cell != NULL && writer->columns[column].type == CELL_MONEY) {
        return currency_format(decimal, cell, writer->decimals);
    }
    return cell != NULL ? cell : "";
}

static void write_json_head(const struct table_writer *writer)
{
    put(writer, "{\"report\":");
    escape_json(writer->out, writer->name);
    put(writer, ",\"currency\":");
    escape_json(writer->out, writer->currency);
    put(writer, ",\"columns\":[");
    for (size_t i = 0; i < writer->column_count; i++) {
        put(writer, i > 0 ? "," : "");
        escape_json(writer->out, writer->columns[i].name);
    }
    put(writer, "],\"items\":[");
}

static void write_json_row(const struct table_writer *writer, const char *const cells[])
{
    put(writer, writer->rows > 0 ? ",\n{" : "\n{");
    for (size_t i = 0; i < writer->column_count; i++) {
        put(writer, i > 0 ? "," : "");
        escape_json(writer->out, writer->columns[i].name);
        put(writer, ":");
        if (cells[i] != NULL && writer->columns[i].type == CELL_TEXT) {
            escape_json(writer->out, cells[i]);
        } else {
            put(writer, cells[i] != NULL ? cells[i] : "null");
        }
    }
    put(writer, "}");
}

static void write_csv_head(const struct table_writer *writer)
{
    for (size_t i = 0; i < writer->column_count; i++) {
        put(writer, i > 0 ? "," : "");
        escape_csv(writer->out, writer->columns[i].name);
    }
    put(writer, "\n");
}

static void write_csv_row(const struct table_writer *writer, const char *const cells[])
{
    for (size_t i = 0; i < writer->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        const char *text = cell_text(writer, i, cells[i], decimal);
        put(writer, i > 0 ? "," : "");
        if (writer->columns[i].type == CELL_TEXT) {
            escape_csv(writer->out, text);
        } else {
            put(writer, text);
        }
    }
    put(writer, "\n");
}

/* Returns the text's width in characters. */
static size_t fit(struct table_writer *writer, size_t column, const char *text)
{
    size_t width = 0;
    for (int32_t character = 0; *text != '\0'; width++) {
        text += text_decode(text, &character);
    }
    if (width > writer->widths[column]) {
        writer->widths[column] = width < TABLE_WRITER_MAX_WIDTH ? width : TABLE_WRITER_MAX_WIDTH;
    }
    return width;
}

/* `padding` counts spaces that are written only if something follows them on the line. */
static void write_table_cell(struct table_writer *writer, size_t column, const char *text,
                             size_t *padding)
{
    size_t width = fit(writer, column, text);
    size_t slack = width < writer->widths[column] ? writer->widths[column] - width : 0;
    bool flush_left = writer->columns[column].type == CELL_TEXT;
    *padding += flush_left ? 0 : slack;
    if (width > 0) {
        (void)fprintf(writer->out, "%*s", (int)*padding, "");
        escape_line(writer->out, text);
        *padding = 0;
    }
    *padding += GUTTER + (flush_left ? slack : 0);
}

static void write_table_row(struct table_writer *writer, const char *const cells[])
{
    size_t padding = 0;
    for (size_t i = 0; i < writer->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        write_table_cell(writer, i, cell_text(writer, i, cells[i], decimal), &padding);
    }
    put(writer, "\n");
}

static void hold_table_row(struct table_writer *writer, const char *const cells[])
{
    char **row = &writer->held[writer->rows * writer->column_count];
    for (size_t i = 0; i < writer->column_count; i++) {
        char decimal[CURRENCY_DECIMAL_SIZE];
        fit(writer, i, cell_text(writer, i, cells[i], decimal));
        row[i] = cells[i] != NULL ? memory_copy_text(cells[i]) : NULL;
    }
}

static void free_held_rows(struct table_writer *writer)
{
    for (size_t i = 0; writer->held != NULL && i < writer->rows * writer->column_count; i++) {
        free(writer->held[i]);
    }
    free((void *)writer->held);
    writer->held = NULL;
}

static void write_held_rows(struct table_writer *writer)
{
    size_t padding = 0;
    for (size_t i = 0; i < writer->column_count; i++) {
        write_table_cell(writer, i, writer->columns[i].name, &padding);
    }
    put(writer, "\n");
    for (size_t row = 0; row < writer->rows; row++) {
        write_table_row(writer, (const char *const *)&writer->held[row * writer->column_count]);
    }
    free_held_rows(writer);
}

void table_writer_begin(struct table_writer *writer)
{
    assert(writer->column_count > 0 && writer->column_count <= TABLE_WRITER_MAX_COLUMNS);
    writer->decimals = currency_decimals(writer->currency);
    if (writer->format == TABLE_WRITER_JSON) {
        write_json_head(writer);
    } else if (writer->format == TABLE_WRITER_CSV) {
        write_csv_head(writer);
    } else {
        writer->held = (char **)memory_zeroed(TABLE_WRITER_LOOKAHEAD_ROWS * writer->column_count,
                                              sizeof(char *));
    }
}

bool table_writer_row(struct table_writer *writer, const char *const cells[])
{
    if (writer->held != NULL && writer->rows == TABLE_WRITER_LOOKAHEAD_ROWS) {
        write_held_rows(writer);
    }
    if (writer->format == TABLE_WRITER_JSON) {
        write_json_row(writer, cells);
    } else if (writer->format == TABLE_WRITER_CSV) {
        write_csv_row(writer, cells);
    } else if (writer->held != NULL) {
        hold_table_row(writer, cells);
    } else {
        write_table_row(writer, cells);
    }
    writer->rows++;
    return ferror(writer->out) == 0;
}

bool table_writer_end(struct table_writer *writer)
{
    if (writer->format == TABLE_WRITER_JSON) {
        put(writer, "\n]}\n");
    } else if (writer->held != NULL) {
        write_held_rows(writer);
    }
    return fflush(writer->out) == 0 && ferror(writer->out) == 0;
}

void table_writer_abandon(struct table_writer *writer)
{
    free_held_rows(writer);
}
