/* Why a statement cannot be read, in one line for the person who has the file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FAULT_SIZE = 512,
    FAULT_QUOTE_SIZE = 72,
};

struct fault {
    char text[FAULT_SIZE];
};

/* Names `line` unless it is 0. Returns false, for the caller to return. */
__attribute__((format(printf, 3, 4))) bool fault_set(struct fault *fault, uint32_t line,
                                                     const char *format, ...);

/* `value` in quotes, cut short if it is long, and without control characters. */
const char *fault_quote(char quoted[FAULT_QUOTE_SIZE], const char *value);

/* The text lasts to the end of the enclosing block. */
#define FAULT_QUOTE(value) fault_quote((char[FAULT_QUOTE_SIZE]){0}, (value))
