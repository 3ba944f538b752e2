/* A file's bytes as rows of cells. */
#pragma once

#include <stddef.h>

#include "ledger/statement/statement_error.h"

enum {
    SHEET_COLUMNS_MAX = 512
};

struct sheet {
    char *cells; /* one after another, each with its NUL */
    struct sheet_row {
        const char *first;
        uint32_t line, width; /* without empty cells at the end */
    } * rows;                 /* without blank ones */
    size_t count;
};

/* One row, with its cells at hand. */
struct cells {
    uint32_t line;
    int width, filled;
    const char *first_filled;
    const char *at[SHEET_COLUMNS_MAX];
};

/* UTF-8 that the caller frees, or NULL. `encoding` may be NULL. */
char *sheet_decode(const char *bytes, size_t size, const char *encoding,
                   struct statement_error *error);

/* Cells are trimmed, and lose the ="..." or ' that marks them as text. After an error the sheet has
 * the rows before it. Free it either way. */
bool sheet_split(struct sheet *sheet, const char *text, char separator, size_t rows_max,
                 struct statement_error *error);
void sheet_free(struct sheet *sheet);

void sheet_cells(const struct sheet *sheet, size_t row, struct cells *cells);

/* "" if `column` is negative or past the row's end. */
static inline const char *cell_at(const struct cells *cells, int column)
{
    return column >= 0 && column < cells->width ? cells->at[column] : "";
}
