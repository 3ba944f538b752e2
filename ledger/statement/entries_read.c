#include <stdlib.h>

#include "engine/base/memory.h"
#include "ledger/statement/entries.h"

#define MAGNITUDE_MAX (INT64_MAX / 8)

static const enum column_use MONEY[] = {
    COLUMN_AMOUNT,    COLUMN_DEBIT,      COLUMN_CREDIT,    COLUMN_NET,
    COLUMN_NET_DEBIT, COLUMN_NET_CREDIT, COLUMN_CONVERTED, COLUMN_REFUNDED,
};

enum {
    MONEY_COUNT = sizeof MONEY / sizeof *MONEY
};

static const char *cell(const struct reader *r, const struct cells *cells, enum column_use use)
{
    return cell_at(cells, r->header.columns[use]);
}

/* Accountants write a dash for nothing. */
static bool is_empty(const char *text)
{
    return *text == '\0' ||
           (strpbrk(text, DIGITS) == NULL && FOLDED(text)[strspn(FOLDED(text), "-: ")] == '\0');
}

static bool has_digit(const char *text)
{
    return strpbrk(text, DIGITS) != NULL || strpbrk(FOLDED(text), DIGITS) != NULL;
}

/* Cell `i` of those that hold the row's money, or NULL after the last. */
static const char *money_cell(const struct reader *r, const struct cells *cells, int i)
{
    return i < MONEY_COUNT ? cell(r, cells, MONEY[i])
           : i - MONEY_COUNT < r->header.fees.count
               ? cell_at(cells, r->header.fees.at[i - MONEY_COUNT])
               : NULL;
}

static const char *first_money(const struct reader *r, const struct cells *cells)
{
    const char *text = NULL;
    for (int i = 0; (text = money_cell(r, cells, i)) != NULL && is_empty(text);) {
        i++;
    }
    return text != NULL ? text : "";
}

/* Notes which decimal marks and date orders the file's unambiguous cells use. */
static void survey(struct reader *r, size_t first)
{
    struct cells cells;
    for (size_t row = first; row < r->sheet.count; row++) {
        sheet_cells(&r->sheet, row, &cells);
        const char *text = cell(r, &cells, COLUMN_BALANCE);
        for (int i = 0; text != NULL; text = money_cell(r, &cells, i++)) {
            unsigned marks = *text != '\0' ? amount_text_marks(text) : 0;
            r->amounts.marks_seen |= marks & (marks - 1) ? 0 : marks;
        }
        unsigned orders = time_text_orders(cell(r, &cells, COLUMN_DATE));
        r->times.orders_seen |= orders & (orders - 1) ? 0 : orders;
    }
}

static void take_unit(struct reader *r, const char *unit)
{
    (void)amount_text_currency(unit, r->currency, r->title_currency);
    r->amounts.minor_units |= r->options->units == UNITS_BY_TITLE &&
                              words_rank("cents cent minor minorunits pence", KEYWORD(unit));
}

static bool read_amount(struct reader *r, const char *text, const char *currency, uint32_t line,
                        int64_t *amount)
{
    *amount = 0;
    if (!is_empty(text) && !amount_text_read(text, currency, &r->amounts, line, amount, r->error)) {
        return false;
    }
    r->magnitude += llabs(*amount);
    return r->magnitude <= MAGNITUDE_MAX ||
           statement_fail(r->error, line, "the amounts are too large to add up");
}

/* Leaves `code` alone if the cell is empty. */
static bool read_currency(struct reader *r, const struct cells *cells, enum column_use use,
                          char code[4])
{
    const char *text = cell(r, cells, use);
    const char *keyword = KEYWORD(text);
    if (strlen(keyword) == 3 && strspn(keyword, "abcdefghijklmnopqrstuvwxyz") == 3) {
        return amount_text_currency(keyword, keyword, code);
    }
    return *text == '\0' || amount_text_currency(text, r->currency, code) ||
           statement_fail(r->error, cells->line,
                          "%s is not a currency; give another --currency-column, or none",
                          STATEMENT_QUOTE(text));
}

/* An amount that is in one column, or else in a debit and a credit column. */
static bool read_sides(struct reader *r, const struct cells *cells, const enum column_use uses[3],
                       const char *currency, struct entry *e, int64_t *amount)
{
    int64_t parts[3];
    for (int i = 0; i < 3; i++) {
        if (!read_amount(r, cell(r, cells, uses[i]), currency, cells->line, &parts[i])) {
            return false;
        }
    }
    *amount = parts[0] - parts[1] + parts[2];
    e->is_debit |= parts[1] != 0 && uses[1] == COLUMN_DEBIT;
    return parts[1] == 0 || parts[2] == 0 || e->may_be_total ||
           statement_fail(r->error, cells->line, "the row has both a debit and a credit");
}

/* The row is in the currency of the provider's balance. A gross in another one is left out. */
static bool read_money(struct reader *r, const struct cells *cells, struct entry *e)
{
    char gross_currency[4];
    char fee_currency[4];
    char *currency = e->row.currency;
    stpcpy(gross_currency, r->title_currency);
    (void)amount_text_currency(first_money(r, cells), r->title_currency, gross_currency);
    bool converted = !is_empty(cell(r, cells, COLUMN_CONVERTED));
    e->has_net = !is_empty(cell(r, cells, COLUMN_NET)) || r->header.columns[COLUMN_NET_CREDIT] >= 0;
    bool ok = read_currency(r, cells, COLUMN_CURRENCY, gross_currency);
    stpcpy(currency, gross_currency);
    ok = ok &&
         (!(e->has_net || converted) || read_currency(r, cells, COLUMN_NET_CURRENCY, currency));
    stpcpy(fee_currency, currency);
    const enum column_use gross[] = {converted ? COLUMN_CONVERTED : COLUMN_AMOUNT, COLUMN_DEBIT,
                                     COLUMN_CREDIT};
    const enum column_use net[] = {COLUMN_NET, COLUMN_NET_DEBIT, COLUMN_NET_CREDIT};
    for (int i = 0; i < 3 && (converted || strcmp(currency, gross_currency) == 0); i++) {
        e->has_gross |= !is_empty(cell(r, cells, gross[i]));
    }
    e->has_balance = !is_empty(cell(r, cells, COLUMN_BALANCE));
    ok = ok && (!e->has_gross || read_sides(r, cells, gross, currency, e, &e->row.amount)) &&
         read_sides(r, cells, net, currency, e, &e->net) &&
         read_amount(r, cell(r, cells, COLUMN_BALANCE), currency, cells->line, &e->balance) &&
         read_currency(r, cells, COLUMN_FEE_CURRENCY, fee_currency);
    for (int i = 0; ok && i < r->header.fees.count; i++) {
        int64_t part = 0;
        ok = read_amount(r, cell_at(cells, r->header.fees.at[i]), currency, cells->line, &part);
        e->row.fee += part;
    }
    return ok && (e->row.fee == 0 || strcmp(fee_currency, currency) == 0 ||
                  statement_fail(r->error, cells->line,
                                 "the fee is in %s and the amount in %s; give --fee-column none, "
                                 "and book such fees by hand",
                                 fee_currency, currency));
}

static bool read_status(struct reader *r, const struct cells *cells, struct entry *e)
{
    const char *status = cell(r, cells, COLUMN_STATUS);
    const char *keyword = KEYWORD(status);
    const char *direction = cell(r, cells, COLUMN_DIRECTION);
    if (words_typed(r->options->settled_statuses, keyword)) {
        return true;
    }
    bool refused = words_typed(r->options->unsettled_statuses, keyword);
    bool settled = !refused && (*status == '\0' || words_rank(SETTLED_STATUSES, keyword) ||
                                words_rank(r->header.layout->settled_statuses, keyword) ||
                                (e->row.amount < 0 && words_rank(RETURNED_STATUSES, keyword)));
    if (words_rank("memo", KEYWORD(direction))) {
        e->row.unsettled = settled ? direction : status;
    } else if (words_rank(r->header.layout->memo_types, KEYWORD(e->row.label))) {
        e->row.unsettled = settled ? e->row.label : status;
    } else if (!settled) {
        e->row.unsettled = status;
        e->is_pending = !refused && words_rank(PENDING_STATUSES, keyword);
        return refused || e->is_pending || words_rank(FAILED_STATUSES, keyword) ||
               (e->row.amount == 0 && e->row.fee == 0 && e->net == 0) ||
               statement_fail(r->error, cells->line,
                              "the status %s does not say whether money moved; list it in "
                              "--settled-statuses or --unsettled-statuses",
                              STATEMENT_QUOTE(status));
    }
    return true;
}

static bool read_time(struct reader *r, const struct cells *cells, const char *date,
                      const char *clock, struct statement_row *row)
{
    const char *zone = cell(r, cells, COLUMN_ZONE);
    return *date == '\0' || time_text_read(date, clock, *zone != '\0' ? zone : r->title_zone,
                                           &r->times, row, r->error);
}

static void read_label(const struct reader *r, const struct cells *cells, struct entry *e)
{
    const struct layout *layout = r->header.layout;
    const char *type = cell(r, cells, COLUMN_TYPE);
    bool referenced = *cell(r, cells, COLUMN_REFERENCE) != '\0';
    e->row.label = *type != '\0' ? type : cell(r, cells, COLUMN_DESCRIPTION);
    e->direction =
        r->header.columns[COLUMN_DIRECTION] >= 0 ? cell(r, cells, COLUMN_DIRECTION) : type;
    /* A payment's description may be the payer's own words. */
    bool trusted = *type != '\0' || !referenced ||
                   r->header.columns[COLUMN_REFERENCE] == r->header.columns[COLUMN_DESCRIPTION];
    const char *keyword = KEYWORD(trusted ? e->row.label : "");
    if (words_rank(layout->carry_types, keyword)) {
        e->role = ENTRY_CARRY;
        e->row.label = cell(r, cells, COLUMN_DESCRIPTION);
    } else if (words_rank(layout->fee_types, keyword) ||
               words_rank(ANY_LAYOUT.fee_types, keyword)) {
        e->row.kind = ROW_FEE;
    } else if (words_rank(layout->transfer_types, keyword) ||
               words_rank(ANY_LAYOUT.transfer_types, keyword)) {
        e->row.kind = ROW_TRANSFER;
    }
    const char *reference = cell(r, cells, COLUMN_REFERENCE);
    e->may_be_total = *cell(r, cells, COLUMN_DATE) == '\0' &&
                      (!referenced || words_rank(TOTAL_STARTS, KEYWORD(reference))) &&
                      (*e->row.label == '\0' || words_rank(TOTAL_STARTS, KEYWORD(e->row.label)));
}

/* Where a payment's row also says how much of it went back, that becomes a row of its own. */
static bool read_refund(struct reader *r, const struct cells *cells, const struct entry *payment)
{
    struct entry refund = {.row = payment->row, .direction = "", .has_gross = true};
    int64_t disputed = 0;
    if (!read_amount(r, cell(r, cells, COLUMN_DISPUTED), refund.row.currency, cells->line,
                     &disputed) ||
        !read_amount(r, cell(r, cells, COLUMN_REFUNDED), refund.row.currency, cells->line,
                     &refund.row.amount)) {
        return false;
    }
    if (disputed != 0) {
        return statement_fail(r->error, cells->line,
                              "the payment is disputed, and this export does not say what that "
                              "moved; export the balance report instead");
    }
    refund.row.amount = -llabs(refund.row.amount);
    refund.row.fee = 0;
    refund.row.label = cell(r, &r->titles, COLUMN_REFUNDED);
    if (refund.row.amount != 0) {
        r->entries[r->count] = refund;
        return read_time(r, cells, cell(r, cells, COLUMN_REFUND_DATE), "",
                         &r->entries[r->count++].row);
    }
    return true;
}

static bool read_movement(struct reader *r, const struct cells *cells, const char **references)
{
    struct entry *e = &r->entries[r->count++];
    *e = (struct entry){.row = {.line = cells->line, .references = references}};
    for (int i = 0; i < r->header.references.count; i++) {
        references[i] = cell_at(cells, r->header.references.at[i]);
    }
    if (r->header.has_titles && cells->width > r->titles.width &&
        has_digit(cells->at[cells->width - 1])) {
        return statement_fail(r->error, cells->line,
                              "%s is in column %d, but the table has %d; put quotes around a cell "
                              "that holds the separator",
                              STATEMENT_QUOTE(cells->at[cells->width - 1]), cells->width,
                              r->titles.width);
    }
    read_label(r, cells, e);
    if (!read_money(r, cells, e) || !read_status(r, cells, e) ||
        !read_time(r, cells, cell(r, cells, COLUMN_DATE), cell(r, cells, COLUMN_TIME), &e->row)) {
        return false;
    }
    bool sided = r->header.columns[COLUMN_CREDIT] >= 0 && e->row.fee != 0;
    if (!e->has_gross && !e->has_net && !e->row.unsettled && !sided && e->row.kind != ROW_FEE &&
        !(e->has_balance && *cell(r, cells, COLUMN_REFERENCE) == '\0') &&
        (e->row.fee == 0 || *cell(r, cells, COLUMN_REFERENCE) != '\0')) {
        return statement_fail(r->error, cells->line, "the amount is missing");
    }
    return read_refund(r, cells, e);
}

/* The first column whose cell is one of `labels`, or -1. */
static int find_label(const struct cells *cells, const char *labels)
{
    for (int column = 0; column < cells->width; column++) {
        if (*cells->at[column] != '\0' && words_rank(labels, KEYWORD(cells->at[column]))) {
            return column;
        }
    }
    return -1;
}

/* A row such as "Closing balance", whose figure is in the table's columns or beside the label. */
static bool read_stated_balance(struct reader *r, const struct cells *cells, int label,
                                bool in_table)
{
    struct entry e = {.row.line = cells->line};
    e.role = words_rank(OPENING_LABELS, KEYWORD(cells->at[label])) ? ENTRY_OPENING : ENTRY_CLOSING;
    const char *text = "";
    for (int column = cells->width - 1; column > label; column--) {
        text = amount_text_marks(cells->at[column]) ? cells->at[column] : text;
    }
    if (in_table &&
        (has_digit(first_money(r, cells)) || has_digit(cell(r, cells, COLUMN_BALANCE))) &&
        first_money(r, cells) != cells->at[label]) {
        if (!read_money(r, cells, &e)) {
            return false;
        }
        e.balance = e.has_balance ? e.balance : e.has_gross ? e.row.amount : e.net;
    } else if (*text == '\0') {
        r->statement->skipped_rows += in_table;
        return true;
    } else {
        stpcpy(e.row.currency, r->title_currency);
        (void)amount_text_currency(text, r->title_currency, e.row.currency);
        if (!read_amount(r, text, e.row.currency, cells->line, &e.balance)) {
            return false;
        }
    }
    r->entries[r->count++] = (struct entry){.row = e.row, .balance = e.balance, .role = e.role};
    return true;
}

static int find_balance_label(const struct cells *cells)
{
    int column = find_label(cells, OPENING_LABELS);
    return column >= 0 ? column : find_label(cells, CLOSING_LABELS);
}

/* Whether a row without a date of its own is a total, a repeated header or a remark. */
static bool is_note(const struct reader *r, const struct cells *cells, bool labelled)
{
    const char *money = first_money(r, cells);
    const char *reference = cell(r, cells, COLUMN_REFERENCE);
    if ((labelled && find_label(cells, TOTAL_LABELS) >= 0) ||
        words_rank(TOTAL_STARTS, KEYWORD(cell(r, cells, COLUMN_DATE)))) {
        return true;
    }
    if (*money != '\0') {
        bool is_sentence = cells->filled == 1 && !amount_text_marks(money) &&
                           (strchr(money, ' ') || *KEYWORD(money) == '\0');
        return is_sentence || (!has_digit(money) &&
                               strcmp(KEYWORD(money), KEYWORD(first_money(r, &r->titles))) == 0 &&
                               *KEYWORD(money) != '\0');
    }
    /* A lone reference is a row that was cut short. */
    return !has_digit(cell(r, cells, COLUMN_BALANCE)) &&
           (*KEYWORD(reference) == '\0' || strchr(reference, ' ') ||
            (r->header.columns[COLUMN_DATE] >= 0 && !has_digit(reference)));
}

static bool read_row(struct reader *r, const struct cells *cells, const char **references)
{
    const char *reference = KEYWORD(cell(r, cells, COLUMN_REFERENCE));
    const char *date = cell(r, cells, COLUMN_DATE);
    /* A row with a reference of its own is a payment, whatever its other cells say. */
    bool labelled =
        !has_digit(reference) ? *reference == '\0' || words_rank(TOTAL_LABELS, reference) : false;
    bool states = labelled || words_rank(OPENING_LABELS, reference) ||
                  words_rank(CLOSING_LABELS, reference) || (*date != '\0' && !has_digit(date));
    int label = states ? find_balance_label(cells) : -1;
    if (label >= 0) {
        return read_stated_balance(r, cells, label, true);
    }
    bool dated = time_text_orders(date) != 0;
    /* Such as "Exported on,2026-04-01". */
    bool is_remark = cells->filled == 2 && *first_money(r, cells) == '\0' &&
                     !has_digit(cells->first_filled) && r->titles.width > 3;
    if (is_remark || (!dated && is_note(r, cells, labelled))) {
        r->statement->skipped_rows++;
        return true;
    }
    return read_movement(r, cells, references);
}

/* Takes a row of units below the header, which has no digit. */
static bool take_units_row(struct reader *r, const struct cells *cells)
{
    for (int column = 0; column < cells->width; column++) {
        if (has_digit(cells->at[column])) {
            return false;
        }
    }
    /* Without dates to go by, "abc,n/a" is more likely a payment with a bad amount. */
    if (r->header.columns[COLUMN_DATE] < 0 && *cell(r, cells, COLUMN_REFERENCE) != '\0') {
        return false;
    }
    take_unit(r, header_unit((char[WORDS_SIZE]){0}, first_money(r, cells)));
    take_unit(r, first_money(r, cells));
    r->statement->skipped_rows++;
    return true;
}

static bool read_rows(struct reader *r, size_t first)
{
    struct cells cells;
    size_t width = (size_t)r->header.references.count;
    r->count = 0;
    r->magnitude = r->statement->skipped_rows = 0;
    for (size_t row = 0; row < r->sheet.count; row++) {
        sheet_cells(&r->sheet, row, &cells);
        bool ok = true;
        if (row < r->header.row && find_balance_label(&cells) >= 0) {
            ok = read_stated_balance(r, &cells, find_balance_label(&cells), false);
        } else if (row < r->header.row && cells.filled > 2 &&
                   amount_text_marks(first_money(r, &cells)) &&
                   time_text_orders(cell(r, &cells, COLUMN_DATE))) {
            ok = statement_fail(r->error, cells.line,
                                "this row has money, but stands above the header");
        } else if (row > first || (row == first && !take_units_row(r, &cells))) {
            ok = read_row(r, &cells, r->statement->reference_cells + row * width);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

bool entries_read(struct reader *r)
{
    const struct statement_options *options = r->options;
    r->amounts =
        (struct amount_notation){options->mark, .minor_units = options->units == UNITS_MINOR};
    r->times = (struct time_notation){options->order, .zone_given = options->time_zone != NULL};
    stpcpy(r->title_currency, r->currency);
    take_unit(r, header_unit((char[WORDS_SIZE]){0}, first_money(r, &r->titles)));
    char unit[WORDS_SIZE];
    r->title_zone = header_unit(unit, cell(r, &r->titles,
                                           *cell(r, &r->titles, COLUMN_TIME) &&
                                                   strchr(cell(r, &r->titles, COLUMN_TIME), '(')
                                               ? COLUMN_TIME
                                               : COLUMN_DATE));
    r->title_zone = words_rank("*yy* *mm* *local*", r->title_zone) ? "" : r->title_zone;

    size_t first = r->header.row + r->header.has_titles;
    r->entries = memory_zeroed(r->sheet.count, (r->header.columns[COLUMN_REFUNDED] >= 0 ? 2 : 1) *
                                                   sizeof *r->entries);
    r->statement->reference_cells =
        memory_zeroed(r->sheet.count * (size_t)r->header.references.count + 1, sizeof(char *));
    /* Few files have a cell that only the others can settle, so most are gone through once. */
    bool ok = read_rows(r, first);
    if (!ok) {
        survey(r, first);
        if (r->times.orders_seen == 0 && r->header.layout->order != ORDER_UNKNOWN) {
            r->times.orders_seen = 1U << r->header.layout->order;
        }
        ok = read_rows(r, first);
    }
    r->title_zone = "";
    return ok;
}
