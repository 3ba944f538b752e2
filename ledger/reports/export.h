/* The whole of the books, in decimal units, for other programs to check. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "ledger/pg/session.h"

enum export_format {
    EXPORT_HLEDGER,
    EXPORT_CSV
};

/* "hledger" or "csv". */
bool export_format_parse(const char *text, enum export_format *format);

/* Blocking, and in constant memory. The connection is good for nothing else afterwards. */
bool export_write(PGconn *connection, enum export_format format, FILE *out, struct pg_error *error);
