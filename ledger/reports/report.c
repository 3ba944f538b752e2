#include "ledger/reports/report.h"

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
     .columns = {{"account", TABLE_WRITER_TEXT}, {"debit", TABLE_WRITER_MONEY}, {"credit", TABLE_WRITER_MONEY}}},
    {"statement", {[REPORT_ACCOUNT] = true, [REPORT_FROM] = true, [REPORT_TO] = true},
     .columns = {{"posted_at", TABLE_WRITER_TEXT}, {"transaction", TABLE_WRITER_TEXT}, {"kind", TABLE_WRITER_TEXT},
                 {"account", TABLE_WRITER_TEXT}, {"debit", TABLE_WRITER_MONEY}, {"credit", TABLE_WRITER_MONEY},
                 {"balance", TABLE_WRITER_MONEY}, {"match", TABLE_WRITER_TEXT}, {"reference", TABLE_WRITER_TEXT},
                 {"memo", TABLE_WRITER_TEXT}}},
    {"fees", {[REPORT_FROM] = true, [REPORT_TO] = true}, .whole_days = true,
     .columns = {{"day", TABLE_WRITER_TEXT}, {"matches", TABLE_WRITER_COUNT}, {"fees", TABLE_WRITER_MONEY},
                 {"adjusted", TABLE_WRITER_MONEY}, {"revenue", TABLE_WRITER_MONEY}}},
    {"solvency", {[REPORT_AS_OF] = true},
     .columns = {{"item", TABLE_WRITER_TEXT}, {"amount", TABLE_WRITER_MONEY}}},
    {"aged",
     .columns = {{"account", TABLE_WRITER_TEXT}, {"item", TABLE_WRITER_TEXT}, {"player", TABLE_WRITER_TEXT},
                 {"status", TABLE_WRITER_TEXT}, {"since", TABLE_WRITER_TEXT}, {"hours", TABLE_WRITER_COUNT},
                 {"age", TABLE_WRITER_TEXT}, {"amount", TABLE_WRITER_MONEY}}},
    {"player-days", {[REPORT_FROM] = true, [REPORT_TO] = true, [REPORT_PLAYER] = true},
     .whole_days = true,
     .columns = {{"day", TABLE_WRITER_TEXT}, {"player", TABLE_WRITER_TEXT}, {"opening", TABLE_WRITER_MONEY},
                 {"money_in", TABLE_WRITER_MONEY}, {"money_out", TABLE_WRITER_MONEY}, {"staked", TABLE_WRITER_MONEY},
                 {"won", TABLE_WRITER_MONEY}, {"refunded", TABLE_WRITER_MONEY}, {"adjusted", TABLE_WRITER_MONEY},
                 {"closing", TABLE_WRITER_MONEY}, {"in_play", TABLE_WRITER_MONEY}}},
    {"periods",
     .columns = {{"from", TABLE_WRITER_TEXT}, {"through", TABLE_WRITER_TEXT}, {"account", TABLE_WRITER_TEXT},
                 {"debits", TABLE_WRITER_MONEY}, {"credits", TABLE_WRITER_MONEY}, {"balance", TABLE_WRITER_MONEY},
                 {"debits_now", TABLE_WRITER_MONEY}, {"credits_now", TABLE_WRITER_MONEY},
                 {"balance_now", TABLE_WRITER_MONEY}, {"status", TABLE_WRITER_TEXT}, {"closed_at", TABLE_WRITER_TEXT},
                 {"closed_by", TABLE_WRITER_TEXT}}},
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

    struct table_writer sheet = {out, request->format, report->name, .columns = report->columns};
    while (report->columns[sheet.column_count].name != NULL) {
        sheet.column_count++;
    }
    struct snapshot snapshot;
    return snapshot_take(&snapshot, connection, error) && snapshot_fill(&snapshot, query, sheet);
}
