/* ID tokens: their form, the keys that check them, and what they must claim. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>
#include <openssl/sha.h>
#include <openssl/types.h>

/* Reads a compact JSON Web Token signed with RS256. Pure.
 * Of its header only `kid` is ever used: a token picks no algorithm, and brings no key or URL. */

enum {
    JWT_BYTES_MAX = 16 * 1024,
    JWT_KID_BYTES_MAX = 255,
    JWT_SIGNATURE_BYTES_MAX = 1024
};

/* All that is needed to check a token once its key is at hand. It owns no memory. */
struct jwt_proof {
    char kid[JWT_KID_BYTES_MAX + 1];            /* "" if the token names no key */
    unsigned char digest[SHA256_DIGEST_LENGTH]; /* of the signed part */
    unsigned char signature[JWT_SIGNATURE_BYTES_MAX];
    size_t signature_bytes;
};

/* Returns NULL and an object of unverified `claims`, for json_decref; or a static sentence that
 * says what is wrong. `text` needs no terminator. */
const char *jwt_parse(const char *text, size_t length, struct jwt_proof *proof, json_t **claims);

bool jwt_signed_by(const struct jwt_proof *proof, EVP_PKEY *rsa_key);

/* The keys of a JSON Web Key Set that can check RS256. Pure. */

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

/* What an ID token must say, whoever signed it. Pure. */

enum {
    CLAIMS_SKEW_S = 300,
    CLAIMS_SUBJECT_BYTES_MAX = 255
};

/* Whether `iss` is exactly `issuer_url`, or is Google's other spelling of it. */
bool claims_name_issuer(const json_t *claims, const char *issuer_url);

/* Checks all but the issuer. Returns NULL and fills `subject`, or returns a static sentence that
 * says what is wrong. `client_ids` ends with NULL. */
const char *claims_check(const json_t *claims, const char *const *client_ids, int64_t now_s,
                         char subject[CLAIMS_SUBJECT_BYTES_MAX + 1]);

/* A Unix time by which claims that passed claims_check no longer do. */
int64_t claims_refused_from_s(const json_t *claims);
