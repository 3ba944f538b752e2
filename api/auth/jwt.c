#include "api/auth/jwt.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>
#include <stdlib.h>
#include <string.h>

#include "api/auth/base64.h"

/* jansson also refuses a NUL in a string, so every string read from here is whole as C text. */
static json_t *decode_object(const char *start, const char *end)
{
    unsigned char decoded[JWT_BYTES_MAX];
    size_t bytes = 0;
    if (!base64_decode(BASE64_URL, start, (size_t)(end - start), decoded, sizeof decoded, &bytes)) {
        return NULL;
    }
    json_t *value = json_loadb((const char *)decoded, bytes, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(value)) {
        json_decref(value);
        return NULL;
    }
    return value;
}

static const char *read_header(const json_t *header, struct jwt_proof *proof)
{
    if (header == NULL) {
        return "The token's header is malformed.";
    }
    const char *algorithm = json_string_value(json_object_get(header, "alg"));
    if (algorithm == NULL || strcmp(algorithm, "RS256") != 0) {
        return "The token's algorithm is not RS256.";
    }
    if (json_object_get(header, "crit") != NULL) {
        return "The token needs an extension (crit) that is not supported.";
    }
    const json_t *kid = json_object_get(header, "kid");
    if (kid != NULL) {
        if (!json_is_string(kid) || json_string_length(kid) > JWT_KID_BYTES_MAX) {
            return "The token's key id (kid) is malformed.";
        }
        memcpy(proof->kid, json_string_value(kid), json_string_length(kid) + 1);
    }
    return NULL;
}

const char *jwt_parse(const char *text, size_t length, struct jwt_proof *proof, json_t **claims)
{
    *proof = (struct jwt_proof){0};
    *claims = NULL;
    if (length > JWT_BYTES_MAX) {
        return "The token is too long.";
    }
    const char *end = text + length;
    const char *first_dot = memchr(text, '.', length);
    const char *last_dot = memrchr(text, '.', length);
    if (first_dot == last_dot) {
        return "The token is not a JWT of three parts.";
    }
    json_t *header = decode_object(text, first_dot);
    const char *fault = read_header(header, proof);
    json_decref(header);
    if (fault != NULL) {
        return fault;
    }
    if (!base64_decode(BASE64_URL, last_dot + 1, (size_t)(end - last_dot - 1), proof->signature,
                       sizeof proof->signature, &proof->signature_bytes) ||
        proof->signature_bytes == 0) {
        return "The token's signature is malformed.";
    }
    if (SHA256((const unsigned char *)text, (size_t)(last_dot - text), proof->digest) == NULL) {
        abort();
    }
    *claims = decode_object(first_dot + 1, last_dot);
    return *claims != NULL ? NULL : "The token's claims are malformed.";
}

bool jwt_signed_by(const struct jwt_proof *proof, EVP_PKEY *rsa_key)
{
    EVP_PKEY_CTX *check = EVP_PKEY_CTX_new(rsa_key, NULL);
    if (check == NULL) {
        abort();
    }
    bool good = proof->signature_bytes == (size_t)EVP_PKEY_get_size(rsa_key) &&
                EVP_PKEY_verify_init(check) == 1 &&
                EVP_PKEY_CTX_set_rsa_padding(check, RSA_PKCS1_PADDING) == 1 &&
                EVP_PKEY_CTX_set_signature_md(check, EVP_sha256()) == 1 &&
                EVP_PKEY_verify(check, proof->signature, proof->signature_bytes, proof->digest,
                                sizeof proof->digest) == 1;
    EVP_PKEY_CTX_free(check);
    ERR_clear_error(); /* the queue is shared with this thread's TLS connections */
    return good;
}
