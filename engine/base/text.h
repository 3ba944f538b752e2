/* UTF-8 (RFC 3629), and the characters that must not reach a log, a terminal or another player. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    TEXT_REPLACEMENT_CHARACTER = 0xFFFD
};

bool text_starts_with(const char *text, const char *prefix);

/* Reads the first character of a string, and returns its size in bytes. A byte that is not UTF-8
 * reads as one replacement character. */
size_t text_decode(const char *text, int32_t *character);

/* How many of the leading bytes are whole, valid characters. */
size_t text_valid_bytes(const char *text, size_t bytes);

bool text_is_utf8(const char *text, size_t bytes);

/* A string of these bytes, with `?` for each that is a NUL or not UTF-8. The caller frees it. */
char *text_copy_valid(const char *text, size_t bytes);

/* Whether these bytes begin a character that more bytes could complete. */
bool text_is_partial_character(const char *text, size_t bytes);

/* The length of the longest start of valid `text` that fits `max_bytes` and splits no character. */
size_t text_fit(const char *text, size_t max_bytes);

/* Some editors begin a file with U+FEFF. Returns what follows it, or else `text`. */
char *text_skip_byte_order_mark(char *text);

/* A control character, a line break, or one that reorders the text around it. Joiners and direction
 * marks are safe: emoji and many scripts need them. */
bool text_is_unsafe(int32_t character);

/* Whether it shows nothing: it is empty, or all spaces and characters that have no glyph. */
bool text_is_blank(const char *text);

/* Writes `text` with `replacement` for each control character, which a terminal would obey. */
void text_print(FILE *out, const char *text, char replacement);
