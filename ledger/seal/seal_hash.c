#include "ledger/seal/seal_hash.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/sha.h>

static const char DIGITS[] = "0123456789abcdef";

struct hash hash_of(const void *bytes, size_t length)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    if (SHA256(bytes, length, digest) == NULL) {
        abort();
    }
    struct hash hash;
    hex_write(hash.hex, digest, sizeof digest);
    return hash;
}

struct hash hash_of_text(const char *text)
{
    return text != NULL ? hash_of(text, strlen(text)) : (struct hash){""};
}

void hex_write(char *hex, const unsigned char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hex[2 * i] = DIGITS[bytes[i] >> 4];
        hex[2 * i + 1] = DIGITS[bytes[i] & 0xf];
    }
    hex[2 * count] = '\0';
}

bool hex_read(const char *hex, unsigned char *bytes, size_t count)
{
    if (strspn(hex, DIGITS) != 2 * count || hex[2 * count] != '\0') {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t high = strchr(DIGITS, hex[2 * i]) - DIGITS;
        ptrdiff_t low = strchr(DIGITS, hex[2 * i + 1]) - DIGITS;
        bytes[i] = (unsigned char)(high << 4 | low);
    }
    return true;
}
