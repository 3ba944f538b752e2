// Any bytes, read as a token, as a key set, as a discovery document, or as a token's header and
// claims on two lines, are either refused or keep every bound. None makes a signature that holds.
// Uses: api_auth
#include <assert.h>
#include <openssl/evp.h>
#include <string.h>

#include "api/auth/base64.h"
#include "api/auth/jwt.h"
#include "api/auth/key_cache.h"
#include "engine/base/memory.h"
#include "tests/fuzz/fuzz.h"

#define DIGITS_17 "wXyZ0123456789-_a"
#define DIGITS_85 DIGITS_17 DIGITS_17 DIGITS_17 DIGITS_17 DIGITS_17
#define DIGITS_340 DIGITS_85 DIGITS_85 DIGITS_85 DIGITS_85
#define KEY_SET                                                                    \
    "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"a\",\"use\":\"sig\",\"alg\":\"RS256\"," \
    "\"key_ops\":[\"verify\"],\"e\":\"AQAB\",\"n\":\"" DIGITS_340 "_w\"},{\"kty\":\"EC\"}]}"
#define TOKEN "eyJhbGciOiJSUzI1NiJ9.e30." DIGITS_340 "AA"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED(TOKEN),
    FUZZ_SEED(KEY_SET),
    FUZZ_SEED("{\"alg\":\"RS256\",\"kid\":\"a\"}\n"
              "{\"iss\":\"https://id.example\",\"aud\":[\"web\",\"b\"],\"azp\":\"web\","
              "\"iat\":1000,\"nbf\":999.5,\"exp\":2e3,\"sub\":\"ann\"}"),
    FUZZ_SEED("{\"issuer\":\"https://id.example\",\"jwks_uri\":\"https://id.example/keys\"}"),
    FUZZ_SEED("public, max-age=\"60\", no-cache"),
    {0},
};

static void append_base64url(struct buffer *out, const char *data, size_t bytes)
{
    char *text = memory_zeroed(1, bytes * 2 + 4);
    EVP_EncodeBlock((unsigned char *)text, (const unsigned char *)data, (int)bytes);
    for (const char *at = text; *at != '\0' && *at != '='; at++) {
        buffer_append(out, *at == '+' ? "-" : *at == '/' ? "_" : at, 1);
    }
    free(text);
}

static void try_token(const char *text, size_t length, const struct jwks *set)
{
    struct jwt_proof proof;
    json_t *claims = NULL;
    if (jwt_parse(text, length, &proof, &claims) != NULL) {
        assert(claims == NULL);
        return;
    }
    assert(length <= JWT_BYTES_MAX && json_is_object(claims));
    EVP_PKEY *key = jwks_find(set, proof.kid);
    assert(key == NULL || !jwt_signed_by(&proof, key));

    char subject[CLAIMS_SUBJECT_BYTES_MAX + 1];
    if (claims_name_issuer(claims, "https://id.example") &&
        claims_check(claims, (const char *const[]){"web", NULL}, 1000, subject) == NULL) {
        assert(subject[0] != '\0');
        assert(strlen(subject) == json_string_length(json_object_get(claims, "sub")));
        assert(json_number_value(json_object_get(claims, "exp")) > 1000 - CLAIMS_SKEW_S);
    }
    json_decref(claims);
}

/* Mutations seldom get through base64, so this takes the two parts before they are encoded. */
static void try_parts(const char *text, size_t length, const struct jwks *set)
{
    const char *newline = memchr(text, '\n', length);
    if (newline != NULL) {
        size_t header_bytes = (size_t)(newline - text);
        struct buffer token = {0};
        append_base64url(&token, text, header_bytes);
        buffer_append_text(&token, ".");
        append_base64url(&token, newline + 1, length - header_bytes - 1);
        buffer_append_text(&token, ".AA");
        try_token(token.data, token.bytes, set);
        buffer_release(&token);
    }
}

/* Bytes have one spelling only, so a token cannot be altered and still hold. */
static void try_base64(const char *text, size_t length)
{
    char decoded[JWT_SIGNATURE_BYTES_MAX];
    size_t bytes = 0;
    if (base64_decode(BASE64_URL, text, length, (unsigned char *)decoded, sizeof decoded, &bytes)) {
        struct buffer again = {0};
        append_base64url(&again, decoded, bytes);
        assert(again.bytes == length && memcmp(buffer_text(&again), text, length) == 0);
        buffer_release(&again);
    }
}

static void try_discovery(const char *text, size_t length)
{
    struct buffer buffer = {0};
    struct buffer origin = {0};
    if (discovery_read(text, length, "https://id.example", &buffer, &origin) == NULL) {
        assert(strncasecmp(buffer.data, "https://", strlen("https://")) == 0);
        assert(strpbrk(buffer_text(&origin), " ;,*'\r\n") == NULL);
    }
    buffer_release(&origin);
    buffer_release(&buffer);

    buffer_append(&buffer, text, length);
    const struct http_header header = {"Cache-Control", buffer_text(&buffer)};
    const struct http_response response = {.headers = &header, .header_count = 1};
    assert(discovery_lifetime_ms(&response, 0) % 1000 == 0);
    buffer_release(&buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const char *text = (const char *)data;
    static struct jwks published;
    if (published.count == 0) {
        jwks_parse(KEY_SET, strlen(KEY_SET), &published);
        assert(published.count == 1);
    }
    try_token(text, bytes, &published);
    try_parts(text, bytes, &published);
    try_base64(text, bytes);
    try_discovery(text, bytes);

    struct jwks set = {0};
    if (jwks_parse(text, bytes, &set)) {
        for (size_t i = 0; i < set.count; i++) {
            assert(EVP_PKEY_get_bits(set.keys[i].rsa) >= JWKS_MODULUS_BITS_MIN);
        }
        try_token(TOKEN, strlen(TOKEN), &set);
        jwks_release(&set);
    }
    return 0;
}
