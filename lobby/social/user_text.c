#include "lobby/social/user_text.h"

#include <stdbool.h>
#include <stdint.h>

static uint32_t take_character(const unsigned char **at)
{
    uint32_t character = *(*at)++;
    if (character >= 0x80) {
        character &= character >= 0xf0 ? 0x07 : character >= 0xe0 ? 0x0f : 0x1f;
        while ((**at & 0xc0) == 0x80) {
            character = character << 6 | (*(*at)++ & 0x3fU);
        }
    }
    return character;
}

/* Joiners and direction marks pass: emoji and many scripts need them. */
static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) || /* separators, embeddings, overrides */
           (character >= 0x2066 && character <= 0x2069);   /* isolates */
}

enum user_text_fault user_text_check(const char *text, size_t characters_max)
{
    bool blank = true;
    size_t count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0';) {
        uint32_t character = take_character(&at);
        if (is_control(character)) {
            return USER_TEXT_CONTROL;
        }
        if (++count > characters_max) {
            return USER_TEXT_TOO_LONG;
        }
        blank = blank && character == ' ';
    }
    return blank ? USER_TEXT_BLANK : USER_TEXT_OK;
}
