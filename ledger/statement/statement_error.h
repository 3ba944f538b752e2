/* Why a statement cannot be read, in one line for the person who has the file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    STATEMENT_ERROR_SIZE = 512,
    STATEMENT_QUOTE_SIZE = 72,
};

struct statement_error {
    char text[STATEMENT_ERROR_SIZE];
};

/* Names `line` unless it is 0. Returns false, for the caller to return. */
__attribute__((format(printf, 3, 4))) bool statement_fail(struct statement_error *error,
                                                          uint32_t line, const char *format, ...);

/* `value` in quotes, cut short if it is long, and without control characters. */
const char *statement_quote(char quoted[STATEMENT_QUOTE_SIZE], const char *value);

/* The text lasts to the end of the enclosing block. */
#define STATEMENT_QUOTE(value) statement_quote((char[STATEMENT_QUOTE_SIZE]){0}, (value))
