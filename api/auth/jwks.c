#include "api/auth/jwks.h"

#include <jansson.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <stdlib.h>
#include <string.h>

#include "api/auth/base64.h"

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
