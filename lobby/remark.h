/* What a player may write for others to read. Text is taken as it is or refused, never altered. */
#pragma once

#include <stddef.h>

enum remark_fault {
    REMARK_OK,
    REMARK_BLANK,
    REMARK_TOO_LONG,
    /* A control character, a line break, or one that could reorder the text around the remark. */
    REMARK_CONTROL,
};

/* `text` must be valid UTF-8. A character is a code point. */
enum remark_fault remark_check(const char *text, size_t characters_max);
