/* What the reader's files share. Bytes become a sheet (sheet.c), its header gives the columns
 * (header.c), its rows become entries (rows.c), and the whole file settles their signs and checks
 * their sums (sums.c). The first error stands, so a step may go on after one. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/statement/statement.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* clang-format off */
enum { WORD_SIZE = 128, COLUMNS_MAX = 512, COLUMN_LIST_MAX = 32, LAYOUTS_MAX = 32 };
enum { UNITS_DECIMAL = 1, UNITS_MINOR };
enum { MARK_POINT = 1, MARK_COMMA };
enum { ORDER_DMY = 1, ORDER_MDY, ORDER_YMD };

/* The lists of layouts.txt. Those before SIGNATURE are of titles, and so are what a column can be
 * for. Options name the first of them. */
enum list {
    REFERENCE, AMOUNT, DEBIT, CREDIT, NET, FEE, BALANCE, TYPE, CURRENCY, DATE, STATUS,
    NET_DEBIT, NET_CREDIT, CONVERTED, REFUNDED, DISPUTED, REFUND_DATE, NET_CURRENCY, FEE_CURRENCY,
    DIRECTION, DESCRIPTION, TIME, ZONE,
    SIGNATURE, TOTAL_FEE, DATE_ORDER, FEE_TYPES, TRANSFER_TYPES, MEMO_TYPES, CARRY_TYPES, IN_TYPES,
    OUT_TYPES, SETTLED, RETURNED, PENDING, FAILED, TOTALS, LIKELY_TOTALS, OPENING, CLOSING, ZONES,
    CURRENCIES, SIGNS, LIST_COUNT
};
/* clang-format on */

struct layout {
    const char *name;              /* up to "]" */
    const char *lists[LIST_COUNT]; /* NULL where it has none */
};

struct sheet {
    char *cells; /* one after another, each with its NUL */
    struct sheet_row {
        const char *first;
        uint32_t line, width; /* without empty cells at the end */
    } * rows;                 /* without blank ones */
    size_t count;
};

struct cells {
    int width, filled;
    const char *at[COLUMNS_MAX];
};

struct column_list {
    int count;
    int at[COLUMN_LIST_MAX + 1];
};

struct header {
    char separator;
    size_t row;
    bool has_titles; /* or else `row` is the first of the data */
    const struct layout *layout;
    int columns[SIGNATURE]; /* from 0, or -1; the first, for references and fees */
    struct column_list references, fees;
    bool references_known;
};

struct entry {
    struct statement_row row;
    int64_t net, balance;
    const char *direction; /* the cell that gives an amount its sign; NULL if it needs none */
    /* 0 for a movement. OPENING and CLOSING state `balance`. CARRY_TYPES is a balance that leaves
     * one batch or enters the next. */
    enum list states;
    bool has_gross, has_net, has_balance, is_debit, is_pending, may_be_total;
};

struct reader {
    const struct statement_options *options;
    const char *currency;
    struct statement *statement;
    struct statement_error *error;
    struct layout layouts[LAYOUTS_MAX];
    const struct layout *any; /* the last, for any file */
    struct sheet sheet;
    struct header header;
    struct cells titles, cells;
    uint32_t line; /* of `cells` */
    /* A bit for each decimal mark and date order that the file's unambiguous cells show. */
    unsigned marks_seen, orders_seen;
    bool minor_units;
    char title_currency[4], title_zone[WORD_SIZE];
    int64_t magnitude; /* of all amounts, bounded so that no sum overflows */
    struct entry *entries;
    size_t count;
    const char *signs; /* where they came from, for people */
};

#define OK(r) ((r)->error->text[0] == '\0')
#define FAIL(r, ...) (void)(OK(r) && statement_fail((r)->error, (r)->line, __VA_ARGS__))
#define QUOTE STATEMENT_QUOTE

extern const char *const COLUMN_OPTIONS[STATEMENT_COLUMN_OPTION_COUNT];

/* words.c */

/* Lower case, without accents, and with plain digits, spaces and dashes. What does not fit ends in
 * "~". A keyword also loses ASCII's spaces and punctuation: "Net Debit (NC)" is "netdebitnc". The
 * text lasts to the end of the enclosing block. */
#define FOLDED(text) words_fold((char[WORD_SIZE]){0}, (text), false)
#define KEYWORD(text) words_fold((char[WORD_SIZE]){0}, (text), true)
char *words_fold(char folded[WORD_SIZE], const char *text, bool keyword);
/* The place of `keyword` in a list as layouts.txt has them, from 1, or 0. `list` may be NULL. */
int words_rank(const char *list, const char *keyword);
/* What follows "key=" in a list, or NULL. */
const char *words_value(const char *list, const char *key);
/* Whether a list with commas, as typed for an option, has `keyword`. */
bool words_typed(const char *list, const char *keyword);
/* Whether the file's layout, or that for any file, lists `keyword`. */
bool words_listed(const struct reader *r, enum list list, const char *keyword);
/* Fills `layouts` and `any`. */
void words_read_layouts(struct reader *r);

/* sheet.c */

/* UTF-8 that the caller frees. */
char *sheet_decode(struct reader *r, const char *bytes, size_t size);
/* Replaces the sheet. After an error it has the rows before that. */
void sheet_split(struct reader *r, const char *text, char separator, size_t rows_max);
/* Sets `cells` and `line`. */
void sheet_select(struct reader *r, size_t row);

static inline const char *cell_at(const struct cells *cells, int column)
{
    return column >= 0 && column < cells->width ? cells->at[column] : "";
}

/* amounts.c and dates.c */

/* A bit for each decimal mark with which `text` is an amount: 0 if it is none. */
unsigned amounts_marks(const struct reader *r, const char *text);
/* Sets `code` if `text`, such as "eur", "$" or "€5", names a currency. A sign that several share
 * means `likely`, if it can. */
bool amounts_currency(const struct reader *r, const char *text, const char *likely, char code[4]);
int64_t amounts_read(struct reader *r, const char *text, const char *currency);
/* A bit for each order in which `text` is a date: 0 if it is none. */
unsigned dates_orders(const char *text);
/* Sets the row's time. `clock` and `zone` are for what `text` lacks, and may be "". */
void dates_read(struct reader *r, const char *text, const char *clock, const char *zone,
                struct statement_row *row);

/* The steps, in order. */

void header_find(struct reader *r, const char *text);
/* Cuts a folded title before its unit, as in "Amount (EUR)" or "created_utc", and returns that. */
char *header_cut_unit(const struct reader *r, char *title);
void rows_read(struct reader *r);
bool sums_settle(struct reader *r);
