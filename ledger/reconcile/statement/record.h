/* One record of delimited text: RFC 4180, and the liberties that spreadsheets take with it. */
#pragma once

#include "ledger/reconcile/statement/source.h"

enum {
    RECORD_BYTES = 65536,
    RECORD_CELLS_MAX = 1024,
};

struct record {
    uint32_t line; /* on which it starts */
    int count;
    int filled; /* cells that are not empty */
    int width;  /* up to the last of them */
    const char *cells[RECORD_CELLS_MAX];
    size_t used_bytes;
    char text[RECORD_BYTES];
};

enum record_result {
    RECORD_READ,
    RECORD_END,
    RECORD_FAULT,
};

/* Cells are trimmed UTF-8, and last until the next read. */
enum record_result record_read(struct record *record, struct source *source, char separator,
                               struct fault *fault);

/* "" for a column that the record lacks, and for a negative one. */
const char *record_cell(const struct record *record, int column);
