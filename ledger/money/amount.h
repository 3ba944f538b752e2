/* Money: whole minor units in an int64_t, never negative, with checked arithmetic. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* 2^53 - 1: the largest integer that every JSON reader holds exactly. */
#define AMOUNT_MAX INT64_C(9007199254740991)

enum {
    BPS_WHOLE = 10000
};

bool amount_valid(int64_t amount);

/* These return false, and leave `*out` alone, if an operand or the result is not a valid amount. */
bool amount_add(int64_t a, int64_t b, int64_t *out);
bool amount_multiply(int64_t a, int64_t times, int64_t *out);

/* Accepts decimal digits and nothing else. */
bool amount_parse(const char *text, int64_t *out);

/* floor(amount * bps / 10000) */
int64_t amount_fraction(int64_t amount, int bps);

/* Share `index` of `amount` split `ways` ways. Units left over go one each to the first shares. */
int64_t amount_share(int64_t amount, int ways, int index);

/* Minor units as people read them. The digits are moved, never computed with, so that a total of
 * any size comes out exactly. */

enum {
    CURRENCY_DECIMAL_SIZE = 48
};

/* How many digits follow the point in ISO 4217: 0 for JPY, 3 for KWD, and 2 for most. */
int currency_decimals(const char *code);

/* Formats `minor_units`, at most 40 digits after an optional minus, without a thousands separator:
 * "-5" with 2 decimals is "-0.05". Returns `decimal`. */
const char *currency_format(char decimal[CURRENCY_DECIMAL_SIZE], const char *minor_units,
                            int decimals);
