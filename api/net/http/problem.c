#include "api/net/http/problem.h"

#include <assert.h>
#include <stdio.h>

/* The texts go into JSON as they stand, so they hold no quotes or backslashes. */
static const struct net_problem_entry problems[NET_PROBLEM_COUNT] = {
    [NET_PROBLEM_MALFORMED] = {400, "malformed_request", "The message is not well-formed HTTP."},
    [NET_PROBLEM_FRAMING] = {400, "ambiguous_framing",
                             "A body needs one Content-Length or Transfer-Encoding: chunked."},
    [NET_PROBLEM_HOST] = {400, "bad_host", "A request needs exactly one Host header."},
    [NET_PROBLEM_TRUNCATED] = {400, "truncated_request", "The message ended before it was whole."},
    [NET_PROBLEM_HANDSHAKE] = {400, "bad_handshake",
                               "A WebSocket handshake is an HTTP/1.1 GET with no body and one "
                               "Sec-WebSocket-Key of 16 bytes in base64."},
    [NET_PROBLEM_REQUEST_TIMEOUT] = {408, "request_timeout",
                                     "The request took too long to arrive."},
    [NET_PROBLEM_BODY_SIZE] = {413, "body_too_large", "The body is larger than the limit."},
    [NET_PROBLEM_TARGET_SIZE] = {414, "uri_too_long", "The URI is longer than the limit."},
    [NET_PROBLEM_EXPECTATION] = {417, "expectation_failed", "Only 100-continue can be expected."},
    [NET_PROBLEM_UPGRADE] = {426, "upgrade_required", "This is a WebSocket, version 13."},
    [NET_PROBLEM_HEADER_SIZE] = {431, "headers_too_large",
                                 "The headers are more or larger than the limit."},
    [NET_PROBLEM_BAD_REPLY] = {500, "bad_reply", "The server made a reply that it cannot send."},
    [NET_PROBLEM_CONNECTIONS] = {503, "too_many_connections",
                                 "The server is full. Try again soon."},
    [NET_PROBLEM_REPLY_TIMEOUT] = {503, "reply_timeout",
                                   "The server took too long. The request may still take effect."},
    [NET_PROBLEM_SHUTTING_DOWN] = {503, "shutting_down", "The server is stopping. Try again soon."},
    [NET_PROBLEM_VERSION] = {505, "bad_http_version", "Only HTTP/1.1 and HTTP/1.0 are spoken."},
};

const struct net_problem_entry *net_problem_describe(enum net_problem problem)
{
    assert(problem > NET_PROBLEM_NONE && problem < NET_PROBLEM_COUNT);
    return &problems[problem];
}

struct http_response net_problem_response(enum net_problem problem,
                                          char body[NET_PROBLEM_BODY_BYTES])
{
    static const struct http_header retry[] = {{"Retry-After", "1"}};
    static const struct http_header upgrade[] = {
        {"Upgrade", "websocket"},
        {"Sec-WebSocket-Version", "13"},
    };
    const struct net_problem_entry *entry = net_problem_describe(problem);
    int bytes =
        snprintf(body, NET_PROBLEM_BODY_BYTES,
                 "{\"type\":\"about:blank\",\"title\":\"%s\",\"status\":%d,"
                 "\"code\":\"%s\",\"detail\":\"%s\"}",
                 http_status_text(entry->status), entry->status, entry->code, entry->detail);
    assert(bytes > 0 && bytes < NET_PROBLEM_BODY_BYTES);

    struct http_response response = {
        .status = entry->status,
        .content_type = "application/problem+json",
        .body = body,
        .body_bytes = (size_t)bytes,
    };
    if (entry->status == 426) {
        response.headers = upgrade;
        response.header_count = sizeof upgrade / sizeof upgrade[0];
    } else if (entry->status == 503) {
        response.headers = retry;
        response.header_count = sizeof retry / sizeof retry[0];
    }
    return response;
}
