/* Makes an entry of each row that has money or a balance, as it is written. */
#include "ledger/statement/reader.h"

static const char *cell(const struct reader *r, enum list use)
{
    return cell_at(&r->cells, r->header.columns[use]);
}

static bool is(const struct reader *r, enum list list, const char *text)
{
    return *text != '\0' && words_listed(r, list, KEYWORD(text));
}

static bool has_digit(const char *text)
{
    return *text != '\0' && (strpbrk(text, DIGITS) || strpbrk(FOLDED(text), DIGITS));
}

/* Accountants write a dash for nothing. */
static bool is_filled(const char *text)
{
    return *text != '\0' && (has_digit(text) || FOLDED(text)[strspn(FOLDED(text), "-: ")] != '\0');
}

/* Cell `i` of those that hold a row's money, or NULL after the last. */
static const char *money_cell(const struct reader *r, const struct cells *cells, int i)
{
    static const enum list USES[] = {AMOUNT,    DEBIT,      CREDIT,    NET,
                                     NET_DEBIT, NET_CREDIT, CONVERTED, REFUNDED};
    int fee = i - (int)(sizeof USES / sizeof *USES);
    return fee >= r->header.fees.count
               ? NULL
               : cell_at(cells, fee < 0 ? r->header.columns[USES[i]] : r->header.fees.at[fee]);
}

static const char *first_money(const struct reader *r, const struct cells *cells)
{
    const char *text = "";
    for (int i = 0; text != NULL && !is_filled(text); i++) {
        text = money_cell(r, cells, i);
    }
    return text != NULL ? text : "";
}

static int64_t read_amount(struct reader *r, const char *text, const struct entry *e)
{
    return is_filled(text) ? amounts_read(r, text, e->row.currency) : 0;
}

/* An amount that is in one column, or else in a debit and a credit column. */
static int64_t read_sides(struct reader *r, enum list whole, enum list debit, struct entry *e)
{
    int64_t out = read_amount(r, cell(r, debit), e);
    int64_t in = read_amount(r, cell(r, debit + 1), e);
    if (out != 0 && in != 0 && !e->may_be_total) {
        FAIL(r, "the row has both a debit and a credit");
    }
    e->is_debit |= out != 0 && debit == DEBIT;
    return read_amount(r, cell(r, whole), e) + in - out;
}

/* Returns whether the cell names another currency than `code`, which it then replaces. */
static bool read_currency(struct reader *r, enum list use, char code[4])
{
    const char *text = cell(r, use);
    const char *keyword = KEYWORD(text);
    bool is_code = strspn(keyword, LETTERS) == 3 && keyword[3] == '\0';
    char before[4];
    stpcpy(before, code);
    if (*text != '\0' &&
        !amounts_currency(r, is_code ? keyword : text, is_code ? keyword : r->currency, code)) {
        FAIL(r, "%s is not a currency; give another --currency-column, or none", QUOTE(text));
    }
    return strcmp(before, code) != 0;
}

/* The row is in the currency of the provider's balance. A gross in another one is left out. */
static void read_money(struct reader *r, struct entry *e)
{
    char *currency = memcpy(e->row.currency, r->title_currency, sizeof e->row.currency);
    amounts_currency(r, first_money(r, &r->cells), r->title_currency, currency);
    read_currency(r, CURRENCY, currency);
    bool converted = is_filled(cell(r, CONVERTED));
    e->has_net = is_filled(cell(r, NET)) || r->header.columns[NET_CREDIT] >= 0;
    bool foreign = (e->has_net || converted) && read_currency(r, NET_CURRENCY, currency);
    e->has_gross =
        converted || (!foreign && (is_filled(cell(r, AMOUNT)) || is_filled(cell(r, DEBIT)) ||
                                   is_filled(cell(r, CREDIT))));
    e->has_balance = is_filled(cell(r, BALANCE));
    e->row.amount = e->has_gross ? read_sides(r, converted ? CONVERTED : AMOUNT, DEBIT, e) : 0;
    e->net = read_sides(r, NET, NET_DEBIT, e);
    e->balance = read_amount(r, cell(r, BALANCE), e);
    for (int i = 0; i < r->header.fees.count; i++) {
        e->row.fee += read_amount(r, cell_at(&r->cells, r->header.fees.at[i]), e);
    }
    if (e->row.fee != 0 && read_currency(r, FEE_CURRENCY, currency)) {
        FAIL(r,
             "the fee is in %s, unlike the amount; give --fee-column none, and book such fees by "
             "hand",
             currency);
    }
}

static void read_status(struct reader *r, struct entry *e)
{
    const char *status = cell(r, STATUS);
    const char *keyword = KEYWORD(status);
    if (words_typed(r->options->settled_statuses, keyword)) {
        return;
    }
    bool refused = words_typed(r->options->unsettled_statuses, keyword);
    bool way_back_listed =
        e->row.amount < 0 || r->header.layout != r->any || is_filled(cell(r, REFUNDED));
    bool settled = !refused && (*status == '\0' || is(r, SETTLED, status) ||
                                (way_back_listed && is(r, RETURNED, status)));
    const char *memo = strcmp(KEYWORD(cell(r, DIRECTION)), "memo") == 0 ? cell(r, DIRECTION)
                       : is(r, MEMO_TYPES, e->row.label)                ? e->row.label
                                                                        : NULL;
    e->row.unsettled = settled ? memo : status;
    e->is_pending = !settled && !memo && !refused && is(r, PENDING, status);
    if (!settled && !memo && !refused && !e->is_pending && !is(r, FAILED, status) &&
        (e->row.amount || e->row.fee || e->net)) {
        FAIL(r,
             "the status %s does not say whether money moved; list it in --settled-statuses or "
             "--unsettled-statuses, or give another --status-column",
             QUOTE(status));
    }
}

static void read_kind(const struct reader *r, struct entry *e)
{
    const char *type = cell(r, TYPE);
    const char *reference = cell(r, REFERENCE);
    const char *label = *type != '\0' ? type : cell(r, DESCRIPTION);
    /* A payment's description may be the payer's own words. */
    const char *keyword = KEYWORD(*type || !*reference || label == reference ? label : "");
    e->states = words_listed(r, CARRY_TYPES, keyword) ? CARRY_TYPES : 0;
    e->row.label = e->states ? cell(r, DESCRIPTION) : label;
    e->row.kind = words_listed(r, FEE_TYPES, keyword)        ? ROW_FEE
                  : words_listed(r, TRANSFER_TYPES, keyword) ? ROW_TRANSFER
                                                             : ROW_PAYMENT;
    e->direction = r->header.columns[DIRECTION] >= 0 ? cell(r, DIRECTION) : type;
    e->may_be_total = !*cell(r, DATE) && (!*reference || is(r, LIKELY_TOTALS, reference)) &&
                      (!*label || is(r, LIKELY_TOTALS, label));
}

static void read_movement(struct reader *r, const char **references)
{
    struct entry *e = &r->entries[r->count++];
    *e = (struct entry){.row = {.line = r->line, .references = references}};
    for (int i = 0; i < r->header.references.count; i++) {
        references[i] = cell_at(&r->cells, r->header.references.at[i]);
    }
    const char *last = r->cells.at[r->cells.width - 1];
    if (r->header.has_titles && r->cells.width > r->titles.width && has_digit(last)) {
        FAIL(r,
             "%s is in column %d, but the table has %d; put quotes around a cell that holds the "
             "separator",
             QUOTE(last), r->cells.width, r->titles.width);
    }
    read_kind(r, e);
    read_money(r, e);
    read_status(r, e);
    const char *zone = *cell(r, ZONE) != '\0' ? cell(r, ZONE) : r->title_zone;
    if (*cell(r, DATE) != '\0') {
        dates_read(r, cell(r, DATE), cell(r, TIME), zone, &e->row);
    }
    if (!e->has_gross && !e->has_net && !e->row.fee && !e->row.unsettled &&
        (!e->has_balance || *cell(r, REFERENCE))) {
        FAIL(r, "the amount is missing; if another column has it, name that with --net-column");
    }
    if (read_amount(r, cell(r, DISPUTED), e) != 0) {
        FAIL(r, "the payment is disputed, and this export does not say what that moved; export the "
                "balance report instead");
    }
    /* Where a payment's row also says how much of it went back, that becomes a row of its own. */
    struct entry refund = {.row = e->row, .has_gross = true};
    bool is_refund = e->row.amount < 0 || is(r, OUT_TYPES, e->direction);
    refund.row.amount = is_refund ? 0 : -llabs(read_amount(r, cell(r, REFUNDED), e));
    refund.row.fee = 0;
    refund.row.label = cell_at(&r->titles, r->header.columns[REFUNDED]);
    if (refund.row.amount != 0 && *cell(r, REFUND_DATE) != '\0') {
        dates_read(r, cell(r, REFUND_DATE), "", zone, &refund.row);
    }
    r->entries[r->count] = refund;
    r->count += refund.row.amount != 0;
}

/* The first column whose cell is in either list, or -1. */
static int find_label(const struct reader *r, enum list one, enum list other)
{
    for (int column = 0; column < r->cells.width; column++) {
        if (is(r, one, r->cells.at[column]) || is(r, other, r->cells.at[column])) {
            return column;
        }
    }
    return -1;
}

/* A row such as "Closing balance", whose figure is in the table's columns or after the label. */
static bool read_stated_balance(struct reader *r, bool in_table)
{
    int label = find_label(r, OPENING, CLOSING);
    struct entry e = {.row.line = r->line,
                      .states = is(r, OPENING, cell_at(&r->cells, label)) ? OPENING : CLOSING};
    if (label >= 0 && in_table &&
        (amounts_marks(r, first_money(r, &r->cells)) || amounts_marks(r, cell(r, BALANCE)))) {
        read_money(r, &e);
        e.balance = e.has_balance ? e.balance : e.has_gross ? e.row.amount : e.net;
    }
    for (int i = label + 1; label >= 0 && i < r->cells.width && !*e.row.currency; i++) {
        if (amounts_marks(r, r->cells.at[i])) {
            amounts_currency(r, r->cells.at[i], r->title_currency,
                             memcpy(e.row.currency, r->title_currency, 4));
            e.balance = read_amount(r, r->cells.at[i], &e);
        }
    }
    e.row.amount = e.row.fee = e.net = 0;
    r->entries[r->count] = e;
    r->count += *e.row.currency != '\0';
    return *e.row.currency != '\0';
}

/* Whether a row with nothing in the money columns is a remark. It may instead be cut short, or have
 * its money in a column that is not read. */
static bool is_remark(const struct reader *r, bool unreferenced)
{
    const char *reference = cell(r, REFERENCE);
    bool dated = dates_orders(cell(r, DATE));
    bool has_figure = dated;
    for (int i = 0; i < r->cells.width; i++) {
        has_figure |= strpbrk(r->cells.at[i], ".,") && amounts_marks(r, r->cells.at[i]);
    }
    if (has_figure && r->cells.filled > 2) {
        return !dated && find_label(r, TOTALS, LIKELY_TOTALS) >= 0;
    }
    return unreferenced || strchr(reference, ' ')
               ? !dated || r->cells.filled > 1
               : !dated && r->header.columns[DATE] >= 0 && !has_digit(reference);
}

/* Whether the row is a total, a repeated header or a remark. */
static bool is_note(const struct reader *r, bool unreferenced)
{
    const char *money = first_money(r, &r->cells);
    const char *date = cell(r, DATE);
    if (*money == '\0' && !has_digit(cell(r, BALANCE))) {
        return is_remark(r, unreferenced);
    }
    /* A spreadsheet's row of totals adds up references too, if they are numbers. */
    unreferenced |= *date == '\0' && r->header.columns[DATE] >= 0 && is(r, TOTALS, r->cells.at[0]);
    bool is_sentence = r->cells.filled == 1 && !amounts_marks(r, money) &&
                       (strchr(money, ' ') || !*KEYWORD(money));
    return is_sentence ||
           (unreferenced && !dates_orders(date) && find_label(r, TOTALS, TOTALS) >= 0) ||
           (!strspn(date, DIGITS) && (is(r, LIKELY_TOTALS, date) || is(r, TOTALS, date))) ||
           (*money && !has_digit(money) &&
            strcmp(FOLDED(money), FOLDED(first_money(r, &r->titles))) == 0);
}

static void take_unit(struct reader *r, const char *title)
{
    const char *unit = header_cut_unit(r, FOLDED(title));
    unit = *unit != '\0' ? unit : title;
    amounts_currency(r, unit, r->currency, r->title_currency);
    r->minor_units |=
        !r->options->units && words_rank("cents cent minor minorunits pence", KEYWORD(unit));
}

/* Takes a row of units below the header, which has no digit. Without dates to go by, "abc,n/a" is
 * more likely a payment with a bad amount. */
static bool take_units_row(struct reader *r)
{
    bool is_units = r->header.columns[DATE] >= 0 || *cell(r, REFERENCE) == '\0';
    for (int column = 0; column < r->cells.width; column++) {
        is_units &= !has_digit(r->cells.at[column]);
    }
    take_unit(r, is_units ? first_money(r, &r->cells) : "");
    return is_units;
}

static void read_all(struct reader *r, size_t first)
{
    r->error->text[0] = '\0';
    r->count = r->statement->skipped_rows = 0;
    r->magnitude = 0;
    for (size_t row = 0; row < r->header.row && OK(r); row++) {
        sheet_select(r, row);
        if (!read_stated_balance(r, false) && r->cells.filled > 2 &&
            amounts_marks(r, first_money(r, &r->cells)) && dates_orders(cell(r, DATE))) {
            FAIL(r, "this row has money, but stands above the header");
        }
    }
    for (size_t row = first; row < r->sheet.count && OK(r); row++) {
        sheet_select(r, row);
        /* A row with a reference of its own is a payment, whatever its other cells say. */
        const char *reference = KEYWORD(cell(r, REFERENCE));
        bool unreferenced = !*reference || words_listed(r, TOTALS, reference) ||
                            words_listed(r, OPENING, reference) ||
                            words_listed(r, CLOSING, reference);
        if ((unreferenced || is(r, OPENING, cell(r, DATE)) || is(r, CLOSING, cell(r, DATE))) &&
            read_stated_balance(r, true)) {
            continue;
        }
        if ((row == first && take_units_row(r)) || is_note(r, unreferenced)) {
            r->statement->skipped_rows++;
        } else {
            read_movement(r,
                          r->statement->reference_cells + row * (size_t)r->header.references.count);
        }
    }
}

/* Notes which decimal marks and date orders the file's unambiguous cells use. */
static void survey(struct reader *r, size_t first)
{
    for (size_t row = first; row < r->sheet.count; row++) {
        sheet_select(r, row);
        const char *text = cell(r, BALANCE);
        for (int i = 0; text != NULL; text = money_cell(r, &r->cells, i++)) {
            unsigned marks = *text != '\0' ? amounts_marks(r, text) : 0;
            r->marks_seen |= marks & (marks - 1) ? 0 : marks;
        }
        unsigned orders = dates_orders(cell(r, DATE));
        r->orders_seen |= orders & (orders - 1) ? 0 : orders;
    }
    r->orders_seen |= !r->orders_seen && words_listed(r, DATE_ORDER, "dmy") ? 1U << ORDER_DMY : 0;
}

void rows_read(struct reader *r)
{
    r->minor_units = r->options->units == UNITS_MINOR;
    stpcpy(r->title_currency, r->currency);
    take_unit(r, first_money(r, &r->titles));
    const char *time = cell_at(&r->titles, r->header.columns[TIME]);
    const char *zone = header_cut_unit(r, FOLDED(time));
    zone = *zone ? zone : header_cut_unit(r, FOLDED(cell_at(&r->titles, r->header.columns[DATE])));
    stpcpy(r->title_zone, words_rank("*yy* *mm* *local*", zone) ? "" : zone);

    size_t rows = r->sheet.count + 1;
    r->entries =
        memory_zeroed(rows, (r->header.columns[REFUNDED] >= 0 ? 2 : 1) * sizeof *r->entries);
    r->statement->reference_cells =
        memory_zeroed(rows * (size_t)r->header.references.count + 1, sizeof(char *));
    size_t first = r->header.row + r->header.has_titles;
    /* Few files have a cell that only the others can settle, so most are gone through once. */
    read_all(r, first);
    if (!OK(r)) {
        survey(r, first);
        read_all(r, first);
    }
}
