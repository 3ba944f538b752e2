/* Minor units as people read them. The digits are moved, never computed with, so that a total of
 * any size comes out exactly. */
#pragma once

enum {
    CURRENCY_DECIMAL_SIZE = 48
};

/* How many digits follow the point in ISO 4217: 0 for JPY, 3 for KWD, and 2 for most. */
int currency_decimals(const char *code);

/* Spells `minor_units`, at most 40 digits after an optional minus, without a thousands separator:
 * "-5" with 2 decimals is "-0.05". Returns `decimal`. */
const char *currency_spell(char decimal[CURRENCY_DECIMAL_SIZE], const char *minor_units,
                           int decimals);
