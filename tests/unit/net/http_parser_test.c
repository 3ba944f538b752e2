#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "api/net/http/http_parser.h"

#define POST "POST / HTTP/1.1\r\nHost: h\r\n"
#define CHUNKED POST "Transfer-Encoding: chunked\r\n\r\n"
#define TEN "0123456789"
#define LONG TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

static const struct http_limits limits = {.header_bytes = 160, .header_count = 5, .body_bytes = 10};

static void describe(const struct http_parser *parser, const char *rest, struct buffer *text)
{
    if (parser->problem != NET_PROBLEM_NONE) {
        const struct net_problem_entry *entry = net_problem_describe(parser->problem);
        buffer_printf(text, "%d %s", entry->status, entry->code);
        return;
    }
    if (parser->kind == HTTP_PARSE_REQUEST) {
        struct http_request request = http_parser_request(parser);
        buffer_printf(text, "%s %s ?%s", request.method, request.path, request.query);
    } else {
        buffer_printf(text, "%d", http_parser_response(parser).status);
    }
    for (size_t i = 0; i < parser->header_count; i++) {
        buffer_printf(text, " %s=%s", parser->headers[i].name, parser->headers[i].value);
    }
    buffer_printf(text, " [%s]%s", buffer_text(&parser->body), rest);
}

/* In pieces of every size. `expected` may end in '*'. */
static void expect_kind(enum http_parser_kind kind, const char *wire, const char *expected)
{
    size_t bytes = strlen(wire);
    for (size_t step = 1; step <= bytes; step++) {
        struct http_parser parser;
        http_parser_init(&parser, kind, limits);
        size_t at = 0;
        while (at < bytes && !parser.done && parser.problem == NET_PROBLEM_NONE) {
            at += http_parser_feed(&parser, wire + at, step < bytes - at ? step : bytes - at);
        }
        http_parser_finish(&parser);
        struct buffer text = {0};
        describe(&parser, wire + at, &text);
        size_t fixed = strlen(expected) - 1;
        if (strncmp(text.data, expected, expected[fixed] == '*' ? fixed : fixed + 2) != 0) {
            fail_msg("%s\ngave \"%s\", not \"%s\"", wire, text.data, expected);
        }
        buffer_release(&text);
        http_parser_release(&parser);
    }
}

static void expect(const char *wire, const char *expected)
{
    expect_kind(HTTP_PARSE_REQUEST, wire, expected);
}

static void reads_targets(void **state)
{
    (void)state;
    expect("\r\nGET /a%20b?x=1?y#z HTTP/1.0\r\n\r\n", "GET /a%20b ?x=1?y []");
    expect("GET http://h:80/a?b HTTP/1.0\r\n\r\n", "GET /a ?b []");
    expect("GET HTTPS://h?b HTTP/1.0\r\n\r\n", "GET / ?b []");
    expect("OPTIONS * HTTP/1.0\r\n\r\n", "OPTIONS * ? []");
    expect("GET * HTTP/1.0\r\n\r\n", "400 malformed_request");
    expect("GET ftp://h/ HTTP/1.0\r\n\r\n", "400 malformed_request");
    expect("GET /\xc3\xa9 HTTP/1.0\r\n\r\n", "400 malformed_request");
    expect("CONNECT h:80 HTTP/1.0\r\n\r\n", "400 malformed_request");
}

static void trims_header_values(void **state)
{
    (void)state;
    expect("GET / HTTP/1.1\r\nhOST:h\r\nA: \t b c \t\r\nB:\r\nC:  \r\n\r\n",
           "GET / ? hOST=h A=b c B= C= []");
}

static void stops_at_the_end_of_the_body(void **state)
{
    (void)state;
    expect(POST "Content-Length: 3\r\n\r\n\n \rGET", "POST / ? Host=h Content-Length=3 [\n \r]GET");
    expect(CHUNKED "2;x=y\r\n\n\n\r\n1\r\nc\r\n0\r\nHost: other\r\n\r\nGET",
           "POST / ? Host=h Transfer-Encoding=chunked [\n\nc]GET");
    expect(POST "Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\n{}GET",
           "POST / ? Host=h Connection=Upgrade Upgrade=h2c Content-Length=2 [{}]GET");
}

static void refuses_ambiguous_framing(void **state)
{
    (void)state;
    const char *const wires[] = {
        POST "Content-Length: 1\r\nContent-Length: 1\r\n\r\na",
        POST "Content-Length: 1, 1\r\n\r\na",
        POST "Content-Length: +1\r\n\r\na",
        POST "Content-Length:\r\n\r\n",
        POST "Content-Length: 18446744073709551617\r\n\r\na",
        POST "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        POST "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n",
        POST "Transfer-Encoding:\r\nContent-Length: 1\r\n\r\na",
        POST "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
        POST "Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n",
        POST "Transfer-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        POST "Transfer-Encoding: identity\r\n\r\n",
        "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
    };
    for (size_t i = 0; i < sizeof wires / sizeof wires[0]; i++) {
        expect(wires[i], "400 ambiguous_framing");
    }
}

static void refuses_unsound_lines(void **state)
{
    (void)state;
    const char *const wires[] = {
        POST "A: b\nC: d\r\n\r\n",
        POST "A: b\rC: d\r\n\r\n",
        POST "A: b\r\n\n",
        POST "A: b\r\n c\r\n\r\n",
        POST "A: b\r\n\tc\r\n\r\n",
        POST "A : b\r\n\r\n",
        POST ": b\r\n\r\n",
        POST "A: \x01\r\n\r\n",
        CHUNKED "1\na\r\n0\r\n\r\n",
        CHUNKED "1\r\nab\r\n0\r\n\r\n",
        CHUNKED "1;x\n\r\na\r\n0\r\n\r\n",
        CHUNKED "0x1\r\na\r\n0\r\n\r\n",
        CHUNKED "\r\n\r\n",
    };
    for (size_t i = 0; i < sizeof wires / sizeof wires[0]; i++) {
        expect(wires[i], "400 malformed_request");
    }
    expect(POST "Content-Length : 1\r\n\r\na", "400 *");
    expect(POST "Transfer-Encoding : chunked\r\n\r\n0\r\n\r\n", "400 *");
}

static void names_other_problems(void **state)
{
    (void)state;
    expect("GET / HTTP/1.1\r\n\r\n", "400 bad_host");
    expect(POST "Host: other\r\n\r\n", "400 bad_host");
    expect(POST "Content-Length: 2\r\n\r\na", "400 truncated_request");
    expect(POST "Expect: more\r\n\r\n", "417 expectation_failed");
    expect("GET / HTTP/2.0\r\n\r\n", "505 bad_http_version");
    expect("GET /\r\n\r\n", "505 bad_http_version");
}

static void keeps_its_limits(void **state)
{
    (void)state;
    expect(POST "Content-Length: 10\r\n\r\n" TEN, "POST *");
    expect(POST "Content-Length: 11\r\n\r\n", "413 body_too_large");
    expect(CHUNKED "a\r\n" TEN "\r\n0\r\n\r\n", "POST *");
    expect(CHUNKED "a\r\n" TEN "\r\n1\r\n", "413 body_too_large");
    expect("GET /" LONG, "414 uri_too_long");
    expect(POST "A: " LONG, "431 headers_too_large");
    expect(POST "A:\r\nA:\r\nA:\r\nA:\r\n\r\n", "POST *");
    expect(POST "A:\r\nA:\r\nA:\r\nA:\r\nA:\r\n\r\n", "431 headers_too_large");
    expect(CHUNKED "1;" LONG, "431 headers_too_large");
    expect(CHUNKED "0\r\nA: " LONG, "431 headers_too_large");
}

static void reserves_nothing_for_an_announced_body(void **state)
{
    (void)state;
    const char *const wires[] = {POST "Content-Length: 1000000\r\n\r\n", CHUNKED "fffff\r\n"};
    struct http_limits roomy = limits;
    roomy.body_bytes = 1 << 24;
    for (size_t i = 0; i < sizeof wires / sizeof wires[0]; i++) {
        struct http_parser parser;
        http_parser_init(&parser, HTTP_PARSE_REQUEST, roomy);
        http_parser_feed(&parser, wires[i], strlen(wires[i]));
        assert_int_equal(parser.body.capacity, 0);
        http_parser_feed(&parser, "x", 1);
        assert_in_range(parser.body.capacity, 1, 256);
        http_parser_release(&parser);
    }
}

static void reads_responses(void **state)
{
    (void)state;
    const enum http_parser_kind kind = HTTP_PARSE_RESPONSE_HEAD;
    expect_kind(kind, "HTTP/1.0 200 OK\r\n\r\nbody", "200 []body");
    expect_kind(kind, "HTTP/1.1 304 X\r\nContent-Length: 5\r\n\r\n", "304 Content-Length=5 []");
    expect_kind(kind, "HTTP/1.1 101 X\r\nUpgrade: a\r\nConnection: upgrade\r\n\r\nrest",
                "101 Upgrade=a Connection=upgrade []rest");
    expect_kind(kind, "HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\n", "200 Content-Length=50 []");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_targets),
        cmocka_unit_test(trims_header_values),
        cmocka_unit_test(stops_at_the_end_of_the_body),
        cmocka_unit_test(refuses_ambiguous_framing),
        cmocka_unit_test(refuses_unsound_lines),
        cmocka_unit_test(names_other_problems),
        cmocka_unit_test(keeps_its_limits),
        cmocka_unit_test(reserves_nothing_for_an_announced_body),
        cmocka_unit_test(reads_responses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
