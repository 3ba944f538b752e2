#include "lobby/accounts/digest.h"

#include <stdlib.h>

#include <openssl/rand.h>
#include <openssl/sha.h>

static void to_hex(const unsigned char bytes[DIGEST_BYTES], char hex[DIGEST_SIZE])
{
    static const char DIGITS[] = "0123456789abcdef";
    for (size_t i = 0; i < DIGEST_BYTES; i++) {
        hex[2 * i] = DIGITS[bytes[i] >> 4];
        hex[2 * i + 1] = DIGITS[bytes[i] & 0xf];
    }
    hex[DIGEST_SIZE - 1] = '\0';
}

const char *digest_of(const void *data, size_t bytes, char digest[DIGEST_SIZE])
{
    unsigned char hash[DIGEST_BYTES];
    if (SHA256(data, bytes, hash) == NULL) {
        abort();
    }
    to_hex(hash, digest);
    return digest;
}

void digest_random(char digest[DIGEST_SIZE])
{
    unsigned char bytes[DIGEST_BYTES];
    if (RAND_bytes(bytes, sizeof bytes) != 1) {
        abort();
    }
    to_hex(bytes, digest);
}
