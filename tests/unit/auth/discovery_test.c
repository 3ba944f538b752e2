#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "api/auth/issuers.h"
#include "api/auth/key_cache.h"

enum {
    UNSTATED_MS = 7
};

static void an_issuer_is_https_or_on_loopback(void **state)
{
    (void)state;
    const char *good[] = {"https://id.example",    "https://id.example:8443/realms/a@b/",
                          "http://localhost:8080", "http://127.0.0.1",
                          "http://127.1.2.3/x",    "http://[::1]:1"};
    const char *bad[] = {"",
                         "id.example",
                         "https://",
                         "https:///id.example",
                         "https:/id.example",
                         "ftp://localhost",
                         "http://id.example",
                         "http://128.0.0.1",
                         "http://[::2]",
                         "http://localhost.example",
                         "http://127.0.0.1.example",
                         "http://localhost@id.example",
                         "https://ann:secret@id.example",
                         "https://id.example?a",
                         "https://id.example/#a",
                         "https://id.example/a b",
                         "https://id.example\n",
                         "https://id.example:99999"};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        if (!issuer_url_valid(good[i])) {
            fail_msg("refused %s", good[i]);
        }
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        if (issuer_url_valid(bad[i])) {
            fail_msg("accepted %s", bad[i]);
        }
    }
}

static void the_document_lies_under_the_issuers_path(void **state)
{
    (void)state;
    const char *issuers[] = {"https://id.example/a", "https://id.example/a/"};
    for (size_t i = 0; i < 2; i++) {
        struct buffer url = {0};
        discovery_url(issuers[i], &url);
        assert_string_equal(url.data, "https://id.example/a/.well-known/openid-configuration");
        buffer_release(&url);
    }
}

static bool accepts(const char *configured, const char *issuer, const char *keys_url)
{
    char text[256];
    snprintf(text, sizeof text, "{\"issuer\":\"%s\",\"jwks_uri\":\"%s\"}", issuer, keys_url);
    struct buffer url = {0};
    bool accepted =
        discovery_read(text, strlen(text), configured, &url, &(struct buffer){0}) == NULL;
    assert_string_equal(buffer_text(&url), accepted ? keys_url : "");
    buffer_release(&url);
    return accepted;
}

static void keys_are_no_less_protected_than_their_issuer(void **state)
{
    (void)state;
    const char *remote = "https://id.example";
    const char *local = "http://localhost:1";
    assert_true(accepts(remote, remote, "https://keys.example/?tenant=1"));
    assert_true(accepts(local, local, "http://127.0.0.1:1/keys"));
    assert_false(accepts(remote, "https://id.example/", "https://id.example/keys"));
    assert_false(accepts(remote, remote, "http://id.example/keys"));
    assert_false(accepts(remote, remote, "http://localhost:1/keys"));
    assert_false(accepts(local, local, "http://id.example/keys"));
    assert_false(accepts(local, local, "file:///keys"));
}

static uint64_t lifetime_ms(const char *cache_control, const char *age)
{
    const struct http_header headers[] = {{"cache-control", cache_control}, {"age", age}};
    const struct http_response response = {.headers = headers, .header_count = age ? 2 : 1};
    return discovery_lifetime_ms(&response, UNSTATED_MS);
}

static void lifetime_follows_cache_control_and_age(void **state)
{
    (void)state;
    assert_int_equal(lifetime_ms("public, max-age=100, must-revalidate", NULL), 100000);
    assert_int_equal(lifetime_ms("s-maxage=5,MAX-AGE=\"100\"", "40"), 60000);
    assert_int_equal(lifetime_ms("max-age=100", "101"), 0);
    assert_int_equal(lifetime_ms("max-age=-1", NULL), 0);
    assert_int_equal(lifetime_ms("max-age=100, no-store", NULL), 0);
    assert_int_equal(lifetime_ms("no-cache", NULL), 0);
    assert_int_equal(lifetime_ms("public, x-max-age=9,,", NULL), UNSTATED_MS);
    assert_true(lifetime_ms("max-age=18446744073709551616", NULL) > UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_issuer_is_https_or_on_loopback),
        cmocka_unit_test(the_document_lies_under_the_issuers_path),
        cmocka_unit_test(keys_are_no_less_protected_than_their_issuer),
        cmocka_unit_test(lifetime_follows_cache_control_and_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
