/* Reads a payment provider's statement as people save it. It goes through the file once to learn
 * how numbers and dates are spelled, and again to hand out rows, in constant memory. What the
 * file leaves open is a fault that names the line, the value and the option that settles it. */
#pragma once

#include "ledger/reconcile/statement/amount_parse.h"
#include "ledger/reconcile/statement/date_parse.h"
#include "ledger/reconcile/statement/layout.h"

enum {
    STATEMENT_REFERENCE_BYTES = 1024
};

enum statement_units {
    UNITS_BY_TITLE, /* decimal, unless the amount's title says cents or minor */
    UNITS_DECIMAL,
    UNITS_MINOR,
};

/* Zero leaves everything but `currency` to the file. Strings are borrowed. */
struct statement_options {
    const char *currency; /* of the books, and of any row that names none */
    const char *columns[FIELD_COUNT];
    enum statement_units units;
    unsigned marks;  /* a bit for the one enum decimal_mark that is allowed */
    unsigned orders; /* a bit for the one enum date_order that is allowed */
    const char *in_types, *out_types;
};

enum statement_signs {
    SIGNS_AS_WRITTEN,
    SIGNS_BY_TYPE,
    SIGNS_BY_COLUMN,
};

struct statement_row {
    uint32_t line;
    const char *reference; /* may be empty; lasts until the next row */
    int64_t amount;        /* minor units of `currency`; negative is money out */
    char currency[CURRENCY_CODE_SIZE];
    int32_t day; /* DAY_NONE if it has no date */
};

/* How the file was read, for whoever wants to check. */
struct statement_reading {
    enum encoding encoding;
    struct layout layout;
    enum statement_signs signs;
    bool minor_units;
    /* Totals, notes and repeated headers below the header. Blank rows do not count. */
    uint32_t skipped_rows;
    uint32_t first_skipped_line;
};

/* Calls `take` with each row of `file`, which must be able to seek. After a fault, the rows
 * taken so far are not the whole statement. */
bool statement_read(FILE *file, const struct statement_options *options,
                    void (*take)(void *context, const struct statement_row *row), void *context,
                    struct statement_reading *reading, struct fault *fault);
