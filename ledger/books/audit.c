#include "ledger/books/audit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/call.h"
#include "ledger/pg/failure.h"
#include "ledger/pg/schema.h"

/* Written by barricade_embed. */
extern const char *const book_checks_names[];
extern const char *const book_checks_texts[];

/* Every check reads whole tables. Without nested loops it stays linear even on stale statistics,
 * and compiling it would take longer than running it on all but the largest books. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local enable_nestloop = off;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off;"
                            "select 'the first query takes the snapshot'";

static const char TOTALS[] =
    "select coalesce((select currency from installation), ''), (select sandbox from installation),"
    "       w.count, p.count, p.open, (select count(*) from transactions),"
    "       (select count(*) from transfers), coalesce(e.issued, 0), coalesce(w.sum, 0),"
    "       coalesce(p.sum, 0), coalesce(e.fees, 0) "
    "from (select count(*), sum(available) from wallets) w,"
    "     (select count(*), count(*) filter (where not closed) as open, sum(held) from pots) p,"
    "     (select -sum(change) filter (where kind = 'play_money') as issued,"
    "             sum(change) filter (where kind = 'fees') as fees from entries) e";

struct audit_checks audit_book_checks(void)
{
    return (struct audit_checks){book_checks_names, book_checks_texts};
}

bool audit_begin(struct audit *audit, struct pg_error *error)
{
    return schema_check(audit->connection, error) &&
           pg_session_run(audit->connection, BEGIN, error);
}

static bool open_cursor(PGconn *connection, const char *query, struct pg_error *error)
{
    char *sql = NULL;
    if (asprintf(&sql, "declare findings no scroll cursor for\n%s", query) < 0) {
        abort();
    }
    bool ok = pg_session_run(connection, sql, error);
    free(sql);
    return ok;
}

static bool report_findings(struct audit *audit, const char *check, struct pg_error *error)
{
    char fetch[sizeof "fetch  from findings" + PG_INT_SIZE];
    (void)snprintf(fetch, sizeof fetch, "fetch %d from findings", AUDIT_PAGE_ROWS);

    for (int count = AUDIT_PAGE_ROWS; count == AUDIT_PAGE_ROWS;) {
        PGresult *rows = pg_session_query(audit->connection, fetch, NULL, 0, error);
        if (rows == NULL) {
            return false;
        }
        count = PQntuples(rows);
        for (int row = 0; row < count; row++) {
            struct audit_finding finding = {check, PQgetvalue(rows, row, 0),
                                            PQgetvalue(rows, row, 1)};
            audit->findings++;
            audit->report(audit->context, &finding);
        }
        PQclear(rows);
    }
    return true;
}

bool audit_check(struct audit *audit, struct audit_checks checks, struct pg_error *error)
{
    for (size_t i = 0; checks.names[i] != NULL; i++) {
        char name[AUDIT_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(checks.names[i], "."),
                       checks.names[i]);
        struct pg_error cause;
        if (!open_cursor(audit->connection, checks.texts[i], &cause) ||
            !report_findings(audit, name, &cause) ||
            !pg_session_run(audit->connection, "close findings", &cause)) {
            pg_error_set(error, "the check %s could not run: %s", name, cause.text);
            return false;
        }
        audit->checks++;
    }
    return true;
}

static void copy_total(char total[AUDIT_TOTAL_SIZE], const PGresult *rows, int column)
{
    (void)snprintf(total, AUDIT_TOTAL_SIZE, "%s", pg_text(rows, 0, column));
}

bool audit_total(const struct audit *audit, struct audit_totals *totals, struct pg_error *error)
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
    copy_total(totals->issued, rows, 7);
    copy_total(totals->in_wallets, rows, 8);
    copy_total(totals->in_escrow, rows, 9);
    copy_total(totals->fees, rows, 10);
    PQclear(rows);
    return true;
}
