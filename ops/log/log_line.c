#include "ops/log/log_line.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/text.h"

enum {
    KEY_BYTES_MAX = 64,
    /* The longest field, and after it the longest end of a line. */
    FIELD_ROOM_BYTES = KEY_BYTES_MAX + LOG_LINE_TEXT_BYTES + 64,
};

const char *log_level_name(enum log_level level)
{
    static const char *const names[] = {"debug", "info", "warn", "error"};
    return names[level];
}

__attribute__((format(printf, 2, 3))) static void put(struct log_line_text *line,
                                                      const char *format, ...)
{
    size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < room);
    line->length += (size_t)length;
}

static void put_escaped(struct log_line_text *line, const char *text)
{
    size_t end = line->length + LOG_LINE_TEXT_BYTES;
    while (*text != '\0' && line->length < end) {
        int32_t code = 0;
        size_t size = text_decode(text, &code);
        if (code == '"' || code == '\\' || code == '\n') {
            put(line, "\\%c", code == '\n' ? 'n' : *text);
        } else if (text_is_unsafe(code) || code == TEXT_REPLACEMENT_CHARACTER) {
            put(line, "\\u%04" PRIx32, (uint32_t)code);
        } else {
            memcpy(line->text + line->length, text, size);
            line->length += size;
        }
        text += size;
    }
    if (*text != '\0') {
        put(line, "...");
    }
}

static void put_field(struct log_line_text *line, const struct log_field *field, bool terminal)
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

static void put_head(struct log_line_text *line, const struct log_entry *entry, bool terminal)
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

void log_line_render(struct log_line_text *line, const struct log_entry *entry, bool terminal)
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
