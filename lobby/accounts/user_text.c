#include "lobby/accounts/user_text.h"

#include <stdbool.h>
#include <stdint.h>

#include "engine/base/text.h"

enum user_text_fault user_text_check(const char *text, size_t characters_max)
{
    bool blank = text_is_blank(text);
    size_t count = 0;
    while (*text != '\0') {
        int32_t character = 0;
        text += text_decode(text, &character);
        if (text_is_unsafe(character)) {
            return USER_TEXT_CONTROL;
        }
        if (++count > characters_max) {
            return USER_TEXT_TOO_LONG;
        }
    }
    return blank ? USER_TEXT_BLANK : USER_TEXT_OK;
}
