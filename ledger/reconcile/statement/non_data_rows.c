#include "ledger/reconcile/statement/non_data_rows.h"

#include <string.h>

#include "ledger/reconcile/statement/cell_notation.h"

/* The words of a total's or a balance's label. */
static const char TOTALS[] = "total totals subtotal subtotals grand sum summe gesamt gesamtsumme "
                             "zwischensumme totale totaal totaux suma somme balance saldo solde "
                             "opening closing starting ending";

/* By its first word, or by all of them: "Balance adjustment" with a date is a payment. */
static bool is_total_label(const char *cell, bool wholly)
{
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, cell);
    char *rest = NULL;
    const char *word = strtok_r(folded, " :", &rest);
    bool is_label = false;
    for (; word != NULL && (wholly || !is_label); word = strtok_r(NULL, " :", &rest)) {
        if (text_rank(TOTALS, word) < 0) {
            return false;
        }
        is_label = true;
    }
    return is_label;
}

static bool has_total_label(const struct layout *layout, const struct record *record)
{
    const char *reference = record_cell(record, layout->columns[FIELD_REFERENCE]);
    const char *date = record_cell(record, layout->columns[FIELD_DATE]);
    if (*reference != '\0') {
        return is_total_label(date, false) ||
               (is_total_label(reference, false) && !notation_is_day(date));
    }
    bool may_be_payment = layout->columns[FIELD_DATE] == COLUMN_ABSENT || notation_is_day(date);
    for (int i = 0; i < record->width; i++) {
        if (is_total_label(record->cells[i], may_be_payment)) {
            return true;
        }
    }
    return false;
}

static bool has_digit(const char *cell)
{
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, cell);
    return text_has_digit(folded);
}

static bool has_figure(const struct layout *layout, const struct record *record)
{
    return has_digit(record_cell(record, layout->columns[FIELD_AMOUNT])) ||
           has_digit(record_cell(record, layout->columns[FIELD_DEBIT])) ||
           has_digit(record_cell(record, layout->columns[FIELD_CREDIT]));
}

static bool repeats_header(const struct layout *layout, const struct record *record)
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        char folded[TEXT_FOLDED_SIZE];
        text_fold(folded, record_cell(record, layout->columns[field]));
        if (strcmp(folded, layout->titles[field]) != 0) {
            return false;
        }
    }
    return layout->has_header;
}

/* A sentence or a rule, but not a lone reference or date, which is a row that was cut short. */
static bool is_note(const struct record *record)
{
    const char *cell = record->cells[record->width - 1];
    char keyword[TEXT_FOLDED_SIZE];
    text_keyword(keyword, cell);
    return record->filled == 1 && !notation_is_day(cell) &&
           (strchr(cell, ' ') != NULL || keyword[0] == '\0');
}

bool non_data_rows_row(const struct layout *layout, const struct record *record)
{
    const char *reference = record_cell(record, layout->columns[FIELD_REFERENCE]);
    const char *date = record_cell(record, layout->columns[FIELD_DATE]);
    if (has_total_label(layout, record) || (record->width == 1 && is_note(record))) {
        return true;
    }
    /* A running balance has a date, and nothing in the columns that are read. */
    return !has_figure(layout, record) &&
           (*reference == '\0' ? record->filled > 1 || !notation_is_day(date)
                               : is_total_label(reference, true) || repeats_header(layout, record));
}

bool non_data_rows_units_row(const struct layout *layout, const struct record *record)
{
    for (int i = 0; i < record->width; i++) {
        if (has_digit(record->cells[i])) {
            return false;
        }
    }
    /* Without dates to go by, "abc,n/a" is more likely a payment with a bad amount. */
    return layout->has_header && (layout->columns[FIELD_DATE] >= 0 ||
                                  *record_cell(record, layout->columns[FIELD_REFERENCE]) == '\0');
}
