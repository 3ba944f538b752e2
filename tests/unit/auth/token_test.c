#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/rsa.h>
#include <string.h>

#include "api/auth/base64.h"
#include "api/auth/jwt.h"
#include "tests/unit/auth/mint.h"

#define HEADER "{\"alg\":\"RS256\",\"kid\":\"a\"}"

static EVP_PKEY *key;
static EVP_PKEY *other_key;

static int make_keys(void **state)
{
    (void)state;
    key = EVP_RSA_gen(2048);
    other_key = EVP_RSA_gen(2048);
    return key == NULL || other_key == NULL;
}

static int free_keys(void **state)
{
    (void)state;
    EVP_PKEY_free(key);
    EVP_PKEY_free(other_key);
    return 0;
}

static void assert_refused(const char *token, const char *word)
{
    struct jwt_proof proof;
    json_t *claims = NULL;
    const char *fault = jwt_parse(token, strlen(token), &proof, &claims);
    if (fault == NULL || strstr(fault, word) == NULL) {
        fail_msg("%.200s: wanted \"%s\", got \"%s\"", token, word, fault ? fault : "accepted");
    }
    assert_null(claims);
}

static void assert_signed_but_refused(const char *header, const char *claims, const char *word)
{
    char *token = mint_token(key, header, claims);
    assert_refused(token, word);
    free(token);
}

static bool verifies(const char *token, EVP_PKEY *against)
{
    struct jwt_proof proof;
    json_t *claims = NULL;
    const char *fault = jwt_parse(token, strlen(token), &proof, &claims);
    json_decref(claims);
    return fault == NULL && jwt_signed_by(&proof, against);
}

/* Takes over `entries`. */
static void load(struct jwks *set, json_t *entries)
{
    json_t *document = json_pack("{so}", "keys", entries);
    char *text = json_dumps(document, 0);
    assert_true(jwks_parse(text, strlen(text), set));
    free(text);
    json_decref(document);
}

static void base64_is_strict(void **state)
{
    (void)state;
    unsigned char out[3];
    size_t bytes = 0;
    assert_true(base64_decode(BASE64_URL, "-_8", 3, out, sizeof out, &bytes));
    assert_int_equal(bytes, 2);
    assert_memory_equal(out, "\xfb\xff", 2);
    assert_true(base64_decode(BASE64_STANDARD, "+/8=", 4, out, sizeof out, &bytes));
    assert_int_equal(bytes, 2);
    assert_memory_equal(out, "\xfb\xff", 2);

    const char *never[] = {"A", "QR", "QUJ", "QQ=", "Q===", "====", "Q Q", "QQ\n", "QUJDRA"};
    for (size_t i = 0; i < sizeof never / sizeof *never; i++) {
        assert_false(base64_decode(BASE64_URL, never[i], strlen(never[i]), out, 3, &bytes));
        assert_false(base64_decode(BASE64_STANDARD, never[i], strlen(never[i]), out, 3, &bytes));
    }
    assert_false(base64_decode(BASE64_URL, "QQ==", 4, out, sizeof out, &bytes));
    assert_false(base64_decode(BASE64_URL, "+/8", 3, out, sizeof out, &bytes));
    assert_false(base64_decode(BASE64_STANDARD, "-_8", 3, out, sizeof out, &bytes));
}

static void a_token_verifies_under_its_published_key_alone(void **state)
{
    (void)state;
    struct jwks set = {0};
    load(&set, json_pack("[oo]", mint_jwk(other_key, "b"), mint_jwk(key, "a")));
    char *token = mint_token(key, HEADER, "{\"sub\":\"ann\"}");
    struct jwt_proof proof;
    json_t *claims = NULL;
    assert_null(jwt_parse(token, strlen(token), &proof, &claims));
    assert_string_equal(proof.kid, "a");
    assert_string_equal(json_string_value(json_object_get(claims, "sub")), "ann");
    assert_true(jwt_signed_by(&proof, jwks_find(&set, "a")));
    assert_false(jwt_signed_by(&proof, jwks_find(&set, "b")));
    assert_int_equal(ERR_peek_error(), 0);
    assert_null(jwks_find(&set, "A"));
    assert_null(jwks_find(&set, ""));
    json_decref(claims);
    free(token);
    jwks_release(&set);
}

static void no_byte_of_a_token_can_change_or_go(void **state)
{
    (void)state;
    char *token = mint_token(key, HEADER, "{\"sub\":\"ann\"}");
    assert_true(verifies(token, key));
    for (char *at = token; *at != '\0'; at++) {
        char original = *at;
        *at = original == 'A' ? 'B' : 'A';
        assert_false(verifies(token, key));
        *at = '\0';
        assert_false(verifies(token, key));
        *at = original;
    }
    free(token);
}

static void only_rs256_is_accepted(void **state)
{
    (void)state;
    const char *headers[] = {"{}",
                             "{\"alg\":1}",
                             "{\"alg\":\"none\"}",
                             "{\"alg\":\"rs256\"}",
                             "{\"alg\":\"RS512\"}",
                             "{\"alg\":\"PS256\"}",
                             "{\"alg\":\"ES256\"}"};
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        assert_signed_but_refused(headers[i], "{}", "RS256");
    }
    assert_refused("eyJhbGciOiJub25lIn0.e30.", "RS256"); /* none, unsigned */

    /* HS256, keyed with the public key. */
    struct buffer token = {0};
    buffer_append_text(&token, "eyJhbGciOiJIUzI1NiJ9.e30");
    unsigned char *public_key = NULL;
    int public_bytes = i2d_PublicKey(key, &public_key);
    unsigned char mac[SHA256_DIGEST_LENGTH];
    HMAC(EVP_sha256(), public_key, public_bytes, (unsigned char *)token.data, token.bytes, mac,
         NULL);
    buffer_append_text(&token, ".");
    mint_base64url(&token, mac, sizeof mac);
    assert_refused(token.data, "RS256");
    OPENSSL_free(public_key);
    buffer_release(&token);
}

static void a_key_inside_the_token_is_ignored(void **state)
{
    (void)state;
    json_t *header = json_pack("{ss so}", "alg", "RS256", "jwk", mint_jwk(other_key, "a"));
    char *text = json_dumps(header, 0);
    char *token = mint_token(other_key, text, "{}");
    assert_false(verifies(token, key));
    free(token);
    free(text);
    json_decref(header);
}

static void malformed_tokens_are_refused(void **state)
{
    (void)state;
    assert_refused("", "three parts");
    assert_refused("e30.e30", "three parts");
    assert_refused("..", "header");
    assert_refused("eyJhbGciOiJSUzI1NiJ9.e30.", "signature");
    assert_refused("eyJhbGciOiJSUzI1NiJ9.e30.QQ==", "signature");
    assert_refused("eyJhbGciOiJSUzI1NiJ9.e30=.QQ", "claims");
    assert_refused("eyJhbGciOiJSUzI1NiJ9.e30.e30.QQ", "claims");
    assert_signed_but_refused("[]", "{}", "header");
    assert_signed_but_refused("{\"alg\":\"none\",\"alg\":\"RS256\"}", "{}", "header");
    assert_signed_but_refused("{\"alg\":\"RS256\\u0000\"}", "{}", "header");
    assert_signed_but_refused("{\"alg\":\"RS256\",\"crit\":[]}", "{}", "crit");
    assert_signed_but_refused("{\"alg\":\"RS256\",\"kid\":7}", "{}", "kid");
    assert_signed_but_refused(HEADER, "[]", "claims");
    assert_signed_but_refused(HEADER, "{} {}", "claims");
    assert_signed_but_refused(HEADER, "{\"sub\":\"a\",\"sub\":\"b\"}", "claims");
    assert_signed_but_refused(HEADER, "{\"sub\":\"a\\u0000b\"}", "claims");

    struct buffer text = {0};
    buffer_printf(&text, "{\"alg\":\"RS256\",\"kid\":\"%0*d\"}", JWT_KID_BYTES_MAX + 1, 0);
    assert_signed_but_refused(text.data, "{}", "kid");
    buffer_release(&text);
    buffer_printf(&text, "{\"name\":\"%0*d\"}", JWT_BYTES_MAX, 0);
    assert_signed_but_refused(HEADER, text.data, "too long");
    buffer_release(&text);
}

static void keys_unfit_for_rs256_are_skipped(void **state)
{
    (void)state;
    const char *changes[] = {"{'kty':'EC'}",
                             "{'kty':null}",
                             "{'use':'enc'}",
                             "{'alg':'RS512'}",
                             "{'key_ops':['encrypt']}",
                             "{'kid':5}",
                             "{'n':null}",
                             "{'n':'!'}",
                             "{'e':null}",
                             "{'e':''}",
                             "{'e':'AQ'}",
                             "{'e':'Ag'}",
                             "{'e':'AQAAAAAAAAAB'}"};
    json_t *entries = json_pack("[i]", 7);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        json_array_append_new(entries, mint_change(mint_jwk(key, "unfit"), changes[i]));
    }
    EVP_PKEY *weak = EVP_RSA_gen(2040);
    json_array_append_new(entries, mint_jwk(weak, "weak"));
    EVP_PKEY_free(weak);
    json_array_append_new(entries, mint_change(mint_jwk(key, "fit"),
                                               "{'use':'sig','alg':'RS256','key_ops':['verify']}"));
    struct jwks set = {0};
    load(&set, entries);
    assert_int_equal(set.count, 1);
    assert_int_equal(EVP_PKEY_eq(jwks_find(&set, "fit"), key), 1);
    assert_ptr_equal(jwks_find(&set, ""), jwks_find(&set, "fit"));
    jwks_release(&set);
}

static void a_key_set_is_bounded_and_replaced_only_by_another(void **state)
{
    (void)state;
    json_t *entries = json_array();
    for (int i = 0; i <= JWKS_KEYS_MAX; i++) {
        json_array_append_new(entries, mint_jwk(key, "a"));
    }
    struct jwks set = {0};
    load(&set, entries);
    const char *texts[] = {"", "[]", "{}", "{\"keys\":{}}", "{\"keys\":[],\"keys\":[]}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_false(jwks_parse(texts[i], strlen(texts[i]), &set));
        assert_int_equal(set.count, JWKS_KEYS_MAX);
    }
    load(&set, json_array());
    assert_int_equal(set.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_is_strict),
        cmocka_unit_test(a_token_verifies_under_its_published_key_alone),
        cmocka_unit_test(no_byte_of_a_token_can_change_or_go),
        cmocka_unit_test(only_rs256_is_accepted),
        cmocka_unit_test(a_key_inside_the_token_is_ignored),
        cmocka_unit_test(malformed_tokens_are_refused),
        cmocka_unit_test(keys_unfit_for_rs256_are_skipped),
        cmocka_unit_test(a_key_set_is_bounded_and_replaced_only_by_another),
    };
    return cmocka_run_group_tests(tests, make_keys, free_keys);
}
