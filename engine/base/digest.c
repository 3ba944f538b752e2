#include "engine/base/digest.h"

#include <stdlib.h>

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

static const char DIGITS[] = "0123456789abcdef";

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
    /* OpenSSL would also take capitals, and fewer digits. */
    return strspn(hex, DIGITS) == 2 * count && hex[2 * count] == '\0' &&
           OPENSSL_hexstr2buf_ex(bytes, count, NULL, hex, '\0') == 1;
}

const char *digest_of(const void *data, size_t bytes, char digest[DIGEST_SIZE])
{
    unsigned char hash[DIGEST_BYTES];
    if (SHA256(data, bytes, hash) == NULL) {
        abort();
    }
    hex_write(digest, hash, sizeof hash);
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
    hex_write(digest, bytes, sizeof bytes);
}
