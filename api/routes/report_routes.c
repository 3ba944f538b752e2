#include <stdlib.h>
#include <string.h>

#include "api/json/input.h"
#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "api/rest/download.h"
#include "api/rest/query.h"
#include "api/rest/routes.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "ledger/books/period.h"
#include "ledger/reports/export.h"

#define TYPE_TEXT "text/plain; charset=utf-8"
#define TYPE_CSV "text/csv; charset=utf-8"

static const char *const OPTIONS[REPORT_OPTION_COUNT] = {
    [REPORT_ACCOUNT] = "account", [REPORT_FROM] = "from",     [REPORT_TO] = "to",
    [REPORT_AS_OF] = "as_of",     [REPORT_PLAYER] = "player",
};

static bool read_request(const struct exchange *exchange, struct report_request *request,
                         struct problem *problem)
{
    char format[QUERY_VALUE_SIZE];
    char values[REPORT_OPTION_COUNT][QUERY_VALUE_SIZE];
    size_t taken = 0;
    struct report_input input = {query_take(exchange, "format", format, &taken), .names = OPTIONS};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        input.values[option] = query_take(exchange, OPTIONS[option], values[option], &taken);
    }
    return query_took_all(exchange, taken, problem) && report_input_read(&input, request, problem);
}

static bool write_report(PGconn *connection, const void *request, FILE *out, struct pg_error *error)
{
    return report_write(connection, request, out, error);
}

void get_report(struct exchange *exchange)
{
    static const struct download_file FILES[] = {
        [TABLE_WRITER_TABLE] = {.extension = "txt", .content_type = TYPE_TEXT},
        [TABLE_WRITER_CSV] = {.extension = "csv", .content_type = TYPE_CSV},
        [TABLE_WRITER_JSON] = {.extension = "json", .content_type = "application/json"},
    };
    struct report_request request = {.report =
                                         report_named(strrchr(exchange->route->path, '/') + 1),
                                     .format = TABLE_WRITER_JSON};
    struct problem problem;
    if (!read_request(exchange, &request, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    struct download_file file = FILES[request.format];
    file.name = request.report->name;
    file.write = write_report;
    file.subject = &request;
    file.subject_bytes = sizeof request;
    download_start(exchange, file);
}

static bool write_export(PGconn *connection, const void *format, FILE *out, struct pg_error *error)
{
    return export_write(connection, *(const enum export_format *)format, out, error);
}

void get_export(struct exchange *exchange)
{
    char text[QUERY_VALUE_SIZE];
    size_t taken = 0;
    enum export_format format = EXPORT_CSV;
    struct problem problem;
    if (query_take(exchange, "format", text, &taken) == NULL ||
        !export_format_parse(text, &format)) {
        problem_set(&problem, PROBLEM_BAD_FIELD, "format must be hledger or csv.");
        exchange_fail(exchange, problem);
    } else if (!query_took_all(exchange, taken, &problem)) {
        exchange_fail(exchange, problem);
    } else {
        bool csv = format == EXPORT_CSV;
        download_start(exchange, (struct download_file){"ledger", csv ? "csv" : "journal",
                                                        csv ? TYPE_CSV : TYPE_TEXT, write_export,
                                                        &format, sizeof format});
    }
}

/* A close reads all the postings, which may take longer than a pool allows a statement. */
struct closing {
    struct exchange *exchange;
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
        exchange_reply_action(closing->exchange, closing->rows);
    } else {
        exchange_turn_away(closing->exchange, problem_of(PROBLEM_UNAVAILABLE));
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

void post_period(struct exchange *exchange)
{
    struct period_close close = {.member_id = exchange->member.id};
    struct problem problem;
    if (!read_close(exchange->body, &close, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    close.memo = exchange_stage(exchange, 200, NULL);
    struct closing *closing = memory_zeroed(1, sizeof *closing);
    *closing = (struct closing){.exchange = exchange, .close = close};
    struct work work = {&exchange->asker, closing, run_close, .on_done = on_closed};
    if (worker_start(&exchange->api->workers, work) == NULL) {
        free(closing);
        exchange_turn_away(exchange, problem_of(PROBLEM_BUSY));
    }
}
