/* Text for the path of every move, where printf is a tenth of the cost. */
#pragma once

#include <stdint.h>
#include <string.h>

enum {
    APPEND_NUMBER_MAX = 20
};

/* Each writes to `at`, unterminated, and returns the end of what it wrote. */
static inline char *append_text(char *at, const char *text)
{
    return mempcpy(at, text, strlen(text));
}

/* `label`, and then the digits of `number`. */
static inline char *append_number(char *at, const char *label, uint64_t number)
{
    at = append_text(at, label);
    char digits[APPEND_NUMBER_MAX];
    int count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    while (count > 0) {
        *at++ = digits[--count];
    }
    return at;
}
