#include "lobby/audit/row.h"

#include <stddef.h>

/* Between fields, `next` is at the "(" or "," that comes before one. */
static bool open_field(struct row_reader *reader)
{
    reader->failed |= *reader->next != '(' && *reader->next != ',';
    reader->next += !reader->failed;
    return !reader->failed;
}

static bool ends_field(char c)
{
    return c == ',' || c == ')' || c == '\0';
}

static bool take(const char **text, char wanted)
{
    bool found = **text == wanted;
    *text += found;
    return found;
}

void row_word(struct row_reader *reader, char word[ROW_WORD_SIZE])
{
    size_t length = 0;
    if (open_field(reader)) {
        const char *at = reader->next;
        bool quoted = take(&at, '"');
        while (length < ROW_WORD_SIZE - 1 && *at >= ' ' && *at <= '~' && *at != '"' &&
               *at != '\\' && (quoted || !ends_field(*at))) {
            word[length++] = *at++;
        }
        reader->failed = (quoted && (length == 0 || !take(&at, '"'))) || !ends_field(*at);
        reader->next = at;
    }
    word[reader->failed ? 0 : length] = '\0';
}

static bool take_number(const char **text, int64_t *number)
{
    const char *first = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number)) {
            return false;
        }
    }
    return *text != first;
}

int64_t row_number(struct row_reader *reader, int64_t if_null, int64_t max)
{
    if (!open_field(reader) || ends_field(*reader->next)) {
        return if_null;
    }
    int64_t number = 0;
    bool negative = max == INT64_MAX && take(&reader->next, '-');
    reader->failed = !take_number(&reader->next, &number) || number > max;
    if (reader->failed) {
        return if_null;
    }
    return negative ? -number : number;
}

static bool take_signed(const char **at, int64_t *number)
{
    bool negative = take(at, '-');
    bool found = take_number(at, number);
    if (found && negative) {
        *number = -*number;
    }
    return found;
}

int row_numbers(struct row_reader *reader, int64_t *numbers, int room)
{
    char word[ROW_WORD_SIZE];
    row_word(reader, word);
    const char *at = word;
    int count = 0;
    if (take(&at, '{')) {
        while (count < room && (count == 0 || take(&at, ',')) &&
               take_signed(&at, &numbers[count])) {
            count++;
        }
        reader->failed |= !take(&at, '}');
    }
    reader->failed |= *at != '\0';
    return reader->failed ? 0 : count;
}

bool row_begins(const struct row_reader *reader)
{
    return !reader->failed && *reader->next != '\0';
}

void row_end(struct row_reader *reader)
{
    reader->failed |= !take(&reader->next, ')');
    take(&reader->next, '\n');
}
