#include <stdlib.h>
#include <string.h>

#include "api/json/input.h"
#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "api/rest/request.h"
#include "api/routes/download.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "ledger/books/period.h"
#include "ledger/reports/report.h"

#define TYPE_TEXT "text/plain; charset=utf-8"
#define TYPE_CSV "text/csv; charset=utf-8"

static const char *const OPTIONS[REPORT_OPTION_COUNT] = {
    [REPORT_ACCOUNT] = "account", [REPORT_FROM] = "from",     [REPORT_TO] = "to",
    [REPORT_AS_OF] = "as_of",     [REPORT_PLAYER] = "player",
};

static bool read_request(const struct rest_request *request, struct report_request *wanted,
                         struct problem *problem)
{
    char format[QUERY_VALUE_SIZE];
    char values[REPORT_OPTION_COUNT][QUERY_VALUE_SIZE];
    size_t taken = 0;
    struct report_input input = {request_query_take(request, "format", format, &taken),
                                 .names = OPTIONS};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        input.values[option] = request_query_take(request, OPTIONS[option], values[option], &taken);
    }
    return request_query_took_all(request, taken, problem) &&
           report_input_read(&input, wanted, problem);
}

static bool write_report(PGconn *connection, const void *wanted, FILE *out, struct pg_error *error)
{
    return report_write(connection, wanted, out, error);
}

void get_report(struct rest_request *request)
{
    static const struct download_file FILES[] = {
        [TABLE_WRITER_TABLE] = {.extension = "txt", .content_type = TYPE_TEXT},
        [TABLE_WRITER_CSV] = {.extension = "csv", .content_type = TYPE_CSV},
        [TABLE_WRITER_JSON] = {.extension = "json", .content_type = "application/json"},
    };
    struct report_request wanted = {.report = report_named(strrchr(request->route->path, '/') + 1),
                                    .format = TABLE_WRITER_JSON};
    struct problem problem;
    if (!read_request(request, &wanted, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct download_file file = FILES[wanted.format];
    file.name = wanted.report->name;
    file.write = write_report;
    file.subject = &wanted;
    file.subject_bytes = sizeof wanted;
    download_start(request, file);
}

static bool write_export(PGconn *connection, const void *format, FILE *out, struct pg_error *error)
{
    return export_write(connection, *(const enum export_format *)format, out, error);
}

void get_export(struct rest_request *request)
{
    char text[QUERY_VALUE_SIZE];
    size_t taken = 0;
    enum export_format format = EXPORT_CSV;
    struct problem problem;
    if (request_query_take(request, "format", text, &taken) == NULL ||
        !export_format_parse(text, &format)) {
        problem_set(&problem, PROBLEM_BAD_FIELD, "format must be hledger or csv.");
        request_fail(request, problem);
    } else if (!request_query_took_all(request, taken, &problem)) {
        request_fail(request, problem);
    } else {
        bool csv = format == EXPORT_CSV;
        download_start(request, (struct download_file){"ledger", csv ? "csv" : "journal",
                                                       csv ? TYPE_CSV : TYPE_TEXT, write_export,
                                                       &format, sizeof format});
    }
}

/* A close reads all the postings, which may take longer than a pool allows a statement. */
struct closing {
    struct rest_request *request;
    struct period_close close;
    PGresult *rows;
};

static bool run_close(void *context, PGconn *connection, FILE *out, struct pg_error *error)
{
    (void)out;
    struct closing *closing = context;
    closing->rows = period_close(connection, &closing->close, error);
    return closing->rows != NULL;
}

static void on_closed(void *context, bool whole)
{
    (void)whole;
    struct closing *closing = context;
    if (closing->rows != NULL) {
        request_reply_action(closing->request, closing->rows);
    } else {
        request_reject(closing->request, problem_of(PROBLEM_UNAVAILABLE));
    }
    PQclear(closing->rows);
    free(closing);
}

static bool read_close(const json_t *body, struct period_close *close, struct problem *problem)
{
    int64_t day_ms = 0;
    return input_text(body, "through", REQUIRED, &close->through, problem) &&
           (rfc3339_parse_date(close->through, &day_ms) ||
            problem_set(problem, PROBLEM_BAD_FIELD, "through must be a UTC day, as 2026-01-31.")) &&
           input_text(body, "reason", REQUIRED, &close->reason, problem) &&
           (staff_reason_valid(close->reason) ||
            problem_set(problem, PROBLEM_BAD_FIELD,
                        "reason must say why, in one line of up to %d bytes.", STAFF_REASON_MAX));
}

void post_period(struct rest_request *request)
{
    struct period_close close = {.member_id = request->member.id};
    struct problem problem;
    if (!read_close(request->body, &close, &problem)) {
        request_fail(request, problem);
        return;
    }
    close.memo = request_stage(request, 200, NULL);
    struct closing *closing = memory_zeroed(1, sizeof *closing);
    *closing = (struct closing){.request = request, .close = close};
    struct work work = {&request->target, closing, run_close, .on_done = on_closed};
    if (worker_start(&API(request)->workers, work) == NULL) {
        free(closing);
        request_reject(request, problem_of(PROBLEM_BUSY));
    }
}
