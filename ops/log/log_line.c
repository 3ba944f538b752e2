#include "ops/log/log_line.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    KEY_BYTES_MAX = 64,
    /* The longest field, and after it the longest end of a line. */
    FIELD_ROOM_BYTES = KEY_BYTES_MAX + LOG_LINE_TEXT_BYTES + 64,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

const char *log_level_name(enum log_level level)
{
    static const char *const names[] = {"debug", "info", "warn", "error"};
    return names[level];
}

__attribute__((format(printf, 2, 3))) static void put(struct log_line *line, const char *format,
                                                      ...)
{
    size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < room);
    line->length += (size_t)length;
}

/* Reads one character and returns its size. A byte that is not UTF-8 reads as U+FFFD. */
static int decode(const unsigned char *bytes, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *code = bytes[0] < 0x80 ? bytes[0] : REPLACEMENT_CHARACTER;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return 1;
    }
    int size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (int i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 1;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return 1;
    }
    *code = value;
    return size;
}

/* Whatever could end the line, command a terminal or turn the direction of the text. */
static bool must_escape(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == REPLACEMENT_CHARACTER;
}

static void put_escaped(struct log_line *line, const char *text)
{
    size_t end = line->length + LOG_LINE_TEXT_BYTES;
    while (*text != '\0' && line->length < end) {
        uint32_t code = 0;
        int size = decode((const unsigned char *)text, &code);
        if (code == '"' || code == '\\' || code == '\n') {
            put(line, "\\%c", code == '\n' ? 'n' : *text);
        } else if (must_escape(code)) {
            put(line, "\\u%04" PRIx32, code);
        } else {
            memcpy(line->text + line->length, text, (size_t)size);
            line->length += (size_t)size;
        }
        text += size;
    }
    if (*text != '\0') {
        put(line, "...");
    }
}

static void put_field(struct log_line *line, const struct log_field *field, bool terminal)
{
    assert(strlen(field->key) <= KEY_BYTES_MAX);
    put(line, terminal ? " %s=" : ",\"%s\":", field->key);
    if (field->kind == LOG_KIND_INT) {
        put(line, "%" PRId64, field->number);
    } else if (field->text == NULL) {
        put(line, "null");
    } else {
        put(line, "\"");
        put_escaped(line, field->text);
        put(line, "\"");
    }
}

static void put_head(struct log_line *line, const struct log_entry *entry, bool terminal)
{
    struct tm utc;
    char time[32];
    gmtime_r(&entry->time.tv_sec, &utc);
    strftime(time, sizeof time, terminal ? "%T" : "%FT%T", &utc);
    put(line, terminal ? "%s.%03ldZ %-5s " : "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\"", time,
        entry->time.tv_nsec / 1000000, log_level_name(entry->level));
    if (terminal) {
        put_escaped(line, entry->message);
    } else {
        put_field(line, &LOG_TEXT("message", entry->message), false);
    }
}

void log_line_render(struct log_line *line, const struct log_entry *entry, bool terminal)
{
    line->length = 0;
    put_head(line, entry, terminal);
    for (const struct log_field *field = entry->fields; field->key != NULL; field++) {
        if (line->length + FIELD_ROOM_BYTES > sizeof line->text) {
            put_field(line, &LOG_INT("truncated", 1), terminal);
            break;
        }
        put_field(line, field, terminal);
    }
    put(line, terminal ? "\n" : "}\n");
}
