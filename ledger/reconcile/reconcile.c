#include "ledger/reconcile/reconcile.h"

#include <strings.h>
#include <time.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "ledger/reconcile/pairing.h"
#include "ledger/reconcile/reconcile_books.h"
#include "ledger/reconcile/reconcile_report.h"
#include "ledger/reconcile/references.h"

static int32_t day_of(int64_t seconds)
{
    return (int32_t)(seconds / DAY_SECONDS - (seconds % DAY_SECONDS < 0));
}

static bool read_day(const char *text, const char *name, int32_t *day,
                     struct statement_error *error)
{
    struct tm time = {0};
    *day = text != NULL && strptime(text, "%F", &time) != NULL ? day_of(timegm(&time)) : DAY_NONE;
    return text == NULL || (*day != DAY_NONE && strcmp(DAY_TEXT(*day), text) == 0) ||
           statement_fail(error, 0, "--%s must be a date such as 2026-03-31", name);
}

bool reconcile_request_read(const char *(*option)(const void *context, const char *name),
                            const void *context, struct reconcile_request *request,
                            struct statement_error *error)
{
    const char *show = option(context, "show");
    request->with_matched = show != NULL && strcasecmp(show, "all") == 0;
    request->closing_balance = option(context, "closing-balance");
    return (show == NULL || request->with_matched || strcasecmp(show, "differences") == 0 ||
            statement_fail(error, 0, "--show must be one of: differences all")) &&
           read_day(option(context, "from"), "from", &request->from, error) &&
           read_day(option(context, "to"), "to", &request->to, error) &&
           statement_options_read(option, context, &request->options, error);
}

static void make_lines(struct reconciliation *r)
{
    r->lines = memory_zeroed(r->statement.row_count + PAIRING_ADDED_LINES, sizeof *r->lines);
    for (; r->line_count < r->statement.row_count; r->line_count++) {
        const struct statement_row *row = &r->statement.rows[r->line_count];
        r->lines[r->line_count] = (struct statement_line){
            .row = row,
            .reference = "",
            .day = row->time != TIME_NONE ? day_of(row->seconds) : DAY_NONE,
            .outcome = row->unsettled != NULL ? OUTCOME_MOVED_NOTHING : OUTCOME_MISSING_FROM_BOOKS,
        };
    }
}

static bool set_period(struct reconciliation *r, const struct reconcile_request *request,
                       struct statement_error *error)
{
    int32_t first = DAY_NONE;
    int32_t last = DAY_NONE;
    for (size_t i = 0; i < r->line_count; i++) {
        int32_t day = r->lines[i].day;
        first = day != DAY_NONE && (first == DAY_NONE || day < first) ? day : first;
        last = day > last ? day : last;
    }
    r->from = request->from != DAY_NONE ? request->from : first;
    r->to = request->to != DAY_NONE ? request->to : last;
    if (r->from == DAY_NONE || r->to == DAY_NONE) {
        return statement_fail(
            error, 0, "the statement has no %s to take the period from; give --from and --to%s",
            r->line_count > 0 ? "dates" : "rows", r->line_count > 0 ? ", or --date-column" : "");
    }
    return r->from <= r->to ||
           statement_fail(error, 0, "the period from %s to %s is empty; see --from and --to",
                          DAY_TEXT(r->from), DAY_TEXT(r->to));
}

static struct balance_proof prove_balance(const struct reconciliation *r,
                                          const int64_t *closing_given)
{
    const struct statement *statement = &r->statement;
    int64_t rows[3] = {0}; /* before the period, in it and after it */
    for (size_t i = 0; i < statement->row_count; i++) {
        const struct statement_line *line = &r->lines[i];
        rows[period_side(r, line->day) + 1] +=
            line_counts(r, line) ? line->row->amount - line->row->fee : 0;
    }
    struct balance_proof proof = {
        .opening = r->earlier_cash,
        .movements = rows[1],
        .cash = r->earlier_cash,
        .has_stated_opening = statement->has_opening,
        .stated_opening = statement->opening + rows[0],
        .has_stated_closing = closing_given != NULL || statement->has_closing,
        .stated_closing = closing_given != NULL ? *closing_given : statement->closing - rows[2],
    };
    for (size_t i = 0; i < entry_count(r); i++) {
        const struct book_entry *entry = entry_at(r, i);
        int64_t amount = entry_is_booked(entry) ? entry->amount : 0;
        proof.opening += entry_provider_day(entry) < r->from ? amount : 0;
        proof.cash += entry->day <= r->to ? amount : 0;
        proof.timing += amount * ((entry_provider_day(entry) <= r->to) - (entry->day <= r->to));
    }
    return proof;
}

static enum reconcile_result database_failed(const struct pg_error *cause,
                                             struct statement_error *error)
{
    statement_fail(error, 0, "%s", cause->text);
    return RECONCILE_FAILED;
}

static enum reconcile_result conclude(PGconn *connection, const struct reconcile_request *request,
                                      const struct reconciliation *r, const int64_t *closing_given,
                                      const char *file_sha256, struct statement_error *error)
{
    struct reconcile_report report = {request, r, prove_balance(r, closing_given),
                                      .recorded = false};
    const struct reconcile_record record = {
        request->member_id,
        request->shell_user,
        file_sha256,
        reconcile_report_differences(&report),
        report.proof.has_stated_closing ? &report.proof.stated_closing : NULL,
    };
    struct pg_error cause;
    if (!reconcile_books_record(connection, r, &record, &report.recorded, &cause)) {
        return database_failed(&cause, error);
    }
    if (!reconcile_report_write(&report)) {
        statement_fail(error, 0, "the report could not be written");
        return RECONCILE_FAILED;
    }
    return record.differences > 0 ? RECONCILE_DIFFERS : RECONCILE_AGREES;
}

static enum reconcile_result run(PGconn *connection, const struct reconcile_request *request,
                                 struct reconciliation *r, const char *bytes, size_t size,
                                 struct statement_error *error)
{
    struct pg_error cause;
    if (!reconcile_books_begin(connection, r, &cause)) {
        return database_failed(&cause, error);
    }
    const struct statement_options *options = &request->options;
    int64_t closing = 0;
    if (!statement_read(bytes, size, r->currency, options, &r->statement, error) ||
        (request->closing_balance != NULL &&
         !statement_amount_parse(request->closing_balance, r->currency, options, &closing,
                                 error))) {
        return RECONCILE_UNCLEAR;
    }
    make_lines(r);
    bool zone_known = true;
    if (options->time_zone != NULL &&
        !reconcile_books_apply_zone(connection, options->time_zone, r, &zone_known, &cause)) {
        return database_failed(&cause, error);
    }
    if (!zone_known) {
        statement_fail(error, 0, "--time-zone must be an IANA name, such as Europe/Berlin");
        return RECONCILE_UNCLEAR;
    }
    if (!set_period(r, request, error)) {
        return RECONCILE_UNCLEAR;
    }
    references_index(r);
    if (!reconcile_books_load(connection, r, &cause)) {
        return database_failed(&cause, error);
    }
    if (!references_choose_columns(r, error)) {
        return RECONCILE_UNCLEAR;
    }
    pairing_run(r);
    if (!references_check_whole(r, error)) {
        return RECONCILE_UNCLEAR;
    }
    char sha256[DIGEST_SIZE];
    return conclude(connection, request, r, request->closing_balance != NULL ? &closing : NULL,
                    digest_of(bytes, size, sha256), error);
}

enum reconcile_result reconcile_run(PGconn *connection, const struct reconcile_request *request,
                                    const char *bytes, size_t size, struct statement_error *error)
{
    static const UT_icd ENTRY = {.sz = sizeof(struct book_entry)};
    struct reconciliation r = {0};
    utarray_init(&r.entries, &ENTRY);
    enum reconcile_result result = run(connection, request, &r, bytes, size, error);
    for (size_t i = 0; i < entry_count(&r); i++) {
        free(entry_at(&r, i)->reference);
    }
    utarray_done(&r.entries);
    free(r.keys);
    free(r.lines);
    statement_free(&r.statement);
    return result;
}
