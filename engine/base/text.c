#include "engine/base/text.h"

#include <string.h>

#include <utf8proc.h>

#include "engine/base/memory.h"

enum {
    CHARACTER_BYTES_MAX = 4,
    CONTINUATION_FIRST = 0x80,
    CONTINUATION_LAST = 0xBF,
};

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Negative unless `text` begins with a whole, valid character. */
static ptrdiff_t decode(const char *text, size_t bytes, int32_t *character)
{
    return utf8proc_iterate((const uint8_t *)text, (ptrdiff_t)bytes, character);
}

size_t text_decode(const char *text, int32_t *character)
{
    ptrdiff_t size = decode(text, strnlen(text, CHARACTER_BYTES_MAX), character);
    if (size < 0) {
        *character = TEXT_REPLACEMENT_CHARACTER;
        return 1;
    }
    return (size_t)size;
}

size_t text_valid_bytes(const char *text, size_t bytes)
{
    size_t valid = 0;
    while (valid < bytes) {
        int32_t character = 0;
        /* Every move passes through here, so ASCII costs no call. */
        ptrdiff_t size = (uint8_t)text[valid] < CONTINUATION_FIRST
                             ? 1
                             : decode(text + valid, bytes - valid, &character);
        if (size < 0) {
            break;
        }
        valid += (size_t)size;
    }
    return valid;
}

bool text_is_utf8(const char *text, size_t bytes)
{
    return text_valid_bytes(text, bytes) == bytes;
}

static bool is_completed_by(const char *text, size_t bytes, int filler)
{
    char whole[CHARACTER_BYTES_MAX];
    memset(whole, filler, sizeof whole);
    memcpy(whole, text, bytes);
    int32_t character = 0;
    return decode(whole, sizeof whole, &character) > (ptrdiff_t)bytes;
}

/* After any first byte, either the lowest or the highest continuation byte is allowed. */
bool text_is_partial_character(const char *text, size_t bytes)
{
    return bytes < CHARACTER_BYTES_MAX && (is_completed_by(text, bytes, CONTINUATION_FIRST) ||
                                           is_completed_by(text, bytes, CONTINUATION_LAST));
}

size_t text_fit(const char *text, size_t max_bytes)
{
    return text_valid_bytes(text, strnlen(text, max_bytes));
}

char *text_skip_byte_order_mark(char *text)
{
    static const char MARK[] = "\uFEFF";
    return text_starts_with(text, MARK) ? text + strlen(MARK) : text;
}

bool text_is_unsafe(int32_t character)
{
    const utf8proc_property_t *property = utf8proc_get_property(character);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI:
        return true;
    default:
        return property->category == UTF8PROC_CATEGORY_CC ||
               property->category == UTF8PROC_CATEGORY_ZL ||
               property->category == UTF8PROC_CATEGORY_ZP;
    }
}

static bool is_invisible(int32_t character)
{
    /* Symbols to Unicode, which fonts draw as nothing. */
    enum {
        BRAILLE_BLANK = 0x2800,
        OBJECT_REPLACEMENT = 0xFFFC,
        NULL_NOTEHEAD = 0x1D159
    };
    const utf8proc_property_t *property = utf8proc_get_property(character);
    return property->ignorable || property->category == UTF8PROC_CATEGORY_ZS ||
           property->category == UTF8PROC_CATEGORY_CF || character == BRAILLE_BLANK ||
           character == OBJECT_REPLACEMENT || character == NULL_NOTEHEAD;
}

bool text_is_blank(const char *text)
{
    for (int32_t character = 0; *text != '\0';) {
        text += text_decode(text, &character);
        if (!is_invisible(character)) {
            return false;
        }
    }
    return true;
}

void text_print(FILE *out, const char *text, char replacement)
{
    while (*text != '\0') {
        int32_t character = 0;
        size_t size = text_decode(text, &character);
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC) {
            (void)putc_unlocked(replacement, out);
        } else {
            (void)fwrite_unlocked(text, 1, size, out);
        }
        text += size;
    }
}

char *text_copy_valid(const char *text, size_t bytes)
{
    char *copy = memory_zeroed(bytes + 1, 1);
    for (size_t at = 0, valid_to = 0; at < bytes; at++) {
        valid_to = at < valid_to ? valid_to : at + text_valid_bytes(text + at, bytes - at);
        copy[at] = (char)(at < valid_to && text[at] != '\0' ? text[at] : '?');
    }
    return copy;
}
