/* UTF-8 strings, with the spaces, signs and letters that spreadsheets and keyboards vary. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TEXT_POINT_BYTES = 4,
    TEXT_REPLACEMENT = 0xFFFD,
    TEXT_FOLDED_SIZE = 128,
};

/* Returns the code point at `*text` and steps over it. A broken one is TEXT_REPLACEMENT. */
int32_t text_take(const char **text);

/* Returns how many bytes it wrote. */
size_t text_put(char out[TEXT_POINT_BYTES], int32_t point);

bool text_is_control(int32_t point);

/* Cuts spaces of every kind off both ends, in place. */
char *text_trim(char *text);

/* Lower case without accents, with ASCII for other spaces, dashes, apostrophes and full-width
 * forms. False if it had to be cut short. */
bool text_fold(char folded[TEXT_FOLDED_SIZE], const char *text);

/* Folded, with only letters and digits kept: "Transaction-ID " is "transactionid". */
void text_keyword(char keyword[TEXT_FOLDED_SIZE], const char *text);

/* The position of `word` among `words`, which spaces separate, or -1. */
int text_rank(const char *words, const char *word);

bool text_has_digit(const char *text);
