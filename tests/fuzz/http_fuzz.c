// The HTTP parser must read the same messages however the bytes are split, and keep its limits.
// Uses: api_net
#include <assert.h>
#include <string.h>

#include "api/net/http/http_parser.h"
#include "api/net/ws/handshake.h"
#include "tests/fuzz/fuzz.h"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED("GET /a?x=%C3%A9+1&y HTTP/1.1\r\nHost: h\r\nEmpty:\r\nPadded:  v \t\r\n\r\n"),
    FUZZ_SEED("POST / HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n{}"
              "HEAD http://h/b HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"),
    FUZZ_SEED("POST / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n"
              "3;a=\"b\"\r\nabc\r\n1\r\nd\r\n0\r\nTrailer: t\r\n\r\n"),
    FUZZ_SEED("GET /ws HTTP/1.1\r\nHost: h\r\nConnection: keep-alive, Upgrade\r\n"
              "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"),
    FUZZ_SEED("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"),
    FUZZ_SEED("HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nuntil the end"),
    {0},
};

static const struct http_limits limits = {.header_bytes = 256, .header_count = 8, .body_bytes = 64};

static void trace_request(const struct http_parser *parser, struct buffer *trace)
{
    struct http_request request = http_parser_request(parser);
    assert(request.path[0] == '/' || strcmp(request.path, "*") == 0);
    assert(http_request_header_count(&request, "Content-Length") +
               http_request_header_count(&request, "Transfer-Encoding") <=
           1);
    char value[8];
    enum http_query_result found = http_request_query(&request, "x", value, sizeof value);
    char answer[HANDSHAKE_ANSWER_BYTES] = "";
    handshake_check_request(&request, parser->reply_mode.old_version, answer);
    buffer_printf(trace, "%s %s %s %d %s %s\n", request.method, request.path, request.query, found,
                  value, answer);
}

static void trace_message(const struct http_parser *parser, struct buffer *trace)
{
    assert(parser->header_count <= limits.header_count && parser->body.bytes <= limits.body_bytes);
    if (parser->kind == HTTP_PARSE_REQUEST) {
        trace_request(parser, trace);
    }
    for (size_t i = 0; i < parser->header_count; i++) {
        const struct http_header *header = &parser->headers[i];
        assert(http_is_token(header->name) && strpbrk(header->value, "\r\n") == NULL);
        buffer_printf(trace, "%s=%s\n", header->name, header->value);
    }
    buffer_append(trace, parser->body.data, parser->body.bytes);
}

static struct buffer trace_all(enum http_parser_kind kind, const char *data, size_t bytes,
                               size_t step)
{
    struct buffer trace = {0};
    struct http_parser parser;
    http_parser_init(&parser, kind, limits);
    for (size_t at = 0; at < bytes && parser.problem == NET_PROBLEM_NONE;) {
        at += http_parser_feed(&parser, data + at, step < bytes - at ? step : bytes - at);
        assert(parser.head.bytes <= limits.header_bytes);
        if (at == bytes) {
            http_parser_finish(&parser);
        }
        if (parser.done) {
            trace_message(&parser, &trace);
            buffer_printf(&trace, "ends at %zu\n", at);
            http_parser_release(&parser);
            http_parser_init(&parser, kind, limits);
        }
    }
    buffer_printf(&trace, "refused: %d", parser.problem != NET_PROBLEM_NONE);
    http_parser_release(&parser);
    return trace;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    for (enum http_parser_kind kind = HTTP_PARSE_REQUEST; kind <= HTTP_PARSE_RESPONSE_HEAD;
         kind++) {
        struct buffer whole = trace_all(kind, (const char *)data, bytes, SIZE_MAX);
        struct buffer split = trace_all(kind, (const char *)data, bytes, 1 + bytes % 3);
        assert(whole.bytes == split.bytes && memcmp(whole.data, split.data, whole.bytes) == 0);
        buffer_release(&whole);
        buffer_release(&split);
    }
    return 0;
}
