#include "api/net/utf8.h"

#include <string.h>

/* The narrowed ranges shut out overlong forms, surrogates and anything past U+10FFFF. */
static bool begin_character(struct utf8_checker *checker, uint8_t lead)
{
    if (lead < 0xC2 || lead > 0xF4) {
        return false;
    }
    checker->owed = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    checker->low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    checker->high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    return true;
}

bool utf8_check(struct utf8_checker *checker, const char *text, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (checker->owed > 0) {
            if (byte < checker->low || byte > checker->high) {
                return false;
            }
            *checker = (struct utf8_checker){(uint8_t)(checker->owed - 1), 0x80, 0xBF};
        } else if (byte >= 0x80 && !begin_character(checker, byte)) {
            return false;
        }
    }
    return true;
}

bool utf8_is_valid(const char *text, size_t bytes)
{
    struct utf8_checker checker = {0};
    return utf8_check(&checker, text, bytes) && checker.owed == 0;
}

size_t utf8_fit(const char *text, size_t max_bytes)
{
    size_t bytes = strnlen(text, max_bytes);
    while (bytes > 0 && ((uint8_t)text[bytes] & 0xC0) == 0x80) {
        bytes--;
    }
    return bytes;
}
