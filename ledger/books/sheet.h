/* Writes rows of typed columns as they come, in constant memory: as an aligned table, as CSV that
 * a spreadsheet will not run, or as JSON: {"report", "currency", "columns", "items"}. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum {
    SHEET_MAX_COLUMNS = 16,
    /* A table's columns fit this many first rows. A wider cell after them widens its column. */
    SHEET_LOOKAHEAD_ROWS = 200,
    /* A longer cell is written whole, but does not push its column further. */
    SHEET_MAX_WIDTH = 60,
};

enum sheet_format {
    SHEET_TABLE,
    SHEET_CSV,
    SHEET_JSON
};

enum sheet_type {
    SHEET_TEXT,  /* any UTF-8 */
    SHEET_COUNT, /* a whole number */
    SHEET_MONEY, /* minor units, which a table and CSV show as decimal units */
};

struct sheet_column {
    const char *name;
    enum sheet_type type;
};

/* Fill in the first six fields and zero the rest. What they point to must outlast the sheet. */
struct sheet {
    FILE *out;
    enum sheet_format format;
    const char *name;
    const char *currency;
    const struct sheet_column *columns;
    size_t column_count;

    int decimals;
    size_t rows;
    size_t widths[SHEET_MAX_COLUMNS];
    char **held; /* the cells of a table's first rows, until they are written */
};

/* "table", "csv" or "json". */
bool sheet_format_parse(const char *text, enum sheet_format *format);

void sheet_begin(struct sheet *sheet);

/* One cell for each column: a number as decimal digits after an optional minus, and NULL for an
 * empty cell. False once `out` has failed. */
bool sheet_row(struct sheet *sheet, const char *const cells[]);

/* One of these two follows sheet_begin. Ending flushes `out`, and is false if it has failed.
 * Abandoning writes nothing more, so that JSON which was cut short does not parse. */
bool sheet_end(struct sheet *sheet);
void sheet_abandon(struct sheet *sheet);
