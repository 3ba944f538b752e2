#include "ledger/reconcile/reconcile_report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/pg/call.h"
#include "ledger/reconcile/statement/reference.h"

enum {
    NOTE_SIZE = 384,
    TOTAL_SIZE = 42,
};

static const char *const OUTCOMES[] = {
    [OUTCOME_DIFFERENT_AMOUNT] = "different_amount",
    [OUTCOME_DIFFERENT_CURRENCY] = "different_currency",
    [OUTCOME_DUPLICATED] = "duplicated",
    [OUTCOME_MISSING_FROM_BOOKS] = "missing_from_books",
    [OUTCOME_MISSING_FROM_STATEMENT] = "missing_from_statement",
    [OUTCOME_NOT_YET_BOOKED] = "not_yet_booked",
    [OUTCOME_PENDING] = "pending",
    [OUTCOME_MATCHED] = "matched",
};

static const char *const KINDS[] = {
    [ENTRY_DEPOSIT] = "deposit",
    [ENTRY_CHARGEBACK] = "chargeback",
    [ENTRY_REVERSAL] = "chargeback_reversal",
    [ENTRY_WITHDRAWAL] = "withdrawal",
    [ENTRY_MANUAL] = "manual",
};

static const struct table_column FINDING_COLUMNS[] = {
    {"outcome", CELL_TEXT},     {"reference", CELL_TEXT},  {"line", CELL_COUNT},
    {"date", CELL_TEXT},        {"statement", CELL_MONEY}, {"books", CELL_MONEY},
    {"difference", CELL_MONEY}, {"kind", CELL_TEXT},       {"id", CELL_TEXT},
    {"note", CELL_TEXT},
};

static const struct table_column SUMMARY_COLUMNS[] = {
    {"outcome", CELL_TEXT}, {"count", CELL_COUNT},      {"statement", CELL_MONEY},
    {"books", CELL_MONEY},  {"difference", CELL_MONEY},
};

/* Wide enough for any number of the largest amounts. */
struct subtotal {
    int64_t count;
    __int128_t statement, books;
};

struct writer {
    const struct reconcile_report *report;
    struct table_writer table;
    struct subtotal subtotals[OUTCOME_COUNT];
    struct subtotal total;
    int64_t differences;
    int64_t changed_references;
};

static bool has_statement_amount(const struct reconciliation *r, const struct finding *finding)
{
    return finding->line != NULL &&
           memcmp(finding->line->currency, r->currency, sizeof finding->line->currency) == 0;
}

/* A duplicate's entry counts where it was first paired. */
static bool has_books_amount(const struct finding *finding)
{
    return finding->entry != NULL && finding->entry->booked &&
           finding->outcome != OUTCOME_DUPLICATED;
}

static void count_finding(void *context, const struct finding *finding)
{
    struct writer *writer = context;
    struct subtotal *subtotals[] = {&writer->subtotals[finding->outcome], &writer->total};
    for (size_t i = 0; i < 2; i++) {
        subtotals[i]->count++;
        if (has_statement_amount(writer->report->reconciliation, finding)) {
            subtotals[i]->statement += finding->line->amount;
        }
        subtotals[i]->books += has_books_amount(finding) ? finding->entry->amount : 0;
    }
    writer->differences += finding->outcome < OUTCOME_PENDING;
    writer->changed_references +=
        finding->line != NULL && finding->line->likeness != LIKENESS_EXACT;
}

__attribute__((format(printf, 2, 3))) static void add_note(char note[NOTE_SIZE], const char *format,
                                                           ...)
{
    size_t used = strlen(note);
    if (used > 0 && used + sizeof "; " < NOTE_SIZE) {
        used = (size_t)(stpcpy(note + used, "; ") - note);
    }
    va_list values;
    va_start(values, format);
    (void)vsnprintf(note + used, NOTE_SIZE - used, format, values);
    va_end(values);
}

#define DECIMAL(amount, currency) \
    currency_format((char[CURRENCY_DECIMAL_SIZE]){0}, PG_INT(amount), currency_decimals(currency))

static bool is_in_minor_units(const struct reconciliation *r, const struct finding *finding)
{
    int64_t amount = finding->entry->amount;
    for (int i = 0; i < currency_decimals(r->currency); i++) {
        amount *= 10;
    }
    return amount == finding->line->amount;
}

static void note_pair(char note[NOTE_SIZE], const struct reconciliation *r,
                      const struct finding *finding)
{
    const struct statement_line *line = finding->line;
    const struct book_entry *entry = finding->entry;
    if (strcmp(line->reference, entry->reference) != 0) {
        add_note(note, "%s in the books%s", FAULT_QUOTE(entry->reference),
                 line->likeness == LIKENESS_ROUNDED ? ", found by its amount" : "");
    }
    if (finding->outcome == OUTCOME_DUPLICATED) {
        add_note(note, "another line has this entry of %s", DECIMAL(entry->amount, r->currency));
    } else if (finding->outcome == OUTCOME_DIFFERENT_AMOUNT && line->amount == -entry->amount) {
        add_note(note, "only the sign differs");
    } else if (finding->outcome == OUTCOME_DIFFERENT_AMOUNT && is_in_minor_units(r, finding)) {
        add_note(note, "would agree with --units minor");
    }
    if (entry->booked && (entry->day < r->from || entry->day > r->to)) {
        add_note(note, "booked outside the period, on %s", DAY_TEXT(entry->day));
    }
}

static void write_note(char note[NOTE_SIZE], const struct reconciliation *r,
                       const struct finding *finding)
{
    const struct statement_line *line = finding->line;
    const struct book_entry *entry = finding->entry;
    if (line != NULL && !has_statement_amount(r, finding)) {
        char code[CURRENCY_CODE_SIZE] = {0};
        memcpy(code, line->currency, sizeof line->currency);
        add_note(note, "%s %s on the statement", DECIMAL(line->amount, code), code);
    }
    if (entry != NULL && !entry->booked) {
        add_note(note, "%s is on record but not booked: %s", DECIMAL(entry->amount, r->currency),
                 entry->kind == ENTRY_WITHDRAWAL ? "its outcome is unknown"
                                                 : "it waits for its deposit");
    }
    if (line != NULL && entry != NULL) {
        note_pair(note, r, finding);
    } else if (line != NULL && line->reference[0] == '\0') {
        add_note(note, "it has no reference");
    } else if (line != NULL && reference_precision(line->reference) > 0) {
        add_note(note, "a spreadsheet has rounded the reference");
    }
}

static void write_finding(void *context, const struct finding *finding)
{
    struct writer *writer = context;
    const struct reconciliation *r = writer->report->reconciliation;
    static const struct statement_line NO_LINE = {.day = DAY_NONE};
    static const struct book_entry NO_ENTRY = {.day = DAY_NONE};
    const struct statement_line *line = finding->line != NULL ? finding->line : &NO_LINE;
    const struct book_entry *entry = finding->entry != NULL ? finding->entry : &NO_ENTRY;
    bool on_statement = has_statement_amount(r, finding);
    bool in_books = has_books_amount(finding);

    char id[PG_INT_SIZE + 2];
    char note[NOTE_SIZE] = "";
    (void)snprintf(id, sizeof id, "%c_%" PRId64, entry->booked ? 't' : 'w', entry->id);
    write_note(note, r, finding);
    int32_t day = line->day != DAY_NONE ? line->day : entry->day;
    table_writer_row(&writer->table,
                     (const char *const[]){
                         OUTCOMES[finding->outcome],
                         line != &NO_LINE ? line->reference : entry->reference,
                         line != &NO_LINE ? PG_INT(line->number) : NULL,
                         day != DAY_NONE ? DAY_TEXT(day) : NULL,
                         on_statement ? PG_INT(line->amount) : NULL,
                         in_books ? PG_INT(entry->amount) : NULL,
                         PG_INT((on_statement ? line->amount : 0) - (in_books ? entry->amount : 0)),
                         entry != &NO_ENTRY ? KINDS[entry->kind] : NULL,
                         entry->id != 0 ? id : NULL,
                         note[0] != '\0' ? note : NULL,
                     });
}

static void write_findings(struct writer *writer)
{
    const struct reconcile_report *report = writer->report;
    writer->table = (struct table_writer){
        .out = report->out,
        .format = report->format,
        .name = "reconciliation",
        .currency = report->reconciliation->currency,
        .columns = FINDING_COLUMNS,
        .column_count = sizeof FINDING_COLUMNS / sizeof *FINDING_COLUMNS,
    };
    table_writer_begin(&writer->table);
    enum finding_outcome last = report->with_matched ? OUTCOME_MATCHED : OUTCOME_PENDING;
    for (enum finding_outcome outcome = 0; outcome <= last; outcome++) {
        reconcile_visit(report->reconciliation, outcome, write_finding, writer);
    }
    table_writer_end(&writer->table);
}

static const char *format_total(char text[TOTAL_SIZE], __int128_t total)
{
    char *start = text + TOTAL_SIZE - 1;
    *start = '\0';
    __int128_t rest = total < 0 ? -total : total;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (total < 0) {
        *--start = '-';
    }
    return start;
}

static void write_summary(const struct writer *writer, FILE *out, enum table_writer_format format)
{
    struct table_writer table = {
        .out = out,
        .format = format,
        .name = "reconciliation-summary",
        .currency = writer->report->reconciliation->currency,
        .columns = SUMMARY_COLUMNS,
        .column_count = sizeof SUMMARY_COLUMNS / sizeof *SUMMARY_COLUMNS,
    };
    table_writer_begin(&table);
    for (int i = 0; i <= OUTCOME_COUNT; i++) {
        const struct subtotal *subtotal =
            i < OUTCOME_COUNT ? &writer->subtotals[i] : &writer->total;
        char totals[3][TOTAL_SIZE];
        table_writer_row(&table, (const char *const[]){
                                     i < OUTCOME_COUNT ? OUTCOMES[i] : "total",
                                     PG_INT(subtotal->count),
                                     format_total(totals[0], subtotal->statement),
                                     format_total(totals[1], subtotal->books),
                                     format_total(totals[2], subtotal->statement - subtotal->books),
                                 });
    }
    table_writer_end(&table);
}

static void describe_reading(const struct statement_reading *reading, FILE *out)
{
    static const char *const SIGNS[] = {
        [SIGNS_AS_WRITTEN] = "signed as written",
        [SIGNS_BY_TYPE] = "signed by type",
        [SIGNS_BY_COLUMN] = "credits in and debits out",
    };
    (void)fprintf(out, "Columns  ");
    for (enum statement_field field = 0; field < FIELD_COUNT; field++) {
        if (reading->layout.columns[field] != COLUMN_ABSENT) {
            (void)fprintf(out, "%s %s %d", field > 0 ? "," : "", field_name(field),
                          reading->layout.columns[field] + 1);
        }
    }
    (void)fprintf(out, "\nRead as   %s, in %s units, %s\n", encoding_name(reading->encoding),
                  reading->minor_units ? "minor" : "decimal", SIGNS[reading->signs]);
    if (reading->skipped_rows > 0) {
        (void)fprintf(out,
                      "Skipped   %" PRIu32 " of totals, notes or titles, the first on line %" PRIu32
                      "\n",
                      reading->skipped_rows, reading->first_skipped_line);
    }
}

static void write_explanation(const struct writer *writer, FILE *out)
{
    const struct reconcile_report *report = writer->report;
    const struct reconciliation *r = report->reconciliation;
    write_summary(writer, out, TABLE_WRITER_TABLE);
    (void)fprintf(out, "\nPeriod    %s (%s) to %s (%s), UTC\nCurrency  %s\n", DAY_TEXT(r->from),
                  report->from_given ? "--from" : "the statement's first date", DAY_TEXT(r->to),
                  report->to_given ? "--to" : "the statement's last date", r->currency);
    describe_reading(report->reading, out);
    if (writer->changed_references > 0) {
        (void)fprintf(out,
                      "Changed   %" PRId64 " of the references, in letter case or by a "
                      "spreadsheet; --show all lists them\n",
                      writer->changed_references);
    }
    if (writer->differences == 0) {
        (void)fprintf(out, "\nThe statement agrees with the books.\n");
    } else {
        (void)fprintf(out, "\nThe statement and the books differ in %" PRId64 " place%s.\n",
                      writer->differences, writer->differences == 1 ? "" : "s");
    }
}

static void write_json(struct writer *writer)
{
    const struct reconcile_report *report = writer->report;
    const struct reconciliation *r = report->reconciliation;
    (void)fprintf(report->out,
                  "{\"differences\":%" PRId64 ",\"changed_references\":%" PRId64
                  ",\"skipped_rows\":%" PRIu32 ",\n\"period\":{\"from\":\"%s\",\"from_source\":"
                  "\"%s\",\"to\":\"%s\",\"to_source\":\"%s\"},\n\"summary\":",
                  writer->differences, writer->changed_references, report->reading->skipped_rows,
                  DAY_TEXT(r->from), report->from_given ? "option" : "statement", DAY_TEXT(r->to),
                  report->to_given ? "option" : "statement");
    write_summary(writer, report->out, TABLE_WRITER_JSON);
    (void)fputs(",\"findings\":", report->out);
    write_findings(writer);
    (void)fputs("}\n", report->out);
}

bool reconcile_report_write(const struct reconcile_report *report, uint64_t *differences)
{
    struct writer writer = {.report = report};
    for (enum finding_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        reconcile_visit(report->reconciliation, outcome, count_finding, &writer);
    }
    int64_t hidden = report->with_matched ? 0 : writer.subtotals[OUTCOME_MATCHED].count;
    if (report->format == TABLE_WRITER_JSON) {
        write_json(&writer);
    } else if (report->format == TABLE_WRITER_CSV) {
        write_findings(&writer);
        write_explanation(&writer, report->aside);
    } else {
        if (writer.total.count > hidden) {
            write_findings(&writer);
            (void)fputc('\n', report->out);
        }
        write_explanation(&writer, report->out);
    }
    *differences = (uint64_t)writer.differences;
    return fflush(report->out) == 0 && !ferror(report->out);
}
