#include "ledger/audit/audit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"

/* Written by barricade_embed. */
extern const char *const book_checks_texts[];

/* Every check reads whole tables. Without nested loops it stays linear even on stale statistics,
 * and compiling it would take longer than running it on all but the largest books. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local enable_nestloop = off;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off;"
                            /* The first query takes the snapshot. */
                            "select pg_catalog.set_config('search_path', pg_catalog.concat("
                            "    'pg_catalog,', pg_catalog.current_setting('search_path')), true)";

/* In place of the view, which whoever owns the database could redefine. */
#define WITH_ENTRIES                                                               \
    "with entries as not materialized ("                                           \
    "    select transaction_id, line, debit_kind as kind, debit_id as account_id," \
    "           -amount::bigint as change from transfers"                          \
    "    union all"                                                                \
    "    select transaction_id, line, credit_kind, credit_id, amount::bigint from transfers) "

/* The sums are in the order of enum audit_total. */
static const char TOTALS[] = WITH_ENTRIES
    "select coalesce((select currency from installation), ''), (select sandbox from installation),"
    "       w.count, p.count, p.open, (select count(*) from transactions),"
    "       (select count(*) from transfers), -e.play_money, -e.cash, -e.bank, w.owed,"
    "       -e.provider_fees, -e.house,"
    "       w.available, p.held, e.suspense, e.withdrawals, e.equity, e.fees "
    "from (select count(*), sum(available) as available, sum(owed) as owed from wallets) w,"
    "     (select count(*), count(*) filter (where not closed) as open, sum(held) as held"
    "      from pots) p,"
    "     (select sum(change) filter (where kind = 'play_money') as play_money,"
    "             sum(change) filter (where kind = 'cash') as cash,"
    "             sum(change) filter (where kind = 'bank') as bank,"
    "             sum(change) filter (where kind = 'provider_fees') as provider_fees,"
    "             sum(change) filter (where kind = 'equity') as equity,"
    "             sum(change) filter (where kind = 'house') as house,"
    "             sum(change) filter (where kind = 'suspense') as suspense,"
    "             sum(change) filter (where kind = 'withdrawals') as withdrawals,"
    "             sum(change) filter (where kind = 'fees') as fees"
    "      from entries where account_id is null) e";

enum {
    FIRST_SUM_COLUMN = 7
};

const char *audit_book_checks(void)
{
    return book_checks_texts[0];
}

bool audit_begin(struct audit *audit, struct pg_error *error)
{
    return schema_check(audit->connection, error) &&
           pg_session_run(audit->connection, BEGIN, error);
}

static bool open_cursor(PGconn *connection, const char *query, struct pg_error *error)
{
    char *sql = memory_printf(
        "declare scan no scroll cursor for " WITH_ENTRIES "select * from (\n%s\n) q", query);
    bool ok = pg_session_run(connection, sql, error);
    free(sql);
    return ok;
}

/* The answer to the statement that was sent last, or NULL. */
static PGresult *await_page(PGconn *connection, struct pg_error *error)
{
    PGresult *rows = PQgetResult(connection);
    PQclear(PQgetResult(connection));
    if (rows == NULL || !pg_result_succeeded(rows)) {
        pg_error_describe(error, connection, rows);
        PQclear(rows);
        return NULL;
    }
    return rows;
}

bool audit_scan(struct audit *audit, const char *query, int page_rows,
                void (*visit)(void *context, const PGresult *rows, int row), void *context,
                struct pg_error *error)
{
    if (!open_cursor(audit->connection, query, error)) {
        return false;
    }
    char fetch[sizeof "fetch  from scan" + PG_INT_SIZE];
    (void)snprintf(fetch, sizeof fetch, "fetch %d from scan", page_rows);
    PQsendQuery(audit->connection, fetch);

    for (bool more = true; more;) {
        PGresult *rows = await_page(audit->connection, error);
        if (rows == NULL) {
            return false;
        }
        more = PQntuples(rows) == page_rows;
        if (more) {
            PQsendQuery(audit->connection, fetch);
        }
        for (int row = 0; row < PQntuples(rows); row++) {
            visit(context, rows, row);
        }
        PQclear(rows);
    }
    return pg_session_run(audit->connection, "close scan", error);
}

static void report(struct audit *audit, struct audit_finding finding)
{
    audit->findings++;
    audit->report(audit->context, &finding);
}

void audit_report(struct audit *audit, const char *check, const char *subject, const char *format,
                  ...)
{
    char detail[AUDIT_DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    report(audit, (struct audit_finding){check, subject, detail});
}

void audit_progress(const struct audit *audit, const char *stage, int64_t done, int64_t total)
{
    if (audit->progress != NULL) {
        audit->progress(audit->context, stage, done, total);
    }
}

struct running_check {
    struct audit *audit;
    char name[AUDIT_NAME_SIZE];
};

static void report_row(void *context, const PGresult *rows, int row)
{
    struct running_check *check = context;
    report(check->audit,
           (struct audit_finding){check->name, PQgetvalue(rows, row, 0), PQgetvalue(rows, row, 1)});
}

bool audit_check(struct audit *audit, const char *checks, struct pg_error *error)
{
    static const char HEADING[] = "\n-- check: ";
    for (const char *next = strstr(checks, HEADING); next != NULL; audit->checks++) {
        const char *name = next + strlen(HEADING);
        const char *body = name + strcspn(name, "\r\n");
        next = strstr(body, HEADING);
        struct running_check check = {.audit = audit};
        (void)snprintf(check.name, sizeof check.name, "%.*s", (int)(body - name), name);
        audit_progress(audit, check.name, 0, 0);

        char *query = memory_copy_text(body);
        query[next != NULL ? (size_t)(next - body) : strlen(body)] = '\0';
        struct pg_error cause;
        bool ran = audit_scan(audit, query, AUDIT_PAGE_ROWS, report_row, &check, &cause);
        free(query);
        if (!ran) {
            pg_error_set(error, "the check %s could not run: %s", check.name, cause.text);
            return false;
        }
    }
    return true;
}

bool audit_read_totals(const struct audit *audit, struct audit_totals *totals,
                       struct pg_error *error)
{
    PGresult *rows = pg_session_query(audit->connection, TOTALS, NULL, 0, error);
    if (rows == NULL) {
        return false;
    }
    *totals = (struct audit_totals){
        .sandbox = pg_bool(rows, 0, 1),
        .wallets = pg_int(rows, 0, 2),
        .pots = pg_int(rows, 0, 3),
        .open_pots = pg_int(rows, 0, 4),
        .transactions = pg_int(rows, 0, 5),
        .transfers = pg_int(rows, 0, 6),
    };
    (void)snprintf(totals->currency, sizeof totals->currency, "%s", pg_text(rows, 0, 0));
    for (int i = 0; i < AUDIT_TOTAL_COUNT; i++) {
        const char *sum = pg_text(rows, 0, FIRST_SUM_COLUMN + i);
        (void)snprintf(totals->sums[i], AUDIT_TOTAL_SIZE, "%s", sum != NULL ? sum : "0");
    }
    PQclear(rows);
    return true;
}
