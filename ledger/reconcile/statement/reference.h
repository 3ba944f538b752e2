/* What becomes of a reference on its way through a spreadsheet. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    /* The significant digits that a spreadsheet keeps of a number. */
    REFERENCE_DIGITS_KEPT = 15,
    REFERENCE_NUMBER_SIZE = 64,
};

/* Orders references as strcmp does, except that it overlooks ASCII letter case, a leading
 * apostrophe, a number's leading zeros and trailing ".0", and the decimal mark in "1,2E+11". */
int reference_compare(const char *a, const char *b);

/* How many digits a reference such as "1.23E+11" has kept, or 0 if it is not of that form. */
int reference_precision(const char *reference);

/* `reference` in that form with `precision` digits. False if it is not a number. */
bool reference_round(char rounded[REFERENCE_NUMBER_SIZE], const char *reference, int precision);

/* `reference` with zeros after its 15th digit. False if that changes nothing. */
bool reference_truncate(char truncated[REFERENCE_NUMBER_SIZE], const char *reference);
