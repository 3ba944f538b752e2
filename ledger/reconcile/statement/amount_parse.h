/* An amount as it is written for people, read exactly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FIGURE_UNIT_SIZE = 8,
    FIGURE_CODE_SIZE = 4,
};

enum decimal_mark {
    MARK_POINT,
    MARK_COMMA,
    MARK_COUNT,
};

/* digits * 10^exponent, where `digits` has no trailing zero. */
struct figure {
    int64_t digits;
    int exponent;
    char unit[FIGURE_UNIT_SIZE]; /* the currency's sign or code beside it, or "" */
};

/* `folded` comes from text_fold. False unless all of it is a number with that decimal mark. */
bool figure_parse(const char *folded, enum decimal_mark mark, struct figure *figure);

enum figure_fit {
    FIGURE_FITS,
    FIGURE_TOO_FINE,
    FIGURE_TOO_LARGE,
};

enum figure_fit figure_to_minor(const struct figure *figure, int decimals, int64_t *amount);

/* The code that a folded sign or code stands for. A sign that several currencies share stands for
 * `home` if that is one of them. False if it is neither. */
bool figure_currency(const char *unit, const char *home, char code[FIGURE_CODE_SIZE]);

/* For places where three letters may as well be a word: "eur" is one, and "net" is not. */
bool figure_is_common_currency(const char *unit);
