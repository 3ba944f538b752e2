/* From a figure to its transactions, and from those to their match. */
#include <string.h>

#include "api/json/report_input.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/rest/request.h"
#include "api/routes/download.h"
#include "api/routes/handlers.h"
#include "api/routes/stored_matches.h"
#include "ledger/books/lookup.h"
#include "lobby/store/catalog.h"

/* Reads the account and the bounds just as reports do, so that the two always agree. */
static bool read_scope(const struct rest_request *request, struct lookup *inquiry,
                       struct problem *problem)
{
    static const char *const NAMES[REPORT_OPTION_COUNT] = {
        [REPORT_ACCOUNT] = "account", [REPORT_FROM] = "from", [REPORT_TO] = "to"};
    static const struct chart_selection SURPLUS = {
        .kinds = "{cash,play_money,wallet,escrow,withdrawals,suspense}"};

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
    inquiry->account = wanted.account;
    inquiry->since_ms = wanted.since_ms;
    inquiry->before_ms = wanted.before_ms;
    return true;
}

static bool write_page(PGconn *connection, const void *inquiry, FILE *out, struct pg_error *error)
{
    return lookup_write(connection, inquiry, out, error);
}

void get_transactions(struct rest_request *request)
{
    struct pagination page;
    if (!pagination_read(request, ID_TRANSACTION, &page)) {
        return;
    }
    struct lookup inquiry = {.before_id = page.before, .page_size = page.size};
    struct problem problem;
    if (read_scope(request, &inquiry, &problem)) {
        download_start(request, (struct download_file){"transactions", "json", "application/json",
                                                       write_page, &inquiry, sizeof inquiry});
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

void get_transaction(struct rest_request *request)
{
    lookup_transaction(request_read(request, on_transaction), request->path_id);
}

/* Seen from no seat, a private match keeps its code to itself. */
static void show_match(struct rest_request *request, const struct stored_match *stored, int count)
{
    (void)count;
    struct problem problem = problem_of_refusal(REFUSAL_DAMAGED);
    if (view_can_show(&stored->record, &problem) && stored->view != NULL) {
        request_reply(request, 200, json_incref(stored->view));
    } else {
        request_fail(request, problem);
    }
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    stored_matches_replay(request, rows, show_match);
}

void get_staff_match(struct rest_request *request)
{
    catalog_find(request_read(request, on_match), request->path_id);
}

void get_audits(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_AUDIT, &page)) {
        lookup_audits(pagination_show(request), page.before, page.size + 1);
    }
}
