/* SHA-256, as the lower-case hex in which the chain spells it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    HASH_SIZE = 65
};

struct hash {
    char hex[HASH_SIZE];
};

struct hash hash_of(const void *bytes, size_t length);

/* NULL gives an empty hash, for something that is not there. */
struct hash hash_of_text(const char *text);

/* `hex` takes 2 * count + 1 bytes. */
void hex_write(char *hex, const unsigned char *bytes, size_t count);

/* False unless `hex` is just what hex_write gives for `count` bytes. */
bool hex_read(const char *hex, unsigned char *bytes, size_t count);
