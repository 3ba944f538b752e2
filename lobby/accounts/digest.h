/* SHA-256 and random bytes, as hexadecimal text. */
#pragma once

#include <stddef.h>

enum {
    DIGEST_BYTES = 32,
    DIGEST_SIZE = 2 * DIGEST_BYTES + 1,
};

void digest_of(const void *data, size_t bytes, char digest[DIGEST_SIZE]);

/* As many unpredictable bits as a digest has. */
void digest_random(char digest[DIGEST_SIZE]);
