/* Reads a payment provider's statement as people save it. Every row that carries money is handed
 * out, or stops the reading with a message that names its line, the cause and the option that
 * settles it. Pure: no file, clock, locale or environment, and safe on any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ledger/statement/statement_error.h"

#define DAY_NONE INT32_MIN /* days count from 1970-01-01 */

enum {
    STATEMENT_COLUMN_OPTION_COUNT = 11
};

/* Zero leaves everything to the file. Strings are borrowed. */
struct statement_options {
    const char *time_zone; /* as given: the caller checks and applies it */
    const char *encoding;
    const char *columns[STATEMENT_COLUMN_OPTION_COUNT]; /* a title, a number from 1, or "none" */
    int units, mark, order,
        fee_sign; /* the place of the option's value among its choices, from 1 */
    const char *in_types, *out_types, *settled_statuses, *unsettled_statuses; /* with commas */
};

/* In the order of `columns`. */
#define STATEMENT_COLUMN_OPTIONS                                                         \
    "reference-column", "amount-column", "debit-column", "credit-column", "net-column",  \
        "fee-column", "balance-column", "type-column", "currency-column", "date-column", \
        "status-column"

/* The options' names, without dashes in front, for a list. */
#define STATEMENT_OPTIONS                                                                     \
    STATEMENT_COLUMN_OPTIONS, "encoding", "time-zone", "units", "decimal-mark", "date-order", \
        "fee-sign", "in-types", "out-types", "settled-statuses", "unsettled-statuses"

/* `option` gives the value of a command's flag or of a request's parameter, or NULL. */
bool statement_options_read(const char *(*option)(const void *context, const char *name),
                            const void *context, struct statement_options *options,
                            struct statement_error *error);

enum row_kind {
    ROW_PAYMENT,  /* a player's money, or anything that the file does not say is one of the next two
                   */
    ROW_FEE,      /* the provider's own charge, or its return */
    ROW_TRANSFER, /* between the provider and a bank account, such as a payout */
};

enum row_time {
    TIME_NONE,
    TIME_DAY,   /* a date alone: `seconds` is its midnight */
    TIME_LOCAL, /* in a zone that the file does not settle: `seconds` is the wall clock, read as if
                   UTC */
    /* The file gives an offset, an unambiguous zone, or a title such as created_utc. Not TIME_UTC,
     * which is a macro of <time.h> that equals TIME_DAY. */
    TIME_INSTANT,
};

struct statement_row {
    uint32_t line; /* two rows share one if it states a payment and its refund */
    enum row_kind kind;
    enum row_time time;
    int64_t seconds; /* since 1970 */
    /* Minor units of `currency`. The provider's balance changes by amount - fee. `amount` is the
     * gross, negative for money out, and never 0: a row with only a fee is a ROW_FEE of that
     * amount, and a row of zeros is left out. */
    int64_t amount, fee;
    char currency[4];
    /* The status as written if it says that no money moved (denied, pending, failed...), else NULL.
     */
    const char *unsettled;
    const char *label;             /* its type or description as written, or "" */
    const char *const *references; /* one for each of the statement's reference_columns; trimmed,
                                      ="..." and a leading ' taken off; may be "" */
};

struct statement_column {
    int number; /* from 1 */
    const char *title;
};

struct statement {
    struct statement_row *rows; /* in file order; the caller may change them */
    size_t row_count;
    /* With `references_known`, those that --reference-column or a known layout names, likeliest
     * first; a row's payment may be booked under any of them. Otherwise every column that has no
     * other use, likeliest first by title, for the caller to choose among by what matches the
     * books. At least one, unless none was asked for. */
    struct statement_column *reference_columns;
    int reference_column_count;
    bool references_known;
    /* The provider's balance in the books' currency before the first row and after the last, where
     * the file states it: by a running balance, or by rows such as "Closing balance". */
    bool has_opening, has_closing;
    int64_t opening, closing;
    const char
        *reading; /* how it was read, in a line or two for people: layout, columns, units, signs */
    uint32_t skipped_rows; /* totals, notes, rows of zero and repeated headers; blank rows do not
                              count */

    char *cells; /* private: what the strings above point into */
    const char **reference_cells;
};

/* `currency` is the books', and that of any row that names none. Free it whatever the result. */
bool statement_read(const char *bytes, size_t size, const char *currency,
                    const struct statement_options *options, struct statement *statement,
                    struct statement_error *error);
void statement_free(struct statement *statement);

/* An amount as a person types it, for --closing-balance. */
bool statement_amount_parse(const char *text, const char *currency,
                            const struct statement_options *options, int64_t *amount,
                            struct statement_error *error);
