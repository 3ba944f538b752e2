/* Writes rows of typed columns as they come, in constant memory: as an aligned table, as CSV that
 * a spreadsheet will not run, or as JSON: {"report", "currency", "columns", "items"}. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum {
    TABLE_WRITER_MAX_COLUMNS = 16,
    /* A table's columns fit this many first rows. A wider cell after them widens its column. */
    TABLE_WRITER_LOOKAHEAD_ROWS = 200,
    /* A longer cell is written whole, but does not push its column further. */
    TABLE_WRITER_MAX_WIDTH = 60,
};

enum table_writer_format {
    TABLE_WRITER_TABLE,
    TABLE_WRITER_CSV,
    TABLE_WRITER_JSON
};

enum cell_type {
    CELL_TEXT,  /* any UTF-8 */
    CELL_COUNT, /* a whole number */
    CELL_MONEY, /* minor units, which a table and CSV show as decimal units */
};

struct table_column {
    const char *name;
    enum cell_type type;
};

/* Fill in the first six fields and zero the rest. What they point to must outlast the writer. */
struct table_writer {
    FILE *out;
    enum table_writer_format format;
    const char *name;
    const char *currency;
    const struct table_column *columns;
    size_t column_count;

    int decimals;
    size_t rows;
    size_t widths[TABLE_WRITER_MAX_COLUMNS];
    char **held; /* the cells of a table's first rows, until they are written */
};

/* "table", "csv" or "json". */
bool table_writer_format_parse(const char *text, enum table_writer_format *format);

void table_writer_begin(struct table_writer *writer);

/* One cell for each column: a number as decimal digits after an optional minus, and NULL for an
 * empty cell. False once `out` has failed. */
bool table_writer_row(struct table_writer *writer, const char *const cells[]);

/* One of these two follows table_writer_begin. Ending flushes `out`, and is false if it has failed.
 * Abandoning writes nothing more, so that JSON which was cut short does not parse. */
bool table_writer_end(struct table_writer *writer);
void table_writer_abandon(struct table_writer *writer);
