/* Compares what people write, whatever its case, accents, width and punctuation. */
#pragma once

#include <stdbool.h>

enum {
    WORDS_SIZE = 128
};

#define DIGITS "0123456789"

/* Lower case, without accents, and with plain digits, spaces and dashes. What does not fit ends
 * in "~". */
char *words_fold(char folded[WORDS_SIZE], const char *text);

/* Folded, and without ASCII's spaces and punctuation: "Net Debit (NC)" is "netdebitnc". */
char *words_keyword(char keyword[WORDS_SIZE], const char *text);

/* These last to the end of the enclosing block. */
#define FOLDED(text) words_fold((char[WORDS_SIZE]){0}, (text))
#define KEYWORD(text) words_keyword((char[WORDS_SIZE]){0}, (text))

/* The place of `keyword`, from 1, in a list with spaces, or 0. A `*` at either end of a word stands
 * for anything. A list may be NULL. */
int words_rank(const char *list, const char *keyword);

/* Whether a list with commas, as typed for an option, has `keyword`. */
bool words_typed(const char *list, const char *keyword);
