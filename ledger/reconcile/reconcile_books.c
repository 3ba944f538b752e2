#include "ledger/reconcile/reconcile_books.h"

#include <stdlib.h>

#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"

/* Written by barricade_embed. */
extern const char *const reconcile_entries_texts[];

/* Without nested loops the query stays linear even on stale statistics. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local enable_nestloop = off;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off;"
                            "declare cash no scroll cursor for\n";

static const char FETCH[] = "fetch 5000 from cash";

bool reconcile_books_currency(PGconn *connection, char currency[CURRENCY_CODE_SIZE],
                              struct pg_error *error)
{
    if (!schema_check(connection, error)) {
        return false;
    }
    PGresult *rows =
        pg_session_query(connection, "select currency from installation", NULL, 0, error);
    bool found = rows != NULL && PQntuples(rows) == 1;
    if (found) {
        (void)snprintf(currency, CURRENCY_CODE_SIZE, "%s", pg_text(rows, 0, 0));
    } else if (rows != NULL) {
        pg_error_set(error, "this database has no books yet: no server has started on it");
    }
    PQclear(rows);
    return found;
}

static void add_row(struct reconciliation *reconciliation, const PGresult *rows, int row)
{
    struct book_entry entry = {
        .reference = pg_text(rows, row, 0),
        .amount = pg_int(rows, row, 2),
        .id = pg_int(rows, row, 3),
        .day = (int32_t)pg_int(rows, row, 4),
        .kind = (uint8_t)pg_int(rows, row, 5),
        .booked = pg_bool(rows, row, 6),
    };
    reconcile_add_entry(reconciliation, &entry, pg_text(rows, row, 1));
}

bool reconcile_books_load(PGconn *connection, struct reconciliation *reconciliation,
                          struct pg_error *error)
{
    char *sql = memory_printf("%s%s", BEGIN, reconcile_entries_texts[0]);
    bool ok = pg_session_run(connection, sql, error);
    free(sql);
    for (int count = 1; ok && count > 0;) {
        PGresult *rows = pg_session_query(connection, FETCH, NULL, 0, error);
        ok = rows != NULL;
        count = PQntuples(rows);
        for (int row = 0; row < count; row++) {
            add_row(reconciliation, rows, row);
        }
        PQclear(rows);
    }
    return ok && pg_session_run(connection, "commit", error);
}
