/* Reads the books as they stood at one moment, a page of rows at a time. Blocking. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "ledger/pg/session.h"
#include "ledger/reports/table_writer.h"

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

/* Checks the schema and takes the snapshot, which lasts until the connection is closed. */
bool snapshot_take(struct snapshot *snapshot, PGconn *connection, struct pg_error *error);

bool snapshot_read(struct snapshot *snapshot, struct snapshot_query query, snapshot_row_fn on_row,
                   void *context);

/* Writes the whole of `sheet`, in the books' currency. */
bool snapshot_fill(struct snapshot *snapshot, struct snapshot_query query,
                   struct table_writer sheet);

/* Whether everything that was written to `out` has gone out. */
bool snapshot_flush(struct snapshot *snapshot, FILE *out);
