/* Where the table is in a file: its separator, its header and the columns that matter. */
#pragma once

#include "ledger/reconcile/statement/cell_text.h"
#include "ledger/reconcile/statement/record.h"

enum {
    LAYOUT_PREAMBLE_ROWS_MAX = 100,
    COLUMN_ABSENT = -1,
};

enum statement_field {
    FIELD_REFERENCE,
    FIELD_AMOUNT,
    FIELD_DEBIT,
    FIELD_CREDIT,
    FIELD_TYPE,
    FIELD_CURRENCY,
    FIELD_DATE,
    FIELD_COUNT,
};

struct layout {
    char separator;
    uint32_t line; /* of the header, or of the first row if there is none */
    bool has_header;
    int width;
    int columns[FIELD_COUNT]; /* from 0, or COLUMN_ABSENT */
    char titles[FIELD_COUNT][TEXT_FOLDED_SIZE];
    /* What the amount's title has in brackets, folded: "eur" for "Amount (EUR)". */
    char unit[TEXT_FOLDED_SIZE];
};

/* Each of `mapped` is a title, a number from 1, "none", or NULL to go by the common titles.
 * `record` is scratch space. */
bool layout_find(struct layout *layout, struct source *source, struct record *record,
                 const char *const mapped[FIELD_COUNT], struct fault *fault);

const char *field_name(enum statement_field field);
