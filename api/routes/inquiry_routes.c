/* From a figure to its transactions, and from those to their match. */
#include <string.h>

#include "api/json/report_input.h"
#include "api/json/views.h"
#include "api/rest/download.h"
#include "api/rest/pagination.h"
#include "api/rest/query.h"
#include "api/routes/handlers.h"
#include "api/routes/stored_matches.h"
#include "ledger/books/lookup.h"
#include "lobby/store/catalog.h"

/* Reads the account and the bounds just as reports do, so that the two always agree. */
static bool read_scope(const struct exchange *exchange, struct lookup *inquiry,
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
        input.values[option] = query_take(exchange, NAMES[option], values[option], &taken);
    }
    query_take(exchange, "cursor", paging, &taken);
    query_take(exchange, "limit", paging, &taken);

    struct report_request request = {0};
    if (strcmp(values[REPORT_ACCOUNT], "surplus") == 0) {
        request.account = SURPLUS;
        input.values[REPORT_ACCOUNT] = NULL;
    }
    const struct book_report shape = {
        .takes = {[REPORT_ACCOUNT] = input.values[REPORT_ACCOUNT] != NULL,
                  [REPORT_FROM] = true,
                  [REPORT_TO] = true}};
    request.report = &shape;
    if (!query_took_all(exchange, taken, problem) ||
        !report_input_read(&input, &request, problem)) {
        return false;
    }
    inquiry->account = request.account;
    inquiry->since_ms = request.since_ms;
    inquiry->before_ms = request.before_ms;
    return true;
}

static bool write_page(PGconn *connection, const void *inquiry, FILE *out, struct pg_error *error)
{
    return lookup_write(connection, inquiry, out, error);
}

void get_transactions(struct exchange *exchange)
{
    struct page page;
    if (!page_read(exchange, ID_TRANSACTION, &page)) {
        return;
    }
    struct lookup inquiry = {.before_id = page.before, .page_size = page.size};
    struct problem problem;
    if (read_scope(exchange, &inquiry, &problem)) {
        download_start(exchange, (struct download_file){"transactions", "json", "application/json",
                                                        write_page, &inquiry, sizeof inquiry});
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_transaction(struct exchange *exchange, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        exchange_fail(exchange, problem_of(PROBLEM_UNKNOWN_TRANSACTION));
    } else {
        exchange_reply_text(exchange, pg_text(rows, 0, 0));
    }
}

void get_transaction(struct exchange *exchange)
{
    lookup_transaction(exchange_read(exchange, on_transaction), exchange->path_id);
}

/* Seen from no seat, a private match keeps its code to itself. */
static void show_match(struct exchange *exchange, const struct stored_match *stored, int count)
{
    (void)count;
    struct problem problem = problem_of_refusal(REFUSAL_DAMAGED);
    if (view_can_show(&stored->record, &problem) && stored->view != NULL) {
        exchange_reply(exchange, 200, json_incref(stored->view));
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_match(struct exchange *exchange, const PGresult *rows)
{
    stored_matches_replay(exchange, rows, show_match);
}

void get_staff_match(struct exchange *exchange)
{
    catalog_find(exchange_read(exchange, on_match), exchange->path_id);
}

void get_audits(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_AUDIT, &page)) {
        lookup_audits(page_show(exchange), page.before, page.size + 1);
    }
}
