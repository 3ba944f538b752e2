/* What a player may write for others to read. Text is taken as it is or refused, never altered. */
#pragma once

#include <stddef.h>

enum user_text_fault {
    USER_TEXT_OK,
    USER_TEXT_BLANK,
    USER_TEXT_TOO_LONG,
    /* A control character, a line break, or one that could reorder the text around it. */
    USER_TEXT_CONTROL,
};

/* `text` must be valid UTF-8. A character is a code point. */
enum user_text_fault user_text_check(const char *text, size_t characters_max);
