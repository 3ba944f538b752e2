/* SHA-256 as hexadecimal text, and unpredictable numbers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    DIGEST_BYTES = 32,
    DIGEST_SIZE = 2 * DIGEST_BYTES + 1,
};

/* Returns `digest`. */
const char *digest_of(const void *data, size_t bytes, char digest[DIGEST_SIZE]);

/* The digest of a text, which lasts to the end of the enclosing block. */
#define DIGEST_OF(text) digest_of((text), strlen(text), (char[DIGEST_SIZE]){0})

/* As many unpredictable bits as a digest has. */
void digest_random(char digest[DIGEST_SIZE]);

void random_fill(void *memory, size_t bytes);
uint64_t random_number(void);

/* `hex` takes 2 * count + 1 bytes. */
void hex_write(char *hex, const unsigned char *bytes, size_t count);

/* False unless `hex` is just what hex_write gives for `count` bytes. */
bool hex_read(const char *hex, unsigned char *bytes, size_t count);
