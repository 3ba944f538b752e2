#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/evp.h>
#include <string.h>

#include "api/auth/webhook.h"

/* The signature is what the npm package standardwebhooks 1.4.2 gives for the rest. */
#define KEY "YmFycmljYWRlIHdlYmhvb2sgdGVzdCBrZXkgfn5+Pz8/"
#define BODY "{\"type\":\"deposit.succeeded\"}"
#define SENT "1700000000"
#define MAC "oxm4DNtNkYAOukxAihlvGZyMtmq50aqiubARh/DVglQ="
#define GOOD "v1," MAC

enum {
    SENT_S = 1700000000
};

/* A NULL leaves its header out. */
static enum webhook_check check(const char *id, const char *timestamp, const char *signature,
                                const char *body, int64_t now_s)
{
    const struct http_header headers[] = {
        {id ? "Webhook-Id" : "other", id ? id : ""},
        {timestamp ? "webhook-timestamp" : "other", timestamp ? timestamp : ""},
        {signature ? "WEBHOOK-SIGNATURE" : "other", signature ? signature : ""},
    };
    const struct http_request request = {
        .headers = headers, .header_count = 3, .body = body, .body_bytes = strlen(body)};
    struct webhook_secret secret;
    assert_true(webhook_secret_parse("whsec_" KEY, &secret));
    return webhook_verify(&secret, &request, now_s);
}

static void a_secret_is_16_to_64_bytes_of_base64(void **state)
{
    (void)state;
    const unsigned char key[WEBHOOK_KEY_MAX_BYTES + 2] = {0xfb, 0xff, 1, 2, 3};
    struct webhook_secret secret;
    for (size_t bytes = 0; bytes <= sizeof key; bytes++) {
        char text[128] = "whsec_";
        EVP_EncodeBlock((unsigned char *)text + 6, key, (int)bytes);
        bool fits = bytes >= 16 && bytes <= 64;
        assert_int_equal(webhook_secret_parse(text, &secret), fits);
        assert_int_equal(webhook_secret_parse(text + 6, &secret), fits);
        if (fits) {
            assert_int_equal(secret.keys[0].bytes, bytes);
            assert_memory_equal(secret.keys[0].data, key, bytes);
        }
    }
    assert_false(webhook_secret_parse("whsk_" KEY, &secret));
    assert_false(webhook_secret_parse(KEY "\n", &secret));
    assert_int_equal(secret.keys[0].bytes, 64);
}

#define OTHER "AAAAAAAAAAAAAAAAAAAAAA=="

static void a_secret_has_up_to_four_keys_and_signs_with_each(void **state)
{
    (void)state;
    struct webhook_secret secret;
    assert_true(webhook_secret_parse(OTHER ",whsec_" KEY ", " OTHER " " KEY, &secret));
    const char *bad[] = {"", ",", KEY ",whsec_", KEY ",AAAA", KEY "," KEY "," KEY "," KEY "," KEY};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_false(webhook_secret_parse(bad[i], &secret));
    }
    char signature[WEBHOOK_SIGNATURE_SIZE];
    webhook_sign(&secret, "msg_1", SENT, BODY, strlen(BODY), signature);
    assert_memory_equal(signature + WEBHOOK_ENTRY_SIZE - 1, " " GOOD " ", WEBHOOK_ENTRY_SIZE + 1);
    assert_string_equal(strrchr(signature, ' '), " " GOOD);
}

static void one_good_v1_signature_is_enough(void **state)
{
    (void)state;
    assert_int_equal(check("msg_1", SENT, GOOD, BODY, SENT_S), WEBHOOK_OK);
    assert_int_equal(check("msg_1", SENT, "v1a,QQ== v1,QQ==  " GOOD " junk", BODY, SENT_S),
                     WEBHOOK_OK);
    const char *bad[] = {MAC, "v2," MAC, "v1a," MAC, GOOD "=", "v1,", "v1,oxm4"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(check("msg_1", SENT, bad[i], BODY, SENT_S), WEBHOOK_BAD_SIGNATURE);
    }
}

static void the_id_the_time_and_the_body_are_signed(void **state)
{
    (void)state;
    assert_int_equal(check("msg_2", SENT, GOOD, BODY, SENT_S), WEBHOOK_BAD_SIGNATURE);
    assert_int_equal(check("msg_1", "1700000001", GOOD, BODY, SENT_S), WEBHOOK_BAD_SIGNATURE);
    assert_int_equal(check("msg_1", SENT, GOOD, BODY " ", SENT_S), WEBHOOK_BAD_SIGNATURE);
}

static void five_minutes_are_allowed_either_way(void **state)
{
    (void)state;
    assert_int_equal(check("msg_1", SENT, GOOD, BODY, SENT_S + 300), WEBHOOK_OK);
    assert_int_equal(check("msg_1", SENT, GOOD, BODY, SENT_S - 300), WEBHOOK_OK);
    assert_int_equal(check("msg_1", SENT, GOOD, BODY, SENT_S + 301), WEBHOOK_STALE);
    assert_int_equal(check("msg_1", SENT, GOOD, BODY, SENT_S - 301), WEBHOOK_STALE);
    const char *bad[] = {"+1700000000", "1700000000.0", "now", "9223372036854775807"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(check("msg_1", bad[i], GOOD, BODY, SENT_S), WEBHOOK_STALE);
    }
}

static void every_header_is_needed(void **state)
{
    (void)state;
    assert_int_equal(check(NULL, SENT, GOOD, BODY, SENT_S), WEBHOOK_MISSING_HEADER);
    assert_int_equal(check("", SENT, GOOD, BODY, SENT_S), WEBHOOK_MISSING_HEADER);
    assert_int_equal(check("msg_1", NULL, GOOD, BODY, SENT_S), WEBHOOK_MISSING_HEADER);
    assert_int_equal(check("msg_1", SENT, NULL, BODY, SENT_S), WEBHOOK_MISSING_HEADER);
    assert_non_null(strstr(webhook_check_detail(WEBHOOK_MISSING_HEADER), "webhook-id"));
}

static void an_unset_secret_or_a_second_id_is_refused(void **state)
{
    (void)state;
    const struct webhook_secret unset = {0};
    char signature[WEBHOOK_SIGNATURE_SIZE];
    const struct webhook_secret empty_key = {.count = 1};
    webhook_sign(&empty_key, "a", SENT, "", 0, signature);
    const struct http_header headers[] = {{"webhook-id", "a"},
                                          {"webhook-timestamp", SENT},
                                          {"webhook-signature", signature},
                                          {"webhook-id", "b"}};
    struct http_request request = {.headers = headers, .header_count = 3, .body = ""};
    assert_int_equal(webhook_verify(&unset, &request, SENT_S), WEBHOOK_BAD_SIGNATURE);
    request.header_count = 4;
    assert_int_equal(webhook_verify(&unset, &request, SENT_S), WEBHOOK_MISSING_HEADER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_secret_is_16_to_64_bytes_of_base64),
        cmocka_unit_test(a_secret_has_up_to_four_keys_and_signs_with_each),
        cmocka_unit_test(one_good_v1_signature_is_enough),
        cmocka_unit_test(the_id_the_time_and_the_body_are_signed),
        cmocka_unit_test(five_minutes_are_allowed_either_way),
        cmocka_unit_test(every_header_is_needed),
        cmocka_unit_test(an_unset_secret_or_a_second_id_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
