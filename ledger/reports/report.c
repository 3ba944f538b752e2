#include "ledger/reports/report.h"

#include <assert.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "engine/base/memory.h"
#include "engine/base/public_id.h"
#include "ledger/money/amount.h"
#include "ledger/pg/call.h"
#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"
#include "ledger/pg/session.h"
#include "ledger/reports/table_writer.h"

/* Reads the books as they stood at one moment, a page of rows at a time. Blocking. */

enum {
    SNAPSHOT_PAGE_ROWS = 1000,
    SNAPSHOT_CURRENCY_SIZE = 4,
};

struct snapshot {
    PGconn *connection;
    struct pg_error *error; /* set whenever a call here gives false */
    char currency[SNAPSHOT_CURRENCY_SIZE];
};

struct snapshot_query {
    const char *name; /* of its file in ledger/reports/queries, without .sql */
    const char *const *params;
    int param_count;
};

/* The cells last for the call; NULL is an empty one. Returns false if the output has failed. */
typedef bool (*snapshot_row_fn)(void *context, const char *const cells[]);

/* Written by barricade_embed. */
extern const char *const report_queries_names[];
extern const char *const report_queries_texts[];

/* Every cursor is read to its end. The last setting ends a query whose reader has gone. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off;"
                            "set local client_connection_check_interval = '1s'";

/* Checks the schema and takes the snapshot, which lasts until the connection is closed. */
static bool snapshot_take(struct snapshot *snapshot, PGconn *connection, struct pg_error *error)
{
    *snapshot = (struct snapshot){.connection = connection, .error = error};
    if (!schema_check(connection, error) || !pg_session_run(connection, BEGIN, error)) {
        return false;
    }
    PGresult *rows =
        pg_session_query(connection, "select currency from installation", NULL, 0, error);
    bool found = rows != NULL && PQntuples(rows) == 1;
    if (found) {
        (void)snprintf(snapshot->currency, sizeof snapshot->currency, "%s", pg_text(rows, 0, 0));
    } else if (rows != NULL) {
        pg_error_set(error, "this database has no books yet; `barricade serve` opens them");
    }
    PQclear(rows);
    return found;
}

static const char *text_of(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0;; i++) {
        const char *file = report_queries_names[i];
        assert(file != NULL);
        if (strncmp(file, name, length) == 0 && file[length] == '.') {
            return report_queries_texts[i];
        }
    }
}

static bool open_cursor(struct snapshot *snapshot, struct snapshot_query query)
{
    char *sql = memory_printf("declare reading no scroll cursor for\n%s", text_of(query.name));
    PGresult *result = pg_session_query(snapshot->connection, sql, query.params, query.param_count,
                                        snapshot->error);
    bool opened = result != NULL;
    PQclear(result);
    free(sql);
    return opened;
}

static bool fail_to_write(struct snapshot *snapshot)
{
    pg_error_set(snapshot->error, "the output could not be written: %s", strerror(errno));
    return false;
}

static bool visit_rows(struct snapshot *snapshot, const PGresult *rows, snapshot_row_fn on_row,
                       void *context)
{
    assert(PQnfields(rows) <= TABLE_WRITER_MAX_COLUMNS);
    for (int row = 0; row < PQntuples(rows); row++) {
        const char *cells[TABLE_WRITER_MAX_COLUMNS] = {0};
        for (int column = 0; column < PQnfields(rows); column++) {
            cells[column] = pg_text(rows, row, column);
        }
        if (!on_row(context, cells)) {
            return fail_to_write(snapshot);
        }
    }
    return true;
}

static bool snapshot_read(struct snapshot *snapshot, struct snapshot_query query,
                          snapshot_row_fn on_row, void *context)
{
    char fetch[sizeof "fetch  from reading" + PG_INT_SIZE];
    (void)snprintf(fetch, sizeof fetch, "fetch %d from reading", SNAPSHOT_PAGE_ROWS);

    bool ok = open_cursor(snapshot, query);
    for (bool more = ok; more;) {
        PGresult *rows = pg_session_query(snapshot->connection, fetch, NULL, 0, snapshot->error);
        ok = rows != NULL && visit_rows(snapshot, rows, on_row, context);
        more = ok && PQntuples(rows) == SNAPSHOT_PAGE_ROWS;
        PQclear(rows);
    }
    return ok && pg_session_run(snapshot->connection, "close reading", snapshot->error);
}

static bool add_to_table(void *context, const char *const cells[])
{
    return table_writer_row(context, cells);
}

/* Leaves a table unfinished unless all of its rows were `read`. */
static bool snapshot_end_table(struct snapshot *snapshot, struct table_writer *table, bool read)
{
    if (!read) {
        table_writer_abandon(table);
        return false;
    }
    return table_writer_end(table) || fail_to_write(snapshot);
}

/* Whether everything that was written to `out` has gone out. */
static bool snapshot_flush(struct snapshot *snapshot, FILE *out)
{
    return (fflush(out) == 0 && ferror(out) == 0) || fail_to_write(snapshot);
}

enum {
    SECOND_MS = 1000,
    TIMESTAMP_TEXT_SIZE = 48
};

/* clang-format off */
static const struct book_report REPORTS[] = {
    {"trial-balance", {[REPORT_AS_OF] = true},
     .columns = {{"account", CELL_TEXT}, {"debit", CELL_MONEY}, {"credit", CELL_MONEY}}},
    {"statement", {[REPORT_ACCOUNT] = true, [REPORT_FROM] = true, [REPORT_TO] = true},
     .columns = {{"posted_at", CELL_TEXT}, {"transaction", CELL_TEXT}, {"kind", CELL_TEXT},
                 {"account", CELL_TEXT}, {"debit", CELL_MONEY}, {"credit", CELL_MONEY},
                 {"balance", CELL_MONEY}, {"match", CELL_TEXT}, {"reference", CELL_TEXT},
                 {"memo", CELL_TEXT}, {"date", CELL_TEXT}}},
    {"fees", {[REPORT_FROM] = true, [REPORT_TO] = true}, .whole_days = true,
     .columns = {{"day", CELL_TEXT}, {"matches", CELL_COUNT}, {"fees", CELL_MONEY},
                 {"adjusted", CELL_MONEY}, {"revenue", CELL_MONEY}}},
    {"solvency", {[REPORT_AS_OF] = true},
     .columns = {{"item", CELL_TEXT}, {"amount", CELL_MONEY}}},
    {"summary-journal", {[REPORT_FROM] = true, [REPORT_TO] = true}, .whole_days = true,
     .columns = {{"date", CELL_TEXT}, {"entry", CELL_COUNT}, {"description", CELL_TEXT},
                 {"account", CELL_TEXT}, {"debit", CELL_MONEY}, {"credit", CELL_MONEY}}},
    {"aged",
     .columns = {{"account", CELL_TEXT}, {"item", CELL_TEXT}, {"player", CELL_TEXT},
                 {"status", CELL_TEXT}, {"since", CELL_TEXT}, {"hours", CELL_COUNT},
                 {"age", CELL_TEXT}, {"amount", CELL_MONEY}}},
    {"player-days", {[REPORT_FROM] = true, [REPORT_TO] = true, [REPORT_PLAYER] = true},
     .whole_days = true,
     .columns = {{"day", CELL_TEXT}, {"player", CELL_TEXT}, {"opening", CELL_MONEY},
                 {"money_in", CELL_MONEY}, {"money_out", CELL_MONEY}, {"staked", CELL_MONEY},
                 {"won", CELL_MONEY}, {"refunded", CELL_MONEY}, {"adjusted", CELL_MONEY},
                 {"closing", CELL_MONEY}, {"in_play", CELL_MONEY}}},
    {"periods",
     .columns = {{"from", CELL_TEXT}, {"through", CELL_TEXT}, {"account", CELL_TEXT},
                 {"debits", CELL_MONEY}, {"credits", CELL_MONEY}, {"balance", CELL_MONEY},
                 {"debits_now", CELL_MONEY}, {"credits_now", CELL_MONEY},
                 {"balance_now", CELL_MONEY}, {"status", CELL_TEXT}, {"closed_at", CELL_TEXT},
                 {"closed_by", CELL_TEXT}, {"override", CELL_TEXT}}},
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

static const char *timestamp_text(char text[TIMESTAMP_TEXT_SIZE], int64_t unix_ms)
{
    if (unix_ms == INT64_MIN || unix_ms == INT64_MAX) {
        return unix_ms < 0 ? "-infinity" : "infinity";
    }
    int ms = (int)((unix_ms % SECOND_MS + SECOND_MS) % SECOND_MS);
    time_t seconds = (unix_ms - ms) / SECOND_MS;
    struct tm parts;
    size_t length =
        strftime(text, TIMESTAMP_TEXT_SIZE, "%Y-%m-%d %H:%M:%S", gmtime_r(&seconds, &parts));
    (void)snprintf(text + length, TIMESTAMP_TEXT_SIZE - length, ".%03dZ", ms);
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
        [REPORT_FROM] = timestamp_text((char[TIMESTAMP_TEXT_SIZE]){0}, request->since_ms),
        [REPORT_TO] = timestamp_text((char[TIMESTAMP_TEXT_SIZE]){0}, request->before_ms),
        [REPORT_AS_OF] = timestamp_text((char[TIMESTAMP_TEXT_SIZE]){0}, request->before_ms),
        [REPORT_PLAYER] = id_text((char[PG_INT_SIZE]){0}, request->player_id),
    };
    const char *params[1 + REPORT_OPTION_COUNT] = {request->account.kinds};
    struct snapshot_query query = {report->name, params, report->takes[REPORT_ACCOUNT] ? 1 : 0};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        if (report->takes[option]) {
            params[query.param_count++] = values[option];
        }
    }

    struct table_writer table = {out, request->format, report->name, .columns = report->columns};
    while (report->columns[table.column_count].name != NULL) {
        table.column_count++;
    }
    struct snapshot snapshot;
    if (!snapshot_take(&snapshot, connection, error)) {
        return false;
    }
    table.currency = snapshot.currency;
    table_writer_begin(&table);
    return snapshot_end_table(&snapshot, &table,
                              snapshot_read(&snapshot, query, add_to_table, &table));
}

enum {
    ACCOUNT_WIDTH = 32,
    AMOUNT_WIDTH = 12,
    ASSERTIONS_PER_ENTRY = 100
};

/* The columns of transfers.sql and of balances.sql. */
enum {
    TRANSACTION,
    LINE,
    POSTED_AT,
    KIND,
    DEBIT,
    CREDIT,
    AMOUNT,
    CURRENCY,
    MATCH,
    CORRECTS,
    REFERENCE,
    MEMO,
    DATE,
    TRANSFER_COLUMN_COUNT,
};
enum {
    ACCOUNT,
    OPENING,
    OPENING_DAY,
    CLOSING,
    LAST_DAY
};

static const struct table_column COLUMNS[TRANSFER_COLUMN_COUNT] = {
    [TRANSACTION] = {"transaction", CELL_TEXT},
    [LINE] = {"line", CELL_COUNT},
    [POSTED_AT] = {"posted_at", CELL_TEXT},
    [KIND] = {"kind", CELL_TEXT},
    [DEBIT] = {"debit", CELL_TEXT},
    [CREDIT] = {"credit", CELL_TEXT},
    [AMOUNT] = {"amount", CELL_MONEY},
    [CURRENCY] = {"currency", CELL_TEXT},
    [MATCH] = {"match", CELL_TEXT},
    [CORRECTS] = {"corrects", CELL_TEXT},
    [REFERENCE] = {"reference", CELL_TEXT},
    [MEMO] = {"memo", CELL_TEXT},
    [DATE] = {"date", CELL_TEXT},
};

struct export_queries {
    struct snapshot_query transfers;
    struct snapshot_query balances;
    bool has_opening;
};

struct journal {
    FILE *out;
    const char *currency;
    int decimals;
    char transaction[ID_TEXT_SIZE]; /* the one whose postings are being written */
    bool opened;
    size_t assertions;
};

/* The point is written even without decimals, or hledger would have to guess what one means. */
static void declare_commodity(const struct journal *journal)
{
    (void)fprintf(journal->out,
                  "; The books of Barricade. Days are UTC. A whole export ends with a line that "
                  "says so.\n\ncommodity 1000.%.*s %s\n\n",
                  journal->decimals, "0000", journal->currency);
}

static bool declare_account(void *context, const char *const cells[])
{
    const struct journal *journal = context;
    return fprintf(journal->out, "account %s\n", cells[ACCOUNT]) > 0;
}

/* Each balance is assigned and not added, so the entry comes to nothing where it follows the
 * export of the days before. */
static bool assign_opening(void *context, const char *const cells[])
{
    struct journal *journal = context;
    assert(cells[OPENING] != NULL);
    if (strcmp(cells[OPENING], "0") == 0) {
        return true;
    }
    if (!journal->opened) {
        journal->opened = true;
        (void)fprintf(journal->out, "\n%s opening balances\n    ; opening:\n", cells[OPENING_DAY]);
    }
    char balance[CURRENCY_DECIMAL_SIZE];
    (void)fprintf(journal->out, "    %-*s  = %s %s\n", ACCOUNT_WIDTH, cells[ACCOUNT],
                  currency_format(balance, cells[OPENING], journal->decimals), journal->currency);
    return ferror(journal->out) == 0;
}

/* Percent-encodes `special` and all but printable ASCII, which is all that hledger can read
 * outside a UTF-8 locale. */
static void write_encoded(FILE *out, const char *text, const char *special)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at < ' ' || *at > '~' || *at == '%' || strchr(special, *at) != NULL) {
            (void)fprintf(out, "%%%02X", *at);
        } else {
            (void)putc_unlocked(*at, out);
        }
    }
}

/* Nothing in the value may end the tag, begin another or read as a date. */
static void write_tag(FILE *out, const char *name, const char *value)
{
    if (value != NULL) {
        (void)fprintf(out, "    ; %s: ", name);
        write_encoded(out, value, " ,:;[]");
        (void)fputc('\n', out);
    }
}

static void write_heading(FILE *out, const char *const cells[])
{
    (void)fprintf(out, "\n%s (%s) %s", cells[DATE], cells[TRANSACTION], cells[KIND]);
    if (cells[MEMO] != NULL) {
        /* A semicolon would begin a comment, in which hledger looks for tags. */
        (void)fputs(" | ", out);
        write_encoded(out, cells[MEMO], ";");
    }
    (void)fputc('\n', out);
    if (strncmp(cells[POSTED_AT], cells[DATE], strlen(cells[DATE])) != 0) {
        (void)fprintf(out, "    ; posted: %s\n", cells[POSTED_AT]);
    }
    write_tag(out, "match", cells[MATCH]);
    write_tag(out, "corrects", cells[CORRECTS]);
    write_tag(out, "reference", cells[REFERENCE]);
}

static void write_posting(const struct journal *journal, const char *account, const char *amount)
{
    (void)fprintf(journal->out, "    %-*s  %*s %s\n", ACCOUNT_WIDTH, account, AMOUNT_WIDTH, amount,
                  journal->currency);
}

/* Both amounts are written: hledger would fill a blank one with whatever balances. */
static bool write_transfer(void *context, const char *const cells[])
{
    struct journal *journal = context;
    assert(cells[TRANSACTION] != NULL);
    if (strcmp(journal->transaction, cells[TRANSACTION]) != 0) {
        (void)snprintf(journal->transaction, sizeof journal->transaction, "%s", cells[TRANSACTION]);
        write_heading(journal->out, cells);
    }
    char negated[1 + CURRENCY_DECIMAL_SIZE] = "-";
    const char *amount = currency_format(negated + 1, cells[AMOUNT], journal->decimals);
    write_posting(journal, cells[DEBIT], amount);
    write_posting(journal, cells[CREDIT], negated);
    return ferror(journal->out) == 0;
}

static bool assert_balance(void *context, const char *const cells[])
{
    struct journal *journal = context;
    if (journal->assertions++ % ASSERTIONS_PER_ENTRY == 0) {
        (void)fprintf(journal->out, "\n%s balances\n", cells[LAST_DAY]);
    }
    char balance[CURRENCY_DECIMAL_SIZE];
    (void)fprintf(journal->out, "    %-*s  0 %s = %s %s\n", ACCOUNT_WIDTH, cells[ACCOUNT],
                  journal->currency, currency_format(balance, cells[CLOSING], journal->decimals),
                  journal->currency);
    return ferror(journal->out) == 0;
}

static bool write_journal(struct snapshot *snapshot, const struct export_queries *queries,
                          FILE *out)
{
    struct journal journal = {out, snapshot->currency,
                              .decimals = currency_decimals(snapshot->currency)};
    declare_commodity(&journal);
    if (!snapshot_read(snapshot, queries->balances, declare_account, &journal) ||
        (queries->has_opening &&
         !snapshot_read(snapshot, queries->balances, assign_opening, &journal)) ||
        !snapshot_read(snapshot, queries->transfers, write_transfer, &journal) ||
        !snapshot_read(snapshot, queries->balances, assert_balance, &journal)) {
        return false;
    }
    (void)fprintf(out, "\n; End of the export: %zu balances asserted.\n", journal.assertions);
    return snapshot_flush(snapshot, out);
}

/* A row with only the side that the balance is on. */
static bool add_opening_row(void *context, const char *const cells[])
{
    struct table_writer *table = context;
    assert(cells[OPENING] != NULL);
    bool is_credit = cells[OPENING][0] == '-';
    const char *row[TRANSFER_COLUMN_COUNT] = {
        [KIND] = "opening",
        [AMOUNT] = cells[OPENING] + is_credit,
        [CURRENCY] = table->currency,
        [DATE] = cells[OPENING_DAY],
    };
    row[is_credit ? CREDIT : DEBIT] = cells[ACCOUNT];
    return strcmp(cells[OPENING], "0") == 0 || table_writer_row(table, row);
}

static bool write_csv(struct snapshot *snapshot, const struct export_queries *queries, FILE *out)
{
    struct table_writer table = {out, TABLE_WRITER_CSV, .currency = snapshot->currency,
                                 .columns = COLUMNS, .column_count = TRANSFER_COLUMN_COUNT};
    table_writer_begin(&table);
    bool read = (!queries->has_opening ||
                 snapshot_read(snapshot, queries->balances, add_opening_row, &table)) &&
                snapshot_read(snapshot, queries->transfers, add_to_table, &table);
    return snapshot_end_table(snapshot, &table, read);
}

bool export_write(PGconn *connection, const struct export_request *request, FILE *out,
                  struct pg_error *error)
{
    const char *const range[] = {
        timestamp_text((char[TIMESTAMP_TEXT_SIZE]){0}, request->since_ms),
        timestamp_text((char[TIMESTAMP_TEXT_SIZE]){0}, request->before_ms),
    };
    const struct export_queries queries = {{"transfers", range, 2},
                                           {"balances", range, 2},
                                           .has_opening = request->since_ms != INT64_MIN};
    struct snapshot snapshot;
    return snapshot_take(&snapshot, connection, error) &&
           (request->format == EXPORT_HLEDGER ? write_journal : write_csv)(&snapshot, &queries,
                                                                           out);
}
