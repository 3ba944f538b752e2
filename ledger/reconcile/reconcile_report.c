#include "ledger/reconcile/reconcile_report.h"

#include <inttypes.h>
#include <stdarg.h>

#include "engine/base/memory.h"
#include "ledger/money/amount.h"
#include "ledger/pg/call.h"

enum {
    NOTE_SIZE = 512,
    PROPOSED_REFERENCE_BYTES = 255,
};

static const char *const OUTCOMES[] = {
    [OUTCOME_DIFFERENT_AMOUNT] = "different_amount",
    [OUTCOME_DIFFERENT_CURRENCY] = "different_currency",
    [OUTCOME_DUPLICATED] = "duplicated",
    [OUTCOME_MISSING_FROM_BOOKS] = "missing_from_books",
    [OUTCOME_MISSING_FROM_STATEMENT] = "missing_from_statement",
    [OUTCOME_NOT_YET_BOOKED] = "not_yet_booked",
    [OUTCOME_TIMING] = "timing_difference",
    [OUTCOME_PENDING] = "pending",
    [OUTCOME_MOVED_NOTHING] = "moved_nothing",
    [OUTCOME_OTHER_PERIOD] = "other_period",
    [OUTCOME_MATCHED] = "matched",
    [OUTCOME_COUNT] = "total",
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

/* In JSON, each is the body of a POST to /v1/staff/proposals. */
static const struct table_column PROPOSAL_COLUMNS[] = {
    {"kind", CELL_TEXT}, {"debit", CELL_TEXT},     {"credit", CELL_TEXT}, {"amount", CELL_MONEY},
    {"date", CELL_TEXT}, {"reference", CELL_TEXT}, {"reason", CELL_TEXT},
};

#define TABLE(r, to, as, title, its_columns)          \
    ((struct table_writer){.out = (to),               \
                           .format = (as),            \
                           .name = (title),           \
                           .currency = (r)->currency, \
                           .columns = (its_columns),  \
                           .column_count = sizeof(its_columns) / sizeof *(its_columns)})

#define DECIMAL(amount, currency) \
    currency_format((char[CURRENCY_DECIMAL_SIZE]){0}, PG_INT(amount), currency_decimals(currency))

/* One row of the report. Either side may be NULL. */
struct finding {
    enum finding_outcome outcome; /* OUTCOME_COUNT if there is nothing to say */
    const struct statement_line *line;
    const struct book_entry *entry;
    int64_t stated, booked;
};

static size_t finding_count(const struct reconciliation *r)
{
    return r->line_count + entry_count(r);
}

static enum finding_outcome outcome_without_line(const struct reconciliation *r,
                                                 const struct book_entry *entry)
{
    if (entry_is_expected(r, entry) && !entry->paired) {
        return OUTCOME_MISSING_FROM_STATEMENT;
    }
    /* A withdrawal of unknown outcome may have been paid on any day since it was made. */
    return entry_is_timing(r, entry)                             ? OUTCOME_TIMING
           : entry->paired                                       ? OUTCOME_MATCHED
           : entry->source == ENTRY_ORDER && entry->day <= r->to ? OUTCOME_PENDING
                                                                 : OUTCOME_COUNT;
}

/* The lines in order, and then the entries. */
static struct finding finding_at(const struct reconciliation *r, size_t index)
{
    if (index < r->line_count) {
        const struct statement_line *line = &r->lines[index];
        return (struct finding){line->outcome, line, line->entry,
                                line_counts(r, line) ? line->row->amount : 0, line->booked};
    }
    const struct book_entry *entry = entry_at(r, index - r->line_count);
    return (struct finding){entry->has_line ? OUTCOME_COUNT : outcome_without_line(r, entry), NULL,
                            entry, 0, entry_is_booked(entry) ? entry->amount : 0};
}

struct subtotal {
    int64_t count, stated, booked;
};

struct totals {
    struct subtotal of[OUTCOME_COUNT + 1]; /* the last is of them all */
    int64_t differences;
    int64_t respelled;
    int64_t outside; /* rows that are dated outside the period */
    bool balance_differs;
};

static struct totals add_up(const struct reconcile_report *report)
{
    const struct reconciliation *r = report->reconciliation;
    const struct balance_proof *proof = &report->proof;
    struct totals totals = {0};
    for (size_t i = 0; i < finding_count(r); i++) {
        struct finding finding = finding_at(r, i);
        for (int all = 0; all < 2 && finding.outcome != OUTCOME_COUNT; all++) {
            struct subtotal *subtotal = &totals.of[all ? OUTCOME_COUNT : finding.outcome];
            subtotal->count++;
            subtotal->stated += finding.stated;
            subtotal->booked += finding.booked;
        }
        totals.differences += finding.outcome < OUTCOME_TIMING;
        totals.respelled += finding.line != NULL && finding.line->respelled;
        totals.outside += finding.line != NULL && period_side(r, finding.line->day) != 0;
    }
    int64_t closing = proof->opening + proof->movements;
    totals.balance_differs =
        (proof->has_stated_opening && proof->stated_opening != proof->opening) ||
        (proof->has_stated_closing && proof->stated_closing != closing) ||
        (totals.differences == 0 && proof->cash + proof->timing != closing);
    totals.differences += totals.balance_differs;
    return totals;
}

int64_t reconcile_report_differences(const struct reconcile_report *report)
{
    return add_up(report).differences;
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

static bool is_in_minor_units(const struct reconciliation *r, const struct finding *finding)
{
    int64_t amount = finding->entry->amount;
    for (int i = 0; i < currency_decimals(r->currency); i++) {
        amount *= llabs(amount) <= AMOUNT_MAX ? 10 : 1;
    }
    return amount == finding->stated;
}

static void note_line(char note[NOTE_SIZE], const struct reconciliation *r,
                      const struct finding *finding)
{
    const struct statement_row *row = finding->line->row;
    if (row->unsettled != NULL) {
        add_note(note, "its status is %s", STATEMENT_QUOTE(row->unsettled));
    }
    if (!line_counts(r, finding->line)) {
        add_note(note, "%s %s on the statement", DECIMAL(row->amount, row->currency),
                 row->currency);
    }
    if (row->line == 0) {
        add_note(note, "%s", row->label);
    } else if (finding->entry == NULL && *row->label != '\0') {
        add_note(note, "%s", STATEMENT_QUOTE(row->label));
    }
    if (finding->line->doubt != NULL) {
        add_note(note, "not proposed: %s", finding->line->doubt);
    }
}

static void note_pair(char note[NOTE_SIZE], const struct reconciliation *r,
                      const struct finding *finding)
{
    const struct book_entry *entry = finding->entry;
    if (strcmp(finding->line->reference, entry->reference) != 0 && *entry->reference != '\0') {
        add_note(note, "%s in the books", STATEMENT_QUOTE(entry->reference));
    }
    if (finding->outcome == OUTCOME_DUPLICATED && entry->paired) {
        add_note(note, "another line has this entry of %s", DECIMAL(entry->amount, r->currency));
    } else if (finding->outcome == OUTCOME_DUPLICATED) {
        add_note(note, "the statement for %s has this entry of %s", DAY_TEXT(entry->provider_day),
                 DECIMAL(entry->amount, r->currency));
    } else if (finding->outcome == OUTCOME_DIFFERENT_AMOUNT && finding->stated == -entry->amount) {
        add_note(note, "only the sign differs");
    } else if (finding->outcome == OUTCOME_DIFFERENT_AMOUNT && is_in_minor_units(r, finding)) {
        add_note(note, "would agree with --units minor");
    }
}

static void note_entry(char note[NOTE_SIZE], const struct reconciliation *r,
                       const struct finding *finding)
{
    static const char *const WAITS_FOR[] = {
        [ENTRY_WAITING] = "it waits for its deposit",
        [ENTRY_ORDER] = "its outcome is unknown",
        [ENTRY_PROPOSAL] = "it waits for approval",
    };
    const struct book_entry *entry = finding->entry;
    if (!entry_is_booked(entry)) {
        add_note(note, "%s is on record but not booked: %s", DECIMAL(entry->amount, r->currency),
                 WAITS_FOR[entry->source]);
    } else if (entry_is_timing(r, entry)) {
        add_note(note, "booked on %s, and on the statement for %s", DAY_TEXT(entry->day),
                 DAY_TEXT(entry->provider_day));
    } else if (finding->line == NULL && finding->outcome == OUTCOME_MISSING_FROM_STATEMENT &&
               (entry->day <= r->from + 1 || entry->day >= r->to - 1)) {
        add_note(note, "if the provider dates it outside the period, export those days too");
    }
}

static const char *kind_of(const struct finding *finding)
{
    static const char *const ROW_KINDS[] = {
        [ROW_PAYMENT] = NULL, [ROW_FEE] = "fee", [ROW_TRANSFER] = "transfer"};
    return finding->entry != NULL ? finding->entry->kind : ROW_KINDS[finding->line->row->kind];
}

static void write_finding(struct table_writer *table, const struct reconciliation *r,
                          const struct finding *finding)
{
    const struct statement_line *line = finding->line;
    const struct book_entry *entry = finding->entry;
    char note[NOTE_SIZE] = "";
    char id[PG_INT_SIZE + 2] = "";
    if (line != NULL) {
        note_line(note, r, finding);
    }
    if (line != NULL && entry != NULL) {
        note_pair(note, r, finding);
    }
    if (entry != NULL) {
        note_entry(note, r, finding);
        (void)snprintf(id, sizeof id, "%c_%" PRId64,
                       entry_is_booked(entry)         ? 't'
                       : entry->source == ENTRY_ORDER ? 'w'
                                                      : 'a',
                       entry->id);
    }
    int32_t day = line != NULL && line->day != DAY_NONE ? line->day
                  : entry != NULL                       ? entry->day
                                                        : DAY_NONE;
    table_writer_row(table,
                     (const char *const[]){
                         OUTCOMES[finding->outcome],
                         line != NULL ? line->reference : entry->reference,
                         line != NULL && line->row->line != 0 ? PG_INT(line->row->line) : NULL,
                         day != DAY_NONE ? DAY_TEXT(day) : NULL,
                         finding->stated != 0 ? PG_INT(finding->stated) : NULL,
                         finding->booked != 0 ? PG_INT(finding->booked) : NULL,
                         PG_INT(finding->stated - finding->booked),
                         kind_of(finding),
                         entry != NULL && entry->id != 0 ? id : NULL,
                         note[0] != '\0' ? note : NULL,
                     });
}

static bool has_room(const struct reconcile_request *request, size_t listed)
{
    return request->listed_max == 0 || listed < request->listed_max;
}

static void write_findings(const struct reconcile_report *report)
{
    const struct reconcile_request *request = report->request;
    const struct reconciliation *r = report->reconciliation;
    struct table_writer table =
        TABLE(r, request->out, request->format, "reconciliation", FINDING_COLUMNS);
    table_writer_begin(&table);
    for (enum finding_outcome outcome = 0;
         outcome < (request->with_matched ? OUTCOME_COUNT : OUTCOME_MATCHED); outcome++) {
        for (size_t i = 0, listed = 0; i < finding_count(r) && has_room(request, listed); i++) {
            struct finding finding = finding_at(r, i);
            if (finding.outcome == outcome) {
                write_finding(&table, r, &finding);
                listed++;
            }
        }
    }
    table_writer_end(&table);
}

static void write_summary(const struct reconciliation *r, const struct totals *totals, FILE *out,
                          enum table_writer_format format)
{
    struct table_writer table = TABLE(r, out, format, "reconciliation-summary", SUMMARY_COLUMNS);
    table_writer_begin(&table);
    for (int i = 0; i <= OUTCOME_COUNT; i++) {
        const struct subtotal *subtotal = &totals->of[i];
        table_writer_row(&table,
                         (const char *const[]){OUTCOMES[i], PG_INT(subtotal->count),
                                               PG_INT(subtotal->stated), PG_INT(subtotal->booked),
                                               PG_INT(subtotal->stated - subtotal->booked)});
    }
    table_writer_end(&table);
}

static bool is_proposed(const struct reconciliation *r, const struct statement_line *line)
{
    return line->outcome == OUTCOME_MISSING_FROM_BOOKS && line->row->kind != ROW_PAYMENT &&
           line_counts(r, line) && line->doubt == NULL;
}

static void write_proposal(struct table_writer *table, const struct reconciliation *r,
                           const struct statement_line *line)
{
    const struct statement_row *row = line->row;
    const char *account = row->kind == ROW_FEE ? "provider_fees" : "bank";
    int32_t day = line->day != DAY_NONE ? line->day : r->to;
    char *reason =
        row->line == 0
            ? memory_printf("The provider's fees from %s to %s", DAY_TEXT(r->from), DAY_TEXT(r->to))
            : memory_printf("%s on the provider's statement for %s, line %" PRIu32,
                            row->kind == ROW_FEE ? "A fee" : "A transfer", DAY_TEXT(day),
                            row->line);
    table_writer_row(table,
                     (const char *const[]){
                         "transfer",
                         row->amount < 0 ? account : "cash",
                         row->amount < 0 ? "cash" : account,
                         PG_INT(llabs(row->amount)),
                         DAY_TEXT(day > r->closed_through && day < r->today ? day : r->today),
                         line->has_reference && !line->names_event &&
                                 strlen(line->reference) <= PROPOSED_REFERENCE_BYTES
                             ? line->reference
                             : NULL,
                         reason,
                     });
    free(reason);
}

/* Writes nothing for people if there are none. */
static void write_proposals(const struct reconcile_report *report, FILE *out,
                            enum table_writer_format format)
{
    const struct reconciliation *r = report->reconciliation;
    struct table_writer table = TABLE(r, out, format, "reconciliation-proposals", PROPOSAL_COLUMNS);
    size_t next = 0;
    while (next < r->line_count && !is_proposed(r, &r->lines[next])) {
        next++;
    }
    if (format == TABLE_WRITER_TABLE && next == r->line_count) {
        return;
    }
    (void)fputs(format == TABLE_WRITER_TABLE ? "\nTo propose:\n" : "", out);
    table_writer_begin(&table);
    for (size_t listed = 0; next < r->line_count && has_room(report->request, listed); next++) {
        if (is_proposed(r, &r->lines[next])) {
            write_proposal(&table, r, &r->lines[next]);
            listed++;
        }
    }
    table_writer_end(&table);
}

static void write_figure(FILE *out, const struct reconciliation *r, const char *title,
                         int64_t amount)
{
    (void)fprintf(out, "%-44s %16s\n", title, DECIMAL(amount, r->currency));
}

static void write_proof(const struct reconcile_report *report, FILE *out)
{
    const struct reconciliation *r = report->reconciliation;
    const struct balance_proof *proof = &report->proof;
    int64_t closing = proof->opening + proof->movements;
    (void)fputc('\n', out);
    write_figure(out, r, "Opening balance, by the books", proof->opening);
    write_figure(out, r, "  the statement's movements, less fees", proof->movements);
    write_figure(out, r, "Closing balance", closing);
    write_figure(out, r, "  of which assets:cash", proof->cash);
    write_figure(out, r, "  timing differences", proof->timing);
    write_figure(out, r, "  other differences", closing - proof->cash - proof->timing);
    if (proof->has_stated_opening) {
        write_figure(out, r, "The provider's opening balance", proof->stated_opening);
    }
    if (proof->has_stated_closing) {
        write_figure(out, r, "The provider's closing balance", proof->stated_closing);
    }
}

static void write_verdict(const struct reconcile_report *report, const struct totals *totals,
                          FILE *out)
{
    if (!report->recorded) {
        (void)fputs("\nThis is not on record, as the database user may only read. A close needs "
                    "the record, and\n"
                    "so does the next period, for its timing differences.\n",
                    out);
    }
    if (totals->differences > 0) {
        (void)fprintf(out, "\nThe statement and the books differ in %" PRId64 " place%s%s.\n",
                      totals->differences, totals->differences == 1 ? "" : "s",
                      !totals->balance_differs   ? ""
                      : totals->differences == 1 ? ": the balance"
                                                 : ", the balance among them");
    } else {
        (void)fprintf(out, "\nThe statement agrees with the books. %s\n",
                      report->proof.has_stated_closing
                          ? "The balance is proved."
                          : "To prove the balance too, give --closing-balance.");
    }
}

static void write_explanation(const struct reconcile_report *report, const struct totals *totals,
                              FILE *out)
{
    const struct reconcile_request *request = report->request;
    const struct reconciliation *r = report->reconciliation;
    write_summary(r, totals, out, TABLE_WRITER_TABLE);
    write_proposals(report, out, TABLE_WRITER_TABLE);
    write_proof(report, out);
    (void)fprintf(out, "\nPeriod    %s (%s) to %s (%s), UTC\nCurrency  %s\nRead as   %s\n",
                  DAY_TEXT(r->from),
                  request->from != DAY_NONE ? "--from" : "the statement's first date",
                  DAY_TEXT(r->to), request->to != DAY_NONE ? "--to" : "the statement's last date",
                  r->currency, r->statement.reading);
    if (r->statement.skipped_rows > 0) {
        (void)fprintf(out, "Skipped   %" PRIu32 " of totals, notes, titles or zeros\n",
                      r->statement.skipped_rows);
    }
    if (totals->outside > 0) {
        (void)fprintf(out,
                      "Outside   %" PRId64
                      " of the rows, whose fees and movements belong to another period\n",
                      totals->outside);
    }
    if (totals->respelled > 0) {
        (void)fprintf(
            out,
            "Changed   %" PRId64
            " of the references, in letter case or number format; --show all lists them\n",
            totals->respelled);
    }
    write_verdict(report, totals, out);
}

static void write_json(const struct reconcile_report *report, const struct totals *totals)
{
    const struct reconcile_request *request = report->request;
    const struct reconciliation *r = report->reconciliation;
    const struct balance_proof *proof = &report->proof;
    FILE *out = request->out;
    (void)fprintf(
        out,
        "{\"differences\":%" PRId64 ",\"changed_references\":%" PRId64 ",\"skipped_rows\":%" PRIu32
        ",\"outside_rows\":%" PRId64 ",\"recorded\":%s,\n"
        "\"period\":{\"from\":\"%s\",\"from_source\":\"%s\",\"to\":\"%s\",\"to_source\":\"%s\"},\n",
        totals->differences, totals->respelled, r->statement.skipped_rows, totals->outside,
        PG_BOOL(report->recorded), DAY_TEXT(r->from),
        request->from != DAY_NONE ? "option" : "statement", DAY_TEXT(r->to),
        request->to != DAY_NONE ? "option" : "statement");
    (void)fprintf(out,
                  "\"balance\":{\"opening\":%" PRId64 ",\"movements\":%" PRId64
                  ",\"closing\":%" PRId64 ",\"cash\":%" PRId64 ",\"timing\":%" PRId64
                  ",\"provider_opening\":%s,\"provider_closing\":%s,\"differs\":%s},\n\"summary\":",
                  proof->opening, proof->movements, proof->opening + proof->movements, proof->cash,
                  proof->timing, proof->has_stated_opening ? PG_INT(proof->stated_opening) : "null",
                  proof->has_stated_closing ? PG_INT(proof->stated_closing) : "null",
                  PG_BOOL(totals->balance_differs));
    write_summary(r, totals, out, TABLE_WRITER_JSON);
    (void)fputs(",\"proposals\":", out);
    write_proposals(report, out, TABLE_WRITER_JSON);
    (void)fputs(",\"findings\":", out);
    write_findings(report);
    (void)fputs("}\n", out);
}

bool reconcile_report_write(const struct reconcile_report *report)
{
    const struct reconcile_request *request = report->request;
    struct totals totals = add_up(report);
    int64_t hidden = request->with_matched ? 0 : totals.of[OUTCOME_MATCHED].count;
    if (request->format == TABLE_WRITER_JSON) {
        write_json(report, &totals);
    } else if (request->format == TABLE_WRITER_CSV) {
        write_findings(report);
        write_explanation(report, &totals, request->aside);
    } else {
        if (totals.of[OUTCOME_COUNT].count > hidden) {
            write_findings(report);
            (void)fputc('\n', request->out);
        }
        write_explanation(report, &totals, request->out);
    }
    return fflush(request->out) == 0 && !ferror(request->out);
}
