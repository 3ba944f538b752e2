#include "ledger/seal/seal_hash.h"

#include <string.h>

struct hash hash_of(const void *bytes, size_t length)
{
    struct hash hash;
    digest_of(bytes, length, hash.hex);
    return hash;
}

struct hash hash_of_text(const char *text)
{
    return text != NULL ? hash_of(text, strlen(text)) : (struct hash){""};
}
