/* A file as code points, whatever its encoding, with every kind of line end as one '\n'. */
#pragma once

#include <stdio.h>

#include "ledger/reconcile/statement/fault.h"

enum {
    SOURCE_END = -1
};

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LE,
    ENCODING_UTF16_BE,
    ENCODING_WINDOWS_1252,
};

struct source {
    FILE *file; /* borrowed */
    enum encoding encoding;
    long start; /* past the byte order mark */
    uint32_t line;
    bool after_cr;
};

/* `file` must be able to seek. Fails on one that is empty or is not text. */
bool source_open(struct source *source, FILE *file, struct fault *fault);

void source_rewind(struct source *source);

/* SOURCE_END at the end, and after an error, which ferror then tells. A NUL reads as a space. */
int32_t source_next(struct source *source);

const char *encoding_name(enum encoding encoding);
