/* Finance's reports and exports, and the transactions behind a figure. Whatever
 * grows with the books runs on a worker, and is sent as a download. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/input.h"
#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "api/rest/pagination.h"
#include "api/rest/request.h"
#include "api/rest/worker.h"
#include "api/routes/routes.h"
#include "engine/base/memory.h"
#include "ledger/books/lookup.h"
#include "ledger/pg/session.h"
#include "ledger/reports/report.h"

struct download_file {
    const char *name; /* these three are static text */
    const char *extension;
    const char *content_type;
    /* Runs on a thread. */
    bool (*write)(PGconn *connection, const void *subject, FILE *out, struct pg_error *error);
    const void *subject; /* is copied */
    size_t subject_bytes;
};

enum {
    DISPOSITION_SIZE = 96
};

struct download {
    struct rest_request *request;
    struct download_file file;
    void *subject;
    struct worker *worker;
    bool begun;
};

static bool write_file(void *context, PGconn *connection, FILE *out, struct pg_error *error)
{
    const struct download *download = context;
    return download->file.write(connection, download->subject, out, error);
}

static void on_taken(void *context)
{
    const struct download *download = context;
    worker_resume(download->worker);
}

static void begin_once(struct download *download)
{
    if (download->begun) {
        return;
    }
    download->begun = true;
    char disposition[DISPOSITION_SIZE];
    (void)snprintf(disposition, sizeof disposition, "attachment; filename=\"%s.%s\"",
                   download->file.name, download->file.extension);
    reply_begin(&download->request->target, download->file.content_type, disposition,
                (struct http_flow){on_taken, download});
}

static void on_piece(void *context, const char *data, size_t bytes)
{
    struct download *download = context;
    const struct reply_target *target = &download->request->target;
    begin_once(download);
    http_continue(target->listener->server, target->connection, data, bytes);
}

static void free_download(struct download *download)
{
    free(download->subject);
    free(download);
}

static void on_done(void *context, bool whole)
{
    struct download *download = context;
    struct rest_request *request = download->request;
    if (whole || download->begun) {
        begin_once(download);
        http_end(request->target.listener->server, request->target.connection, whole);
        request_free(request);
    } else {
        request_reject(request, problem_of(PROBLEM_UNAVAILABLE));
    }
    free_download(download);
}

/* Ends the request with what a worker writes, as it is written. The head goes out with the first
 * piece, so a failure before that is a 503. A later one cuts the connection without the last chunk.
 */
static void download_start(struct rest_request *request, struct download_file file)
{
    const struct report_deps *deps = request->deps;
    struct download *download = memory_zeroed(1, sizeof *download);
    download->request = request;
    download->file = file;
    download->subject =
        memcpy(memory_zeroed(1, file.subject_bytes), file.subject, file.subject_bytes);
    struct work work = {&request->target, download, write_file, on_piece, on_done};
    download->worker = worker_start(deps->workers, work);
    if (download->worker == NULL) {
        free_download(download);
        request_reject(request, problem_of(PROBLEM_BUSY));
    }
}

#define TYPE_TEXT "text/plain; charset=utf-8"
#define TYPE_CSV "text/csv; charset=utf-8"

static const char *const OPTIONS[REPORT_OPTION_COUNT] = {
    [REPORT_ACCOUNT] = "account", [REPORT_FROM] = "from",     [REPORT_TO] = "to",
    [REPORT_AS_OF] = "as_of",     [REPORT_PLAYER] = "player",
};

/* The text of a report's or an export's query. */
struct query {
    char format[QUERY_VALUE_SIZE];
    char values[REPORT_OPTION_COUNT][QUERY_VALUE_SIZE];
    struct report_input input;
};

static bool read_query(const struct rest_request *request, struct query *query,
                       struct problem *problem)
{
    size_t taken = 0;
    query->input = (struct report_input){
        request_query_take(request, "format", query->format, &taken), .names = OPTIONS};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        query->input.values[option] =
            request_query_take(request, OPTIONS[option], query->values[option], &taken);
    }
    return request_query_took_all(request, taken, problem);
}

static bool write_report(PGconn *connection, const void *wanted, FILE *out, struct pg_error *error)
{
    return report_write(connection, wanted, out, error);
}

static void get_report(struct rest_request *request)
{
    static const struct download_file FILES[] = {
        [TABLE_WRITER_TABLE] = {.extension = "txt", .content_type = TYPE_TEXT},
        [TABLE_WRITER_CSV] = {.extension = "csv", .content_type = TYPE_CSV},
        [TABLE_WRITER_JSON] = {.extension = "json", .content_type = "application/json"},
    };
    struct report_request wanted = {.report = report_named(strrchr(request->route->path, '/') + 1),
                                    .format = TABLE_WRITER_JSON};
    struct problem problem;
    struct query query;
    if (!read_query(request, &query, &problem) ||
        !report_input_read(&query.input, &wanted, &problem)) {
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

static bool write_export(PGconn *connection, const void *wanted, FILE *out, struct pg_error *error)
{
    return export_write(connection, wanted, out, error);
}

static void get_export(struct rest_request *request)
{
    struct export_request wanted;
    struct problem problem;
    struct query query;
    if (!read_query(request, &query, &problem) ||
        !export_input_read(&query.input, &wanted, &problem)) {
        request_fail(request, problem);
        return;
    }
    bool csv = wanted.format == EXPORT_CSV;
    download_start(request, (struct download_file){"ledger", csv ? "csv" : "journal",
                                                   csv ? TYPE_CSV : TYPE_TEXT, write_export,
                                                   &wanted, sizeof wanted});
}

/* Reads the account and the bounds just as reports do, so that the two always agree. */
static bool read_scope(const struct rest_request *request, struct lookup *lookup,
                       struct problem *problem)
{
    static const char *const NAMES[REPORT_OPTION_COUNT] = {
        [REPORT_ACCOUNT] = "account", [REPORT_FROM] = "from", [REPORT_TO] = "to"};
    static const struct chart_selection SURPLUS = {
        .kinds = "{cash,bank,play_money,wallet,escrow,withdrawals,suspense}"};

    char values[REPORT_OPTION_COUNT][QUERY_VALUE_SIZE];
    char paging[QUERY_VALUE_SIZE];
    size_t taken = 0;
    struct report_input input = {.names = NAMES};
    for (int option = REPORT_ACCOUNT; option <= REPORT_TO; option++) {
        input.values[option] = request_query_take(request, NAMES[option], values[option], &taken);
    }
    request_query_take(request, "cursor", paging, &taken);
    request_query_take(request, "limit", paging, &taken);

    struct report_request wanted = {0};
    if (strcmp(values[REPORT_ACCOUNT], "surplus") == 0) {
        wanted.account = SURPLUS;
        input.values[REPORT_ACCOUNT] = NULL;
    }
    const struct book_report shape = {
        .takes = {[REPORT_ACCOUNT] = input.values[REPORT_ACCOUNT] != NULL,
                  [REPORT_FROM] = true,
                  [REPORT_TO] = true}};
    wanted.report = &shape;
    if (!request_query_took_all(request, taken, problem) ||
        !report_input_read(&input, &wanted, problem)) {
        return false;
    }
    lookup->account = wanted.account;
    lookup->since_ms = wanted.since_ms;
    lookup->before_ms = wanted.before_ms;
    return true;
}

static bool write_page(PGconn *connection, const void *lookup, FILE *out, struct pg_error *error)
{
    return lookup_write(connection, lookup, out, error);
}

static void get_transactions(struct rest_request *request)
{
    struct pagination page;
    if (!pagination_read(request, ID_TRANSACTION, &page)) {
        return;
    }
    struct lookup lookup = {.before_id = page.before, .page_size = page.size};
    struct problem problem;
    if (read_scope(request, &lookup, &problem)) {
        download_start(request, (struct download_file){"transactions", "json", "application/json",
                                                       write_page, &lookup, sizeof lookup});
    } else {
        request_fail(request, problem);
    }
}

static void on_transaction(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_TRANSACTION));
    } else {
        request_reply_text(request, pg_text(rows, 0, 0));
    }
}

static void get_transaction(struct rest_request *request)
{
    lookup_transaction(request_read(request, on_transaction), request->path_id);
}

static void get_audits(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_AUDIT, &page)) {
        lookup_audits(pagination_show(request), page.before, page.size + 1);
    }
}

const struct route REPORT_ROUTES[] = {
    {"GET", "/v1/staff/reports/trial-balance", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/statement", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/fees", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/solvency", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/summary-journal", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/aged", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/player-days", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/reports/periods", ACCESS_FINANCE | ACCESS_AUDITOR, get_report},
    {"GET", "/v1/staff/export", ACCESS_FINANCE | ACCESS_AUDITOR, get_export},
    {"GET", "/v1/staff/transactions", ACCESS_FINANCE | ACCESS_AUDITOR, get_transactions},
    {"GET", "/v1/staff/transactions/{transaction_id}", ACCESS_FINANCE | ACCESS_AUDITOR,
     get_transaction},
    {"GET", "/v1/staff/audits", ACCESS_FINANCE | ACCESS_AUDITOR, get_audits},
    {0},
};
