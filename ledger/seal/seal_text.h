/* Reads the small files that people save and pass on: keys, heads and receipts. */
#pragma once

#include "ledger/pg/session.h"

enum {
    TEXT_FILE_MAX_BYTES = 4 * 1024 * 1024
};

/* The file as UTF-8 without a byte order mark, for free(), or NULL. It may be in UTF-16, which is
 * what `>` writes in Windows PowerShell. */
char *text_load(const char *path, struct pg_error *error);
