/* SHA-256, as the lower-case hex in which the chain spells it. */
#pragma once

#include <stddef.h>

#include "engine/base/digest.h"

struct hash {
    char hex[DIGEST_SIZE];
};

struct hash hash_of(const void *bytes, size_t length);

/* NULL gives an empty hash, for something that is not there. */
struct hash hash_of_text(const char *text);
