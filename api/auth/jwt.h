/* Reads a compact JSON Web Token signed with RS256. Pure.
 * Of its header only `kid` is ever used: a token picks no algorithm, and brings no key or URL. */
#pragma once

#include <jansson.h>
#include <openssl/sha.h>
#include <openssl/types.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    JWT_BYTES_MAX = 16 * 1024,
    JWT_KID_BYTES_MAX = 255,
    JWT_SIGNATURE_BYTES_MAX = 1024
};

/* All that is needed to check a token once its key is at hand. It owns no memory. */
struct jwt_proof {
    char kid[JWT_KID_BYTES_MAX + 1]; /* "" if the token names no key */
    unsigned char digest[SHA256_DIGEST_LENGTH];
    unsigned char signature[JWT_SIGNATURE_BYTES_MAX];
    size_t signature_bytes;
};

/* Returns NULL and an object of unverified `claims`, for json_decref; or a static sentence that
 * says what is wrong. `text` needs no terminator. */
const char *jwt_parse(const char *text, size_t length, struct jwt_proof *proof, json_t **claims);

bool jwt_signed_by(const struct jwt_proof *proof, EVP_PKEY *rsa_key);
