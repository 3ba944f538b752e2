#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "api/rest/client_address.h"

#define HEADERS(...) ((const struct http_header[]){__VA_ARGS__, {0}})
#define FORWARDED(hops)         \
    {                           \
        "X-Forwarded-For", hops \
    }
#define PROXY "10.0.0.1"
#define STRANGER "198.51.100.7"

static bool identify(const char *origins, const char *socket_peer,
                     const struct http_header *headers, struct peer *peer)
{
    struct proxy_settings proxies = {.location_header = "X-Region", .origins = origins};
    assert_true(cidr_parse("10.0.0.0/8, fe80::/10", &proxies.trusted_proxies));
    struct http_request request = {.peer = socket_peer, .headers = headers};
    while (headers[request.header_count].name != NULL) {
        request.header_count++;
    }
    return client_address_identify(&proxies, &request, peer);
}

static bool comes_from(const char *address, const char *socket_peer,
                       const struct http_header *headers)
{
    struct peer peer;
    struct ip ip;
    assert_true(identify("", socket_peer, headers, &peer));
    assert_true(ip_parse(address, strlen(address), &ip));
    return peer.address == ip_subscriber(ip);
}

static void assert_location(const char *location, const char *socket_peer,
                            const struct http_header *headers)
{
    struct peer peer;
    assert_true(identify("", socket_peer, headers, &peer));
    assert_string_equal(peer.location, location);
}

static bool allows(const char *origins, const char *origin)
{
    struct peer peer;
    bool allowed = identify(origins, STRANGER,
                            HEADERS({"Host", "play.example:8443"}, {"Origin", origin}), &peer);
    assert_string_equal(peer.origin, allowed ? origin : "");
    return allowed;
}

static void believes_nothing_from_a_stranger(void **state)
{
    (void)state;
    assert_true(comes_from(STRANGER, STRANGER, HEADERS(FORWARDED("192.0.2.1"))));
    assert_true(comes_from(STRANGER, STRANGER, HEADERS(FORWARDED("192.0.2.1, " PROXY))));
    assert_location("?", STRANGER, HEADERS({"X-Region", "GB"}));
}

static void follows_proxies_to_the_first_stranger(void **state)
{
    (void)state;
    static const char *const hops[] = {
        "192.0.2.1",
        "192.0.2.1, 10.0.0.3,10.0.0.2",
        "192.0.2.1,\t10.0.0.2",
        ",192.0.2.1,, 10.0.0.2 ,",
        "192.0.2.1:50123, [fe80::2]:80",
        "::ffff:192.0.2.1",
        "203.0.113.9, 192.0.2.1",
        "garbage, 10.0.0.9, 192.0.2.1, 10.0.0.2",
    };
    for (size_t i = 0; i < sizeof hops / sizeof hops[0]; i++) {
        if (!comes_from("192.0.2.1", PROXY, HEADERS(FORWARDED(hops[i])))) {
            fail_msg("misread \"%s\"", hops[i]);
        }
    }
    assert_true(comes_from("192.0.2.1", "::ffff:" PROXY, HEADERS(FORWARDED("192.0.2.1"))));
    assert_true(comes_from("192.0.2.1", "fe80::1%eth0", HEADERS(FORWARDED("192.0.2.1"))));
    assert_true(comes_from("2001:db8:0:1::", PROXY, HEADERS(FORWARDED("[2001:db8:0:1::9]:1"))));
}

static void reads_several_headers_as_one_list(void **state)
{
    (void)state;
    assert_true(comes_from("192.0.2.1", PROXY,
                           HEADERS(FORWARDED("203.0.113.9"), {"x-forwarded-for", "192.0.2.1"},
                                   {"X-Real-IP", "203.0.113.8"}, FORWARDED("10.0.0.2"))));
}

static void stops_at_the_proxy_that_wrote_garbage(void **state)
{
    (void)state;
    assert_true(comes_from(PROXY, PROXY, HEADERS(FORWARDED(""))));
    assert_true(comes_from(PROXY, PROXY, HEADERS(FORWARDED("192.0.2.1, unknown"))));
    assert_true(comes_from("10.0.0.2", PROXY,
                           HEADERS(FORWARDED("192.0.2.1"), FORWARDED("_hidden, 10.0.0.2"))));
}

static void takes_one_clear_location(void **state)
{
    (void)state;
    assert_location("US-NJ", PROXY, HEADERS({"x-region", "us-nj"}, FORWARDED("192.0.2.1")));
    assert_location("?", PROXY, HEADERS(FORWARDED("192.0.2.1")));
    assert_location("?", PROXY, HEADERS({"X-Region", ""}));
    assert_location("?", PROXY, HEADERS({"X-Region", "GB, FR"}));
    assert_location("?", PROXY, HEADERS({"X-Region", "GB"}, {"X-Region", "GB"}));
}

static void allows_listed_origins_and_its_own(void **state)
{
    (void)state;
    const char *list = "https://app.example, http://[::1]:3000";
    assert_true(allows(list, "https://APP.example"));
    assert_true(allows(list, "http://[::1]:3000"));
    assert_true(allows("", "https://play.example:8443"));
    static const char *const others[] = {
        "http://app.example",
        "https://app.example:1",
        "https://app.exampl",
        "https://app.example/",
        "https://app.example.test",
        "https://my.app.example",
        "https://play.example",
        "null",
        "",
        "https://app.example, http://[::1]:3000",
    };
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        assert_false(allows(list, others[i]));
    }
    struct peer peer;
    assert_false(identify(list, STRANGER,
                          HEADERS({"Origin", "https://app.example"}, {"Origin", "https://b.test"}),
                          &peer));
}

static void a_star_allows_any_page(void **state)
{
    (void)state;
    assert_true(allows("*", "capacitor://localhost"));
    assert_true(allows("*", "null"));
    assert_false(allows("*", "https://a b"));

    char origin[ORIGIN_SIZE + 1] = "https://";
    memset(origin + strlen(origin), 'a', ORIGIN_SIZE - strlen(origin));
    assert_false(allows("*", origin));
    origin[ORIGIN_SIZE - 1] = '\0';
    assert_true(allows("*", origin));
}

static void checks_the_list_of_origins(void **state)
{
    (void)state;
    assert_true(origins_valid(""));
    assert_true(origins_valid("*"));
    assert_true(origins_valid("https://a.example,http://localhost:3000"));
    static const char *const bad[] = {
        "a.example",         "https://", "://a.example",         "https://a.example/",
        "https://*.example", "null",     "*, https://a.example",
    };
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(origins_valid(bad[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(believes_nothing_from_a_stranger),
        cmocka_unit_test(follows_proxies_to_the_first_stranger),
        cmocka_unit_test(reads_several_headers_as_one_list),
        cmocka_unit_test(stops_at_the_proxy_that_wrote_garbage),
        cmocka_unit_test(takes_one_clear_location),
        cmocka_unit_test(allows_listed_origins_and_its_own),
        cmocka_unit_test(a_star_allows_any_page),
        cmocka_unit_test(checks_the_list_of_origins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
