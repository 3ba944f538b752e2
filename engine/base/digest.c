#include "engine/base/digest.h"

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

void random_fill(void *memory, size_t bytes)
{
    if (RAND_bytes(memory, (int)bytes) != 1) {
        abort();
    }
}

uint64_t random_number(void)
{
    uint64_t number = 0;
    random_fill(&number, sizeof number);
    return number;
}

void digest_random(char digest[DIGEST_SIZE])
{
    unsigned char bytes[DIGEST_BYTES];
    random_fill(bytes, sizeof bytes);
    to_hex(bytes, digest);
}
