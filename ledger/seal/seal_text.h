/* Reads the small files that people save and pass on: keys, heads and receipts. */
#pragma once

#include "ledger/pg/session.h"

enum {
    TEXT_FILE_MAX_BYTES = 4 * 1024 * 1024
};

/* The text of a UTF-8 file without its byte order mark, for free(), or NULL. */
char *text_load(const char *path, struct pg_error *error);
