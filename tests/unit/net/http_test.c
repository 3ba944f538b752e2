#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "api/net/http/http.h"
#include "api/net/http/http_writer.h"

static void finds_headers_in_any_case(void **state)
{
    (void)state;
    const struct http_header headers[] = {{"x-a", "1"}, {"X-A", "upgrades, b upgrade,Close ,c"}};
    const struct http_request request = {.headers = headers, .header_count = 2};
    assert_string_equal(http_request_header(&request, "X-a"), "1");
    assert_null(http_request_header(&request, "X"));
    assert_int_equal(http_request_header_count(&request, "x-A"), 2);
    assert_true(http_headers_list(headers, 2, "X-A", "close"));
    assert_false(http_headers_list(headers, 2, "X-A", "upgrade"));
}

static void decodes_query_parameters(void **state)
{
    (void)state;
    const struct {
        const char *query;
        enum http_query_result result;
        const char *value;
    } cases[] = {
        {"b=%&a=x+%c3%A9=", HTTP_QUERY_FOUND, "x \xc3\xa9="},
        {"&&%61=%26", HTTP_QUERY_FOUND, "&"},
        {"a", HTTP_QUERY_FOUND, ""},
        {"a=1234567", HTTP_QUERY_FOUND, "1234567"},
        {"", HTTP_QUERY_ABSENT, ""},
        {"aa=1&b=a", HTTP_QUERY_ABSENT, ""},
        {"a=12345678", HTTP_QUERY_MALFORMED, ""},
        {"a=%4", HTTP_QUERY_MALFORMED, ""},
        {"a=%4g", HTTP_QUERY_MALFORMED, ""},
        {"a=%00", HTTP_QUERY_MALFORMED, ""},
        {"a=%ff", HTTP_QUERY_MALFORMED, ""},
        {"a=1&a=1", HTTP_QUERY_MALFORMED, ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const struct http_request request = {.query = cases[i].query};
        char value[8] = "stale";
        assert_int_equal(http_request_query(&request, "a", value, sizeof value), cases[i].result);
        assert_string_equal(value, cases[i].value);
    }
}

static void refuses_headers_that_could_split_a_message(void **state)
{
    (void)state;
    const struct http_header unsafe[] = {
        {"A", "b\r\nC: d"},
        {"A", "b\n"},
        {"A", "b\r"},
        {"A\r\nB", "c"},
        {"A:", "b"},
        {"", "b"},
        {"content-length", "0"},
        {"Transfer-Encoding", "chunked"},
        {"Connection", "close"},
    };
    for (size_t i = 0; i < sizeof unsafe / sizeof unsafe[0]; i++) {
        assert_false(http_headers_are_safe(&unsafe[i], 1, NULL));
    }
    const struct http_header safe = {"Location", "/a b\t\xc3\xa9"};
    assert_true(http_headers_are_safe(&safe, 1, "text/plain; charset=utf-8"));
    assert_false(http_headers_are_safe(&safe, 1, "text/plain\n"));
}

static void expect_written(int status, struct http_reply_mode reply_mode, const char *expected)
{
    const struct http_header header = {"A", "b"};
    const struct http_response response = {status, &header, 1, NULL, "hi", 2, 0};
    struct buffer wire = {0};
    http_write_response(&wire, &response, reply_mode, 0);
    assert_string_equal(wire.data, expected);
    buffer_release(&wire);
}

#define COMMON "\r\nDate: Thu, 01 Jan 1970 00:00:00 GMT\r\nA: b\r\n"

static void writes_responses(void **state)
{
    (void)state;
    expect_written(200, (struct http_reply_mode){.keep_alive = true},
                   "HTTP/1.1 200 OK" COMMON "Content-Length: 2\r\n\r\nhi");
    expect_written(200, (struct http_reply_mode){.head_only = true},
                   "HTTP/1.1 200 OK" COMMON "Content-Length: 2\r\nConnection: close\r\n\r\n");
    expect_written(204, (struct http_reply_mode){.keep_alive = true, .old_version = true},
                   "HTTP/1.1 204 No Content" COMMON "Connection: keep-alive\r\n\r\n");
}

static void every_problem_has_its_own_code_and_plain_text(void **state)
{
    (void)state;
    for (enum net_problem problem = NET_PROBLEM_NONE + 1; problem < NET_PROBLEM_COUNT; problem++) {
        const struct net_problem_entry *entry = net_problem_describe(problem);
        char body[NET_PROBLEM_BODY_BYTES];
        struct http_response response = net_problem_response(problem, body);
        assert_int_equal(response.body_bytes, strlen(body));
        assert_null(strpbrk(entry->detail, "\"\\\n"));
        assert_string_not_equal(http_status_text(entry->status), "Unknown");
        for (enum net_problem other = NET_PROBLEM_NONE + 1; other < problem; other++) {
            assert_string_not_equal(entry->code, net_problem_describe(other)->code);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_headers_in_any_case),
        cmocka_unit_test(decodes_query_parameters),
        cmocka_unit_test(refuses_headers_that_could_split_a_message),
        cmocka_unit_test(writes_responses),
        cmocka_unit_test(every_problem_has_its_own_code_and_plain_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
