/* A statement as one line of text, for tests to compare. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/statement/statement.h"

/* Each row is "reference amount[/fee] currency[ time][ fee|transfer][ (status)];", and the balances
 * follow as "opening..closing". An error is "! " and its text. `given` has options' names and
 * values in turn, with "currency" for the books'. The text lasts until the next call. */
const char *trace(const char *bytes, size_t size, const char *const *given);

/* `expected` is the whole trace, or "! " and a part of the error. */
void expect_trace(const char *actual, const char *expected);
void expect_file(const char *path, const char *const *options, const char *expected);

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT(text, expected, ...) \
    expect_trace(trace(text, sizeof(text) - 1, OPTIONS(__VA_ARGS__)), expected)
