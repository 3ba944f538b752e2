#include "ledger/books/snapshot.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "ledger/pg/failure.h"
#include "ledger/pg/schema.h"

/* Written by barricade_embed. */
extern const char *const report_queries_names[];
extern const char *const report_queries_texts[];

/* Every cursor is read to its end. The last setting ends a query whose reader has gone. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off;"
                            "set local client_connection_check_interval = '1s'";

bool snapshot_take(struct snapshot *snapshot, PGconn *connection, struct pg_error *error)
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

static bool hand_over(struct snapshot *snapshot, const PGresult *rows, snapshot_row_fn on_row,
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

bool snapshot_read(struct snapshot *snapshot, struct snapshot_query query, snapshot_row_fn on_row,
                   void *context)
{
    char fetch[sizeof "fetch  from reading" + PG_INT_SIZE];
    (void)snprintf(fetch, sizeof fetch, "fetch %d from reading", SNAPSHOT_PAGE_ROWS);

    bool ok = open_cursor(snapshot, query);
    for (bool more = ok; more;) {
        PGresult *rows = pg_session_query(snapshot->connection, fetch, NULL, 0, snapshot->error);
        ok = rows != NULL && hand_over(snapshot, rows, on_row, context);
        more = ok && PQntuples(rows) == SNAPSHOT_PAGE_ROWS;
        PQclear(rows);
    }
    return ok && pg_session_run(snapshot->connection, "close reading", snapshot->error);
}

static bool add_to_sheet(void *context, const char *const cells[])
{
    return table_writer_row(context, cells);
}

bool snapshot_fill(struct snapshot *snapshot, struct snapshot_query query,
                   struct table_writer sheet)
{
    sheet.currency = snapshot->currency;
    table_writer_begin(&sheet);
    if (!snapshot_read(snapshot, query, add_to_sheet, &sheet)) {
        table_writer_abandon(&sheet);
        return false;
    }
    return table_writer_end(&sheet) || fail_to_write(snapshot);
}

bool snapshot_flush(struct snapshot *snapshot, FILE *out)
{
    return (fflush(out) == 0 && ferror(out) == 0) || fail_to_write(snapshot);
}
