#include "tests/unit/auth/mint.h"

#include <assert.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <stdbool.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    NUMBER_BYTES = 512
};

void mint_base64url(struct buffer *out, const void *data, size_t bytes)
{
    char *text = memory_zeroed(1, bytes * 2 + 4);
    EVP_EncodeBlock((unsigned char *)text, data, (int)bytes);
    for (const char *at = text; *at != '\0' && *at != '='; at++) {
        buffer_append(out, *at == '+' ? "-" : *at == '/' ? "_" : at, 1);
    }
    free(text);
}

static json_t *number_of(EVP_PKEY *key, const char *name)
{
    BIGNUM *number = NULL;
    EVP_PKEY_get_bn_param(key, name, &number);
    assert(number != NULL && BN_num_bytes(number) <= NUMBER_BYTES);
    unsigned char digits[NUMBER_BYTES];
    struct buffer text = {0};
    mint_base64url(&text, digits, (size_t)BN_bn2bin(number, digits));
    json_t *value = json_string(text.data);
    buffer_release(&text);
    BN_free(number);
    return value;
}

json_t *mint_jwk(EVP_PKEY *key, const char *kid)
{
    return json_pack("{ss ss so so}", "kty", "RSA", "kid", kid, "n",
                     number_of(key, OSSL_PKEY_PARAM_RSA_N), "e",
                     number_of(key, OSSL_PKEY_PARAM_RSA_E));
}

char *mint_token(EVP_PKEY *key, const char *header, const char *claims)
{
    struct buffer token = {0};
    mint_base64url(&token, header, strlen(header));
    buffer_append_text(&token, ".");
    mint_base64url(&token, claims, strlen(claims));

    unsigned char signature[NUMBER_BYTES];
    size_t bytes = sizeof signature;
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    bool made =
        EVP_DigestSignInit(signer, NULL, EVP_sha256(), NULL, key) == 1 &&
        EVP_DigestSign(signer, signature, &bytes, (unsigned char *)token.data, token.bytes) == 1;
    assert(made);
    EVP_MD_CTX_free(signer);
    buffer_append_text(&token, ".");
    mint_base64url(&token, signature, bytes);
    return token.data;
}

json_t *mint_json(const char *text)
{
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    json_t *value = json_loads(copy, 0, NULL);
    assert(value != NULL);
    free(copy);
    return value;
}

json_t *mint_change(json_t *object, const char *changes)
{
    json_t *members = mint_json(changes);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (members, name, value) {
        if (json_is_null(value)) {
            json_object_del(object, name);
        } else {
            json_object_set(object, name, value);
        }
    }
    json_decref(members);
    return object;
}
