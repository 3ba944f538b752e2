/* Reads a record: rows in PostgreSQL's text form for composite values, one a line, such as
 *
 *     (2,moved,,"{0,1}")
 *
 * A record is input. The first thing wrong with it sets `failed`, and the rest reads as NULL.
 * Text that needs an escape is wrong: no match or settlement has any. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    ROW_WORD_SIZE = 96
};

struct row_reader {
    const char *next;
    bool failed;
};

/* Each takes one field. Whether the last of a row was taken shows in row_end. */
void row_word(struct row_reader *reader, char word[ROW_WORD_SIZE]); /* "" for NULL */
/* Never negative, unless `max` is INT64_MAX. */
int64_t row_number(struct row_reader *reader, int64_t if_null, int64_t max);
int row_numbers(struct row_reader *reader, int64_t *numbers, int room); /* returns their count */

/* Whether another row follows. */
bool row_begins(const struct row_reader *reader);
void row_end(struct row_reader *reader);
