#include "ledger/reconcile/statement/statement.h"

#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/reconcile/statement/cell_notation.h"
#include "ledger/reconcile/statement/direction.h"
#include "ledger/reconcile/statement/non_data_rows.h"

struct reader {
    const struct statement_options *options;
    struct statement_reading *reading;
    struct fault *fault;
    void (*take)(void *context, const struct statement_row *row);
    void *context;

    struct source source;
    struct record record;
    struct notation notation;
    bool has_negative[FIELD_COUNT], has_positive[FIELD_COUNT];
    char currency[CURRENCY_CODE_SIZE]; /* of a row that names none */
    char reference[STATEMENT_REFERENCE_BYTES + 1];
    /* Of the rows so far, to know a total that has no label. They may wrap. */
    uint64_t rows, sum, unsigned_sum;
};

static const char *cell(const struct reader *reader, enum statement_field field)
{
    return record_cell(&reader->record, reader->reading->layout.columns[field]);
}

static void skip_row(const struct reader *reader)
{
    if (reader->reading->skipped_rows++ == 0) {
        reader->reading->first_skipped_line = reader->record.line;
    }
}

/* `unit` is folded, and comes from the amount's title or from the cell under it. */
static void heed_unit(struct reader *reader, const char *unit)
{
    const char *home = reader->options->currency;
    if (strstr(unit, "cents") != NULL || strstr(unit, "minor") != NULL) {
        reader->reading->minor_units |= reader->options->units == UNITS_BY_TITLE;
    } else if (is_common_currency(unit)) {
        amount_cell_currency(unit, home, reader->currency);
    }
}

static void heed_units_row(struct reader *reader)
{
    for (enum statement_field field = FIELD_AMOUNT; field <= FIELD_CREDIT; field++) {
        char folded[TEXT_FOLDED_SIZE];
        text_fold(folded, cell(reader, field));
        char *unit = folded + strspn(folded, "([");
        unit[strcspn(unit, ")]")] = '\0';
        heed_unit(reader, unit);
    }
}

/* Calls `visit` on each record that may be a payment. */
static bool walk(struct reader *reader, bool (*visit)(struct reader *reader))
{
    const struct layout *layout = &reader->reading->layout;
    struct record *record = &reader->record;
    reader->reading->skipped_rows = 0;
    source_rewind(&reader->source);
    bool is_first = true;
    enum record_result result;
    while ((result = record_read(record, &reader->source, layout->separator, reader->fault)) ==
           RECORD_READ) {
        if (record->line < layout->line + layout->has_header || record->filled == 0) {
            continue;
        }
        if (is_first && non_data_rows_units_row(layout, record)) {
            heed_units_row(reader);
            skip_row(reader);
        } else if (non_data_rows_row(layout, record)) {
            skip_row(reader);
        } else if (!visit(reader)) {
            return false;
        }
        is_first = false;
    }
    return result == RECORD_END;
}

static bool survey_row(struct reader *reader)
{
    const struct record *record = &reader->record;
    if (record->width > reader->reading->layout.width) {
        return fault_set(reader->fault, record->line,
                         "%s is in column %d, but the table has %d; a value that contains the "
                         "separator needs quotes",
                         FAULT_QUOTE(record->cells[record->width - 1]), record->width,
                         reader->reading->layout.width);
    }
    for (enum statement_field field = FIELD_AMOUNT; field <= FIELD_CREDIT; field++) {
        int sign = notation_survey_figure(&reader->notation, cell(reader, field));
        /* A bare total may be negative where no payment is. */
        bool counts = *cell(reader, FIELD_REFERENCE) != '\0' || *cell(reader, FIELD_DATE) != '\0';
        reader->has_negative[field] |= counts && sign < 0;
        reader->has_positive[field] |= counts && sign > 0;
    }
    notation_survey_day(&reader->notation, cell(reader, FIELD_DATE));
    return true;
}

static bool read_currency(const struct reader *reader, struct statement_row *row)
{
    const char *named = cell(reader, FIELD_CURRENCY);
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, named);
    folded[strcspn(folded, ".")] = '\0';
    memcpy(row->currency, reader->currency, sizeof row->currency);
    return *named == '\0' || amount_cell_currency(folded, reader->currency, row->currency) ||
           fault_set(reader->fault, row->line,
                     "%s is not a currency such as USD; give another --currency-column, or none",
                     FAULT_QUOTE(named));
}

static bool read_unit(const struct reader *reader, const char *text,
                      const struct amount_cell *parsed, struct statement_row *row)
{
    char code[CURRENCY_CODE_SIZE];
    if (!amount_cell_currency(parsed->unit, row->currency, code)) {
        return true;
    }
    if (*cell(reader, FIELD_CURRENCY) != '\0' && strcmp(code, row->currency) != 0) {
        return fault_set(reader->fault, row->line,
                         "%s is not in %s, as the currency column says; correct one of them, or "
                         "give --currency-column none",
                         FAULT_QUOTE(text), row->currency);
    }
    memcpy(row->currency, code, sizeof code);
    return true;
}

static bool read_figure(const struct reader *reader, enum statement_field field,
                        struct statement_row *row, int64_t *amount)
{
    const char *text = cell(reader, field);
    struct amount_cell parsed;
    if (!notation_read_amount(&reader->notation, text, row->line, &parsed, reader->fault) ||
        !read_unit(reader, text, &parsed, row)) {
        return false;
    }
    bool minor = reader->reading->minor_units;
    int decimals = minor ? 0 : currency_decimals(row->currency);
    switch (amount_cell_to_minor(&parsed, decimals, amount)) {
    case AMOUNT_FITS:
        return true;
    case AMOUNT_TOO_LARGE:
        return fault_set(reader->fault, row->line, "%s is too large an amount", FAULT_QUOTE(text));
    case AMOUNT_TOO_FINE:
        break;
    }
    return minor ? fault_set(reader->fault, row->line,
                             "%s is not whole minor units; give --units decimal", FAULT_QUOTE(text))
                 : fault_set(reader->fault, row->line, "%s has more decimals than the %d of %s",
                             FAULT_QUOTE(text), decimals, row->currency);
}

/* Accountants leave the unused side empty, or put a dash there. */
static bool is_unused(const char *text)
{
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, text);
    return folded[strspn(folded, "- ")] == '\0';
}

static bool read_sides(const struct reader *reader, struct statement_row *row)
{
    bool has_debit = !is_unused(cell(reader, FIELD_DEBIT));
    bool has_credit = !is_unused(cell(reader, FIELD_CREDIT));
    int64_t debit = 0;
    int64_t credit = 0;
    if (!has_debit && !has_credit) {
        return fault_set(reader->fault, row->line, "there is neither a debit nor a credit");
    }
    if ((has_debit && !read_figure(reader, FIELD_DEBIT, row, &debit)) ||
        (has_credit && !read_figure(reader, FIELD_CREDIT, row, &credit))) {
        return false;
    }
    if (debit != 0 && credit != 0) {
        return fault_set(reader->fault, row->line,
                         "there is both a debit, %s, and a credit, %s; make them two rows",
                         FAULT_QUOTE(cell(reader, FIELD_DEBIT)),
                         FAULT_QUOTE(cell(reader, FIELD_CREDIT)));
    }
    /* Some write every debit with a minus. Among plain ones, a minus takes a debit back. */
    row->amount = reader->has_positive[FIELD_DEBIT] ? credit - debit : credit + debit;
    return true;
}

static bool read_amount(const struct reader *reader, struct statement_row *row)
{
    if (reader->reading->signs == SIGNS_BY_COLUMN) {
        return read_sides(reader, row);
    }
    if (*cell(reader, FIELD_AMOUNT) == '\0') {
        return fault_set(reader->fault, row->line, "the amount is missing");
    }
    return read_figure(reader, FIELD_AMOUNT, row, &row->amount);
}

static bool read_direction(const struct reader *reader, struct statement_row *row)
{
    if (reader->reading->signs != SIGNS_BY_TYPE) {
        return true;
    }
    const char *type = cell(reader, FIELD_TYPE);
    int direction = direction_of(type, reader->options->in_types, reader->options->out_types);
    row->amount *= direction;
    return direction != 0 ||
           fault_set(reader->fault, row->line,
                     "no amount has a minus, and the type %s does not say which way the money "
                     "went; list it in --in-types or --out-types, or give --type-column none",
                     FAULT_QUOTE(type));
}

/* Without the ="..." that keeps a spreadsheet from changing it. */
static bool read_reference(struct reader *reader, struct statement_row *row)
{
    const char *text = cell(reader, FIELD_REFERENCE);
    size_t length = strlen(text);
    if (length > STATEMENT_REFERENCE_BYTES) {
        return fault_set(reader->fault, row->line,
                         "%s is too long for a reference; see --reference-column",
                         FAULT_QUOTE(text));
    }
    if (length > 2 && strncmp(text, "=\"", 2) == 0 && text[length - 1] == '"') {
        text += 2;
        length -= 3;
    }
    memcpy(reader->reference, text, length);
    reader->reference[length] = '\0';
    row->reference = reader->reference;
    return true;
}

static bool is_bare_total(const struct reader *reader, const struct statement_row *row)
{
    return *cell(reader, FIELD_REFERENCE) == '\0' && *cell(reader, FIELD_DATE) == '\0' &&
           *cell(reader, FIELD_TYPE) == '\0' && reader->rows > 0 &&
           ((uint64_t)row->amount == reader->sum || (uint64_t)row->amount == reader->unsigned_sum);
}

static bool read_row(struct reader *reader)
{
    struct statement_row row = {.line = reader->record.line, .day = DAY_NONE};
    const char *date = cell(reader, FIELD_DATE);
    if (!read_currency(reader, &row) || !read_amount(reader, &row)) {
        return false;
    }
    if (is_bare_total(reader, &row)) {
        skip_row(reader);
        return true;
    }
    if (!read_direction(reader, &row) || !read_reference(reader, &row) ||
        (*date != '\0' &&
         !notation_read_day(&reader->notation, date, row.line, &row.day, reader->fault))) {
        return false;
    }
    reader->rows++;
    reader->sum += (uint64_t)row.amount;
    reader->unsigned_sum += (uint64_t)llabs(row.amount);
    reader->take(reader->context, &row);
    return true;
}

static bool read_all(struct reader *reader, FILE *file)
{
    struct statement_reading *reading = reader->reading;
    const struct layout *layout = &reading->layout;
    if (!source_open(&reader->source, file, reader->fault) ||
        !layout_find(&reading->layout, &reader->source, &reader->record, reader->options->columns,
                     reader->fault)) {
        return false;
    }
    reading->encoding = reader->source.encoding;
    heed_unit(reader, layout->titles[FIELD_AMOUNT]);
    heed_unit(reader, layout->unit);
    if (!walk(reader, survey_row)) {
        return false;
    }
    if (layout->columns[FIELD_AMOUNT] == COLUMN_ABSENT) {
        reading->signs = SIGNS_BY_COLUMN;
    } else if (layout->columns[FIELD_TYPE] != COLUMN_ABSENT &&
               !reader->has_negative[FIELD_AMOUNT]) {
        reading->signs = SIGNS_BY_TYPE;
    }
    return walk(reader, read_row);
}

bool statement_read(FILE *file, const struct statement_options *options,
                    void (*take)(void *context, const struct statement_row *row), void *context,
                    struct statement_reading *reading, struct fault *fault)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (reader == NULL) {
        abort();
    }
    *reading = (struct statement_reading){.minor_units = options->units == UNITS_MINOR};
    reader->options = options;
    reader->reading = reading;
    reader->fault = fault;
    reader->take = take;
    reader->context = context;
    reader->notation.marks_given = options->marks;
    reader->notation.orders_given = options->orders;
    (void)snprintf(reader->currency, sizeof reader->currency, "%s", options->currency);
    bool ok = read_all(reader, file);
    free(reader);
    return ok;
}
