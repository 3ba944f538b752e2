#include "ledger/books/report.h"

#include <string.h>
#include <time.h>

#include "ledger/books/snapshot.h"
#include "ledger/pg/call.h"

enum {
    SECOND_MS = 1000,
    MOMENT_SIZE = 48
};

/* clang-format off */
static const struct book_report REPORTS[] = {
    {"trial-balance", {[REPORT_AS_OF] = true},
     .columns = {{"account", SHEET_TEXT}, {"debit", SHEET_MONEY}, {"credit", SHEET_MONEY}}},
    {"statement", {[REPORT_ACCOUNT] = true, [REPORT_FROM] = true, [REPORT_TO] = true},
     .columns = {{"posted_at", SHEET_TEXT}, {"transaction", SHEET_TEXT}, {"kind", SHEET_TEXT},
                 {"account", SHEET_TEXT}, {"debit", SHEET_MONEY}, {"credit", SHEET_MONEY},
                 {"balance", SHEET_MONEY}, {"match", SHEET_TEXT}, {"reference", SHEET_TEXT},
                 {"memo", SHEET_TEXT}}},
    {"fees", {[REPORT_FROM] = true, [REPORT_TO] = true}, .whole_days = true,
     .columns = {{"day", SHEET_TEXT}, {"matches", SHEET_COUNT}, {"fees", SHEET_MONEY},
                 {"adjusted", SHEET_MONEY}, {"revenue", SHEET_MONEY}}},
    {"solvency", {[REPORT_AS_OF] = true},
     .columns = {{"item", SHEET_TEXT}, {"amount", SHEET_MONEY}}},
    {"aged",
     .columns = {{"account", SHEET_TEXT}, {"item", SHEET_TEXT}, {"player", SHEET_TEXT},
                 {"status", SHEET_TEXT}, {"since", SHEET_TEXT}, {"hours", SHEET_COUNT},
                 {"age", SHEET_TEXT}, {"amount", SHEET_MONEY}}},
    {"player-days", {[REPORT_FROM] = true, [REPORT_TO] = true, [REPORT_PLAYER] = true},
     .whole_days = true,
     .columns = {{"day", SHEET_TEXT}, {"player", SHEET_TEXT}, {"opening", SHEET_MONEY},
                 {"money_in", SHEET_MONEY}, {"money_out", SHEET_MONEY}, {"staked", SHEET_MONEY},
                 {"won", SHEET_MONEY}, {"refunded", SHEET_MONEY}, {"adjusted", SHEET_MONEY},
                 {"closing", SHEET_MONEY}, {"in_play", SHEET_MONEY}}},
    {"periods",
     .columns = {{"from", SHEET_TEXT}, {"through", SHEET_TEXT}, {"account", SHEET_TEXT},
                 {"debits", SHEET_MONEY}, {"credits", SHEET_MONEY}, {"balance", SHEET_MONEY},
                 {"debits_now", SHEET_MONEY}, {"credits_now", SHEET_MONEY},
                 {"balance_now", SHEET_MONEY}, {"status", SHEET_TEXT}, {"closed_at", SHEET_TEXT},
                 {"closed_by", SHEET_TEXT}}},
    {0},
};
/* clang-format on */

const struct book_report *report_list(void)
{
    return REPORTS;
}

const struct book_report *report_named(const char *name)
{
    for (const struct book_report *report = REPORTS; report->name != NULL; report++) {
        if (strcmp(report->name, name) == 0) {
            return report;
        }
    }
    return NULL;
}

static const char *moment_text(char text[MOMENT_SIZE], int64_t unix_ms)
{
    if (unix_ms == INT64_MIN || unix_ms == INT64_MAX) {
        return unix_ms < 0 ? "-infinity" : "infinity";
    }
    int ms = (int)((unix_ms % SECOND_MS + SECOND_MS) % SECOND_MS);
    time_t seconds = (unix_ms - ms) / SECOND_MS;
    struct tm parts;
    size_t length = strftime(text, MOMENT_SIZE, "%Y-%m-%d %H:%M:%S", gmtime_r(&seconds, &parts));
    (void)snprintf(text + length, MOMENT_SIZE - length, ".%03dZ", ms);
    return text;
}

static const char *id_text(char text[PG_INT_SIZE], int64_t id)
{
    return id != 0 ? pg_int_text(text, id) : NULL;
}

bool report_write(PGconn *connection, const struct report_request *request, FILE *out,
                  struct pg_error *error)
{
    const struct book_report *report = request->report;
    const char *const values[REPORT_OPTION_COUNT] = {
        [REPORT_ACCOUNT] = id_text((char[PG_INT_SIZE]){0}, request->account.id),
        [REPORT_FROM] = moment_text((char[MOMENT_SIZE]){0}, request->since_ms),
        [REPORT_TO] = moment_text((char[MOMENT_SIZE]){0}, request->before_ms),
        [REPORT_AS_OF] = moment_text((char[MOMENT_SIZE]){0}, request->before_ms),
        [REPORT_PLAYER] = id_text((char[PG_INT_SIZE]){0}, request->player_id),
    };
    const char *params[1 + REPORT_OPTION_COUNT] = {request->account.kinds};
    struct snapshot_query query = {report->name, params, report->takes[REPORT_ACCOUNT] ? 1 : 0};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        if (report->takes[option]) {
            params[query.param_count++] = values[option];
        }
    }

    struct sheet sheet = {out, request->format, report->name, .columns = report->columns};
    while (report->columns[sheet.column_count].name != NULL) {
        sheet.column_count++;
    }
    struct snapshot snapshot;
    return snapshot_take(&snapshot, connection, error) && snapshot_fill(&snapshot, query, sheet);
}
