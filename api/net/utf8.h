/* UTF-8 validation (RFC 3629), a piece at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct utf8_checker {
    uint8_t owed; /* continuation bytes; the text may end only when this is 0 */
    uint8_t low;  /* the range that the next of them must lie in */
    uint8_t high;
};

/* False at the first byte that no valid text could have in its place. */
bool utf8_check(struct utf8_checker *checker, const char *text, size_t bytes);

bool utf8_is_valid(const char *text, size_t bytes);

/* The length of the longest start of valid `text` that fits `max_bytes` and splits no character. */
size_t utf8_fit(const char *text, size_t max_bytes);
