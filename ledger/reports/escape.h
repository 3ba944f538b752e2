/* Writes someone's UTF-8 text so that it stays text for whatever reads it next. A failure to write
 * is left in the stream's error flag. */
#pragma once

#include <stdio.h>

/* A JSON string, with its quotes. */
void escape_json(FILE *out, const char *text);

/* An RFC 4180 field, with an apostrophe before whatever a spreadsheet could take for a formula. */
void escape_csv(FILE *out, const char *text);

/* On one line and harmless to a terminal: each control character becomes a space. */
void escape_line(FILE *out, const char *text);
