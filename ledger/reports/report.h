/* The one table of reports. Each is a file in ledger/reports/queries, and its columns. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "ledger/books/lookup.h"
#include "ledger/pg/session.h"
#include "ledger/reports/table_writer.h"

/* What a report can be narrowed by. Its query gets those that it takes, in this order. */
enum report_option {
    REPORT_ACCOUNT, /* as two parameters; the only one that is required */
    REPORT_FROM,
    REPORT_TO,
    REPORT_AS_OF,
    REPORT_PLAYER,
    REPORT_OPTION_COUNT,
};

struct book_report {
    const char *name;
    bool takes[REPORT_OPTION_COUNT];
    bool whole_days;
    struct table_column columns[TABLE_WRITER_MAX_COLUMNS];
};

struct report_request {
    const struct book_report *report;
    enum table_writer_format format;
    struct chart_selection account;
    int64_t since_ms;  /* the first instant in it, or INT64_MIN */
    int64_t before_ms; /* the first instant after it, or INT64_MAX */
    int64_t player_id; /* or 0 for all */
};

/* Ends with one that has no name. */
const struct book_report *report_list(void);

/* NULL if there is none. */
const struct book_report *report_named(const char *name);

/* Blocking, and in constant memory. The connection is good for nothing else afterwards. */
bool report_write(PGconn *connection, const struct report_request *request, FILE *out,
                  struct pg_error *error);

/* The books, or some days of them with opening balances, in decimal units, for other programs to
 * check. */

enum export_format {
    EXPORT_HLEDGER,
    EXPORT_CSV
};

struct export_request {
    enum export_format format;
    int64_t since_ms; /* these two as for a report, at the start of a day */
    int64_t before_ms;
};

/* Blocking, and in constant memory. The connection is good for nothing else afterwards. */
bool export_write(PGconn *connection, const struct export_request *request, FILE *out,
                  struct pg_error *error);
