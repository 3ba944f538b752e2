#include "api/auth/jwt.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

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

enum {
    EXPONENT_BITS_MAX = 64 /* a longer one only makes every check slow */
};

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool lists_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (is_text(json_array_get(array, i), text)) {
            return true;
        }
    }
    return false;
}

static bool is_meant_for_rs256(const json_t *entry)
{
    const json_t *use = json_object_get(entry, "use");
    const json_t *algorithm = json_object_get(entry, "alg");
    const json_t *operations = json_object_get(entry, "key_ops");
    return is_text(json_object_get(entry, "kty"), "RSA") && (use == NULL || is_text(use, "sig")) &&
           (algorithm == NULL || is_text(algorithm, "RS256")) &&
           (operations == NULL || lists_text(operations, "verify"));
}

static BIGNUM *read_number(const json_t *value)
{
    unsigned char digits[JWT_SIGNATURE_BYTES_MAX];
    size_t bytes = 0;
    if (!json_is_string(value) ||
        !base64_decode(BASE64_URL, json_string_value(value), json_string_length(value), digits,
                       sizeof digits, &bytes)) {
        return NULL;
    }
    BIGNUM *number = BN_bin2bn(digits, (int)bytes, NULL);
    if (number == NULL) {
        abort();
    }
    return number;
}

/* With an exponent of 1, anyone could sign. */
static bool is_sound(const BIGNUM *modulus, const BIGNUM *exponent)
{
    return BN_num_bits(modulus) >= JWKS_MODULUS_BITS_MIN && BN_is_odd(modulus) &&
           BN_num_bits(exponent) <= EXPONENT_BITS_MAX && BN_is_odd(exponent) &&
           !BN_is_one(exponent);
}

static EVP_PKEY *make_key(const BIGNUM *modulus, const BIGNUM *exponent)
{
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    if (builder == NULL || !OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, modulus) ||
        !OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, exponent)) {
        abort();
    }
    OSSL_PARAM *parameters = OSSL_PARAM_BLD_to_param(builder);
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    if (parameters == NULL || maker == NULL || EVP_PKEY_fromdata_init(maker) != 1) {
        abort();
    }
    EVP_PKEY *key = NULL;
    if (EVP_PKEY_fromdata(maker, &key, EVP_PKEY_PUBLIC_KEY, parameters) != 1) {
        ERR_clear_error();
    }
    EVP_PKEY_CTX_free(maker);
    OSSL_PARAM_free(parameters);
    OSSL_PARAM_BLD_free(builder);
    return key;
}

static bool read_key(const json_t *entry, struct jwks_key *key)
{
    const json_t *named = json_object_get(entry, "kid");
    const char *kid = named != NULL ? json_string_value(named) : "";
    if (!is_meant_for_rs256(entry) || kid == NULL || strlen(kid) > JWT_KID_BYTES_MAX) {
        return false;
    }
    memcpy(key->kid, kid, strlen(kid) + 1);
    BIGNUM *modulus = read_number(json_object_get(entry, "n"));
    BIGNUM *exponent = read_number(json_object_get(entry, "e"));
    bool sound = modulus != NULL && exponent != NULL && is_sound(modulus, exponent);
    key->rsa = sound ? make_key(modulus, exponent) : NULL;
    BN_free(modulus);
    BN_free(exponent);
    return key->rsa != NULL;
}

bool jwks_parse(const char *text, size_t length, struct jwks *set)
{
    json_t *document = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    const json_t *entries = json_object_get(document, "keys");
    bool valid = json_is_array(entries);
    if (valid) {
        jwks_release(set);
        for (size_t i = 0; i < json_array_size(entries) && set->count < JWKS_KEYS_MAX; i++) {
            if (read_key(json_array_get(entries, i), &set->keys[set->count])) {
                set->count++;
            }
        }
    }
    json_decref(document);
    return valid;
}

EVP_PKEY *jwks_find(const struct jwks *set, const char *kid)
{
    if (kid[0] == '\0') {
        return set->count == 1 ? set->keys[0].rsa : NULL;
    }
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->keys[i].kid, kid) == 0) {
            return set->keys[i].rsa;
        }
    }
    return NULL;
}

void jwks_release(struct jwks *set)
{
    while (set->count > 0) {
        EVP_PKEY_free(set->keys[--set->count].rsa);
    }
}

bool claims_name_issuer(const json_t *claims, const char *issuer_url)
{
    const char *named = json_string_value(json_object_get(claims, "iss"));
    if (named != NULL && strcmp(named, "accounts.google.com") == 0) {
        named = "https://accounts.google.com";
    }
    return named != NULL && strcmp(named, issuer_url) == 0;
}

static bool is_ours(const json_t *value, const char *const *client_ids)
{
    for (; json_is_string(value) && *client_ids != NULL; client_ids++) {
        if (strcmp(json_string_value(value), *client_ids) == 0) {
            return true;
        }
    }
    return false;
}

/* Other audiences are tolerated only in a token that was issued to a client of ours. */
static const char *check_audience(const json_t *claims, const char *const *client_ids)
{
    const json_t *audience = json_object_get(claims, "aud");
    bool for_us = is_ours(audience, client_ids);
    for (size_t i = 0; i < json_array_size(audience); i++) {
        if (!json_is_string(json_array_get(audience, i))) {
            return "The token's audience (aud) is malformed.";
        }
        for_us = for_us || is_ours(json_array_get(audience, i), client_ids);
    }
    if (!for_us) {
        return "The token's audience (aud) is not a client id of this server.";
    }
    const json_t *party = json_object_get(claims, "azp");
    if ((party != NULL || json_array_size(audience) > 1) && !is_ours(party, client_ids)) {
        return "The token's authorized party (azp) is not a client id of this server.";
    }
    return NULL;
}

/* A JWT's times may have fractions, and as doubles they cannot overflow. */
static const char *check_times(const json_t *claims, double now_s)
{
    const json_t *issued = json_object_get(claims, "iat");
    const json_t *expires = json_object_get(claims, "exp");
    const json_t *starts = json_object_get(claims, "nbf");
    if (!json_is_number(issued) || !json_is_number(expires)) {
        return "The token lacks a time of issue (iat) or of expiry (exp).";
    }
    if (json_number_value(expires) <= now_s - CLAIMS_SKEW_S) {
        return "The token has expired (exp).";
    }
    if (json_number_value(issued) > now_s + CLAIMS_SKEW_S) {
        return "The token's time of issue (iat) is in the future.";
    }
    if (starts != NULL &&
        (!json_is_number(starts) || json_number_value(starts) > now_s + CLAIMS_SKEW_S)) {
        return "The token is not valid yet (nbf).";
    }
    return NULL;
}

static bool is_subject(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~') {
        length++;
    }
    return text[length] == '\0' && length > 0 && length <= CLAIMS_SUBJECT_BYTES_MAX;
}

const char *claims_check(const json_t *claims, const char *const *client_ids, int64_t now_s,
                         char subject[CLAIMS_SUBJECT_BYTES_MAX + 1])
{
    const char *fault = check_audience(claims, client_ids);
    if (fault == NULL) {
        fault = check_times(claims, (double)now_s);
    }
    if (fault != NULL) {
        return fault;
    }
    const char *named = json_string_value(json_object_get(claims, "sub"));
    if (named == NULL || !is_subject(named)) {
        return "The token's subject (sub) is not 1 to 255 printable ASCII characters.";
    }
    memcpy(subject, named, strlen(named) + 1);
    return NULL;
}

int64_t claims_refused_from_s(const json_t *claims)
{
    const double year_9999_s = 253402300799;
    double expires_s = json_number_value(json_object_get(claims, "exp"));
    /* The extra second stands for a fraction. */
    return (int64_t)(expires_s < year_9999_s ? expires_s : year_9999_s) + 1 + CLAIMS_SKEW_S;
}
