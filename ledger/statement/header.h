/* Finds a statement's separator, its header, its layout and what each column is for. */
#pragma once

#include <string.h>

#include "ledger/statement/layouts.h"
#include "ledger/statement/sheet.h"
#include "ledger/statement/words.h"

enum {
    HEADER_ROWS_MAX = 100, /* that are tried */
    HEADER_LIST_MAX = 32,
};

struct column_list {
    int count;
    int at[HEADER_LIST_MAX];
};

struct header {
    char separator;
    size_t row;
    bool has_titles; /* or else `row` is the first of the data */
    const struct layout *layout;
    int columns[COLUMN_USE_COUNT]; /* from 0, or -1; the first, for references and fees */
    struct column_list references, fees;
    bool references_known;
};

extern const char *const COLUMN_OPTIONS[COLUMN_OPTION_COUNT];

static inline bool column_is_named(const struct statement_options *options, enum column_use use)
{
    return options->columns[use] != NULL && strcmp(options->columns[use], "none") != 0;
}

bool header_find(struct header *header, const char *text, const struct statement_options *options,
                 struct statement_error *error);

/* What a title such as "Amount (EUR)", "amount_cents" or "created_utc" ends in, folded, or "". */
const char *header_unit(char unit[WORDS_SIZE], const char *title);
