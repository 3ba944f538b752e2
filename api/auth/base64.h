/* Strict base64 decoding: no spaces, no stray bits, no mixing of alphabets. Pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum base64_kind {
    BASE64_STANDARD, /* + and /, padded in full or not at all */
    BASE64_URL,      /* - and _, never padded */
};

/* False if `text` is malformed or needs more than `room_bytes`. It needs no terminator. */
bool base64_decode(enum base64_kind kind, const char *text, size_t length, unsigned char *out,
                   size_t room_bytes, size_t *bytes);
