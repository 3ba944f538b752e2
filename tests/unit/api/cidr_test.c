#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>
#include <string.h>

#include "api/rest/client_address.h"

static struct ip ip_of(const char *text)
{
    struct ip ip;
    assert_true(ip_parse(text, strlen(text), &ip));
    return ip;
}

static bool holds(const char *list, const char *address)
{
    struct cidr networks;
    assert_true(cidr_parse(list, &networks));
    return cidr_contains(&networks, ip_of(address));
}

static bool one_subscriber(const char *a, const char *b)
{
    return ip_subscriber(ip_of(a)) == ip_subscriber(ip_of(b));
}

static void reads_each_spelling_of_an_address(void **state)
{
    (void)state;
    static const char *const same[][2] = {
        {"192.0.2.1", "192.0.2.1:8080"},      {"192.0.2.1", "::ffff:192.0.2.1"},
        {"192.0.2.1", "[::ffff:c000:201]:1"}, {"2001:db8::1", "[2001:db8::1]"},
        {"2001:db8::1", "[2001:DB8::1]:443"}, {"2001:db8::1", "2001:db8:0:0:0:0:0:1"},
    };
    for (size_t i = 0; i < sizeof same / sizeof same[0]; i++) {
        struct ip a = ip_of(same[i][0]);
        struct ip b = ip_of(same[i][1]);
        assert_memory_equal(a.bytes, b.bytes, IP_BYTES);
    }
}

static void refuses_what_is_no_address(void **state)
{
    (void)state;
    static const char *const bad[] = {
        "",
        "unknown",
        "example.com",
        "192.0.2",
        "192.0.2.256",
        "192.0.2.1/8",
        ":80",
        "[]",
        "2001:db8::zz",
        "[2001:db8::1",
        "[2001:db8::1]x",
        "[2001:db8::1]:",
        "192.0.2.1:",
        "192.0.2.1:http",
        "192.0.2.1:80:80",
        "1111:1111:1111:1111:1111:1111:1111:1111:1111:1111:1111:1111:1111",
    };
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        struct ip ip;
        if (ip_parse(bad[i], strlen(bad[i]), &ip)) {
            fail_msg("took \"%s\"", bad[i]);
        }
    }
}

static void a_subscriber_is_an_ipv4_address_or_an_ipv6_64(void **state)
{
    (void)state;
    assert_true(one_subscriber("2001:db8:0:1::1", "2001:db8:0:1:ffff:ffff:ffff:ffff"));
    assert_false(one_subscriber("2001:db8:0:1::1", "2001:db8:0:2::1"));
    assert_false(one_subscriber("192.0.2.1", "192.0.2.2"));
    assert_false(one_subscriber("192.0.2.1", "2001:db8::ffff:192.0.2.1"));
    assert_false(one_subscriber("0.0.0.0", "::1"));
}

static void a_network_ends_at_its_prefix(void **state)
{
    (void)state;
    assert_false(holds("172.16.0.0/12", "172.15.255.255"));
    assert_true(holds("172.16.0.0/12", "172.16.0.0"));
    assert_true(holds("172.16.0.0/12", "172.31.255.255"));
    assert_false(holds("172.16.0.0/12", "172.32.0.0"));
    assert_true(holds("2001:db8::/127", "2001:db8::1"));
    assert_false(holds("2001:db8::/127", "2001:db8::2"));
    assert_true(holds("0.0.0.0/0", "192.0.2.1"));
    assert_false(holds("0.0.0.0/0", "2001:db8::1"));
    assert_true(holds(" ::1,10.0.0.1 , 10.0.0.3,", "10.0.0.3"));
    assert_false(holds(" ::1,10.0.0.1 , 10.0.0.3,", "10.0.0.2"));
    assert_false(holds("", "127.0.0.1"));
}

static void refuses_a_bad_list(void **state)
{
    (void)state;
    static const char *const bad[] = {
        "10.0.0.0/33", "::/129",      "10.0.0.0/",      "10.0.0.0/-1", "10.0.0.0/8/8",
        "/8",          "10.0.0.1:80", "::1, localhost", "*",
    };
    struct cidr networks;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(cidr_parse(bad[i], &networks));
    }
}

static void a_list_has_a_bound(void **state)
{
    (void)state;
    char list[(CIDR_MAX + 1) * sizeof "10.0.0.99,"];
    struct cidr networks;
    size_t used = 0;
    for (int count = 1; count <= CIDR_MAX + 1; count++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "10.0.0.%d,", count);
        assert_int_equal(cidr_parse(list, &networks), count <= CIDR_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_spelling_of_an_address),
        cmocka_unit_test(refuses_what_is_no_address),
        cmocka_unit_test(a_subscriber_is_an_ipv4_address_or_an_ipv6_64),
        cmocka_unit_test(a_network_ends_at_its_prefix),
        cmocka_unit_test(refuses_a_bad_list),
        cmocka_unit_test(a_list_has_a_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
