/* An amount as it is written for people, read exactly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    AMOUNT_UNIT_SIZE = 8,
    CURRENCY_CODE_SIZE = 4,
};

enum decimal_mark {
    MARK_POINT,
    MARK_COMMA,
    MARK_COUNT,
};

/* digits * 10^exponent, where `digits` has no trailing zero. */
struct amount_cell {
    int64_t digits;
    int exponent;
    char unit[AMOUNT_UNIT_SIZE]; /* the currency's sign or code beside it, or "" */
};

/* `folded` comes from text_fold. False unless all of it is a number with that decimal mark. */
bool amount_cell_parse(const char *folded, enum decimal_mark mark, struct amount_cell *parsed);

enum amount_fit {
    AMOUNT_FITS,
    AMOUNT_TOO_FINE,
    AMOUNT_TOO_LARGE,
};

enum amount_fit amount_cell_to_minor(const struct amount_cell *parsed, int decimals,
                                     int64_t *amount);

/* The code that a folded sign or code stands for. A sign that several currencies share stands for
 * `home` if that is one of them. False if it is neither. */
bool amount_cell_currency(const char *unit, const char *home, char code[CURRENCY_CODE_SIZE]);

/* For places where three letters may as well be a word: "eur" is one, and "net" is not. */
bool is_common_currency(const char *unit);
