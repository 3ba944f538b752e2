#include "api/auth/base64.h"

static int digit_value(enum base64_kind kind, char digit)
{
    if (digit >= 'A' && digit <= 'Z') {
        return digit - 'A';
    }
    if (digit >= 'a' && digit <= 'z') {
        return digit - 'a' + 26;
    }
    if (digit >= '0' && digit <= '9') {
        return digit - '0' + 52;
    }
    const char *last_two = kind == BASE64_URL ? "-_" : "+/";
    return digit == last_two[0] ? 62 : digit == last_two[1] ? 63 : -1;
}

bool base64_decode(enum base64_kind kind, const char *text, size_t length, unsigned char *out,
                   size_t room_bytes, size_t *bytes)
{
    if (kind == BASE64_STANDARD && length > 0 && length % 4 == 0 && text[length - 1] == '=') {
        length -= text[length - 2] == '=' ? 2 : 1;
    }
    unsigned held = 0;
    unsigned held_bits = 0;
    *bytes = 0;
    for (size_t i = 0; i < length; i++) {
        int value = digit_value(kind, text[i]);
        if (value < 0) {
            return false;
        }
        held = held << 6 | (unsigned)value;
        held_bits += 6;
        if (held_bits >= 8) {
            if (*bytes == room_bytes) {
                return false;
            }
            held_bits -= 8;
            out[(*bytes)++] = (unsigned char)(held >> held_bits);
            held &= (1U << held_bits) - 1;
        }
    }
    return held_bits < 6 && held == 0;
}
