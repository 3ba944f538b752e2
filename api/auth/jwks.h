/* The keys of a JSON Web Key Set that can check RS256. Pure. */
#pragma once

#include <openssl/types.h>
#include <stdbool.h>
#include <stddef.h>

#include "api/auth/jwt.h"

enum {
    JWKS_KEYS_MAX = 64,
    JWKS_MODULUS_BITS_MIN = 2048
};

struct jwks_key {
    char kid[JWT_KID_BYTES_MAX + 1]; /* "" if it has none */
    EVP_PKEY *rsa;
};

/* Starts zeroed. */
struct jwks {
    struct jwks_key keys[JWKS_KEYS_MAX];
    size_t count;
};

/* Replaces the keys with the first JWKS_KEYS_MAX usable ones in `text`, which may be none.
 * Changes nothing, and returns false, if `text` is not a key set. */
bool jwks_parse(const char *text, size_t length, struct jwks *set);

/* A borrowed key, or NULL. The empty `kid` finds the key of a set that has only one. */
EVP_PKEY *jwks_find(const struct jwks *set, const char *kid);

/* Leaves the set empty. */
void jwks_release(struct jwks *set);
