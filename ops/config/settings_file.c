#include "ops/config/settings_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/text.h"

#define BLANKS " \t"
#define NO_BREAK_SPACE "\xC2\xA0"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

bool settings_file_read(struct settings_file *file, const char *path)
{
    *file = (struct settings_file){.rest = file->text};
    FILE *stream = fopen(path, "re");
    if (stream == NULL) {
        file->problem = strerror(errno);
        return false;
    }
    size_t length = fread(file->text, 1, sizeof file->text, stream);
    if (ferror(stream)) {
        file->problem = strerror(errno);
    } else if (length > SETTINGS_FILE_BYTES_MAX) {
        file->problem = "it is larger than 64 KiB";
    } else if (strlen(file->text) != length || !text_is_utf8(file->text, length)) {
        file->problem = "it is not UTF-8 text; save it as UTF-8";
    }
    fclose(stream);
    return file->problem == NULL;
}

static char *take_line(struct settings_file *file)
{
    char *line = file->rest;
    char *end = line + strcspn(line, "\r\n");
    file->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    file->line++;
    /* On any line, since files get joined. */
    line = text_skip_byte_order_mark(line);
    return line + strspn(line, BLANKS);
}

/* Text pasted from a page has no-break spaces, which would pass unseen into a value. */
static bool check_spaces(struct settings_file *file, const char *line)
{
    if (strstr(line, NO_BREAK_SPACE) != NULL) {
        file->problem = "it has a no-break space (U+00A0); type a plain one";
    }
    return file->problem == NULL;
}

/* Returns NULL if the quote is left open, or is followed by more than a comment. */
static const char *unquote(char *value)
{
    char *close = strchr(value + 1, value[0]);
    if (close == NULL) {
        return NULL;
    }
    *close = '\0';
    char after = close[1 + strspn(close + 1, BLANKS)];
    return after == '\0' || after == '#' ? value + 1 : NULL;
}

/* `text` follows the equals sign. A # starts a comment only after a blank: passwords have them. */
static const char *take_value(char *text)
{
    char *value = text + strspn(text, BLANKS);
    if (*value == '"' || *value == '\'') {
        return unquote(value);
    }
    char *end = value;
    for (char *c = value; *c != '\0' && !(*c == '#' && strchr(BLANKS, c[-1]) != NULL); c++) {
        if (strchr(BLANKS, *c) == NULL) {
            end = c + 1;
        }
    }
    *end = '\0';
    return value;
}

bool settings_file_next(struct settings_file *file, const char **name, const char **value)
{
    while (*file->rest != '\0') {
        char *line = take_line(file);
        if (*line == '\0' || *line == '#' || *line == ';') {
            continue;
        }
        if (!check_spaces(file, line)) {
            return false;
        }
        char *name_end = line + strspn(line, NAME_CHARACTERS);
        char *equals = name_end + strspn(name_end, BLANKS);
        if (name_end == line || *equals != '=') {
            file->problem = "a line must be `name = value` or a # comment";
            return false;
        }
        *name = line;
        *value = take_value(equals + 1);
        *name_end = '\0';
        if (*value == NULL) {
            file->problem = "a quoted value must end with its closing quote";
        }
        return *value != NULL;
    }
    return false;
}

bool settings_file_only_value(struct settings_file *file, bool list, const char **value)
{
    *value = NULL;
    char *end = NULL;
    while (*file->rest != '\0') {
        char *line = take_line(file);
        if (*line == '\0') {
            continue;
        }
        if (*value != NULL && !list) {
            file->problem = "it has more than one line; it must hold the value alone";
            return false;
        }
        for (char *last = line + strlen(line) - 1; strchr(BLANKS, *last) != NULL; last--) {
            *last = '\0';
        }
        size_t length = strlen(line);
        if (*value == NULL) {
            *value = end = line;
        } else {
            *end++ = ',';
            memmove(end, line, length + 1);
        }
        end += length;
    }
    if (*value == NULL) {
        file->problem = "it is empty";
        return false;
    }
    return check_spaces(file, *value);
}
