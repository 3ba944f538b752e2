#include "api/net/http/http.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "api/net/buffer.h"
#include "engine/base/text.h"

const char *http_headers_find(const struct http_header *headers, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(headers[i].name, name) == 0) {
            return headers[i].value;
        }
    }
    return NULL;
}

const char *http_request_header(const struct http_request *request, const char *name)
{
    return http_headers_find(request->headers, request->header_count, name);
}

const char *http_response_header(const struct http_response *response, const char *name)
{
    return http_headers_find(response->headers, response->header_count, name);
}

size_t http_request_header_count(const struct http_request *request, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < request->header_count; i++) {
        count += strcasecmp(request->headers[i].name, name) == 0;
    }
    return count;
}

static bool list_has(const char *list, const char *token)
{
    size_t token_bytes = strlen(token);
    while (*list != '\0') {
        list += strspn(list, ", \t");
        if (strncasecmp(list, token, token_bytes) == 0) {
            const char *after = list + token_bytes;
            after += strspn(after, " \t");
            if (*after == ',' || *after == '\0') {
                return true;
            }
        }
        list += strcspn(list, ",");
    }
    return false;
}

bool http_headers_list(const struct http_header *headers, size_t count, const char *name,
                       const char *token)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(headers[i].name, name) == 0 && list_has(headers[i].value, token)) {
            return true;
        }
    }
    return false;
}

static int hex_value(char digit)
{
    return digit <= '9' ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

static bool decode(const char *text, const char *end, struct buffer *decoded)
{
    while (text < end) {
        char byte = *text++;
        if (byte == '+') {
            byte = ' ';
        } else if (byte == '%') {
            if (end - text < 2 || !isxdigit((unsigned char)text[0]) ||
                !isxdigit((unsigned char)text[1])) {
                return false;
            }
            byte = (char)(hex_value(text[0]) << 4 | hex_value(text[1]));
            text += 2;
        }
        if (byte == '\0') {
            return false;
        }
        buffer_append(decoded, &byte, 1);
    }
    return text_is_utf8(decoded->data, decoded->bytes);
}

static bool decodes_to(const char *text, const char *end, const char *expected)
{
    struct buffer decoded = {0};
    bool same = decode(text, end, &decoded) && strcmp(buffer_text(&decoded), expected) == 0;
    buffer_release(&decoded);
    return same;
}

enum http_query_result http_request_query(const struct http_request *request, const char *name,
                                          char *value, size_t value_bytes)
{
    assert(value_bytes > 0);
    enum http_query_result result = HTTP_QUERY_ABSENT;
    struct buffer decoded = {0};
    for (const char *pair = request->query; *pair != '\0';) {
        const char *name_end = pair + strcspn(pair, "=&");
        const char *end = name_end + strcspn(name_end, "&");
        if (decodes_to(pair, name_end, name)) {
            const char *text = name_end < end ? name_end + 1 : end;
            bool good = result == HTTP_QUERY_ABSENT && decode(text, end, &decoded) &&
                        decoded.bytes < value_bytes;
            result = good ? HTTP_QUERY_FOUND : HTTP_QUERY_MALFORMED;
        }
        pair = *end == '&' ? end + 1 : end;
    }
    value[0] = '\0';
    if (result == HTTP_QUERY_FOUND) {
        memcpy(value, buffer_text(&decoded), decoded.bytes + 1);
    }
    buffer_release(&decoded);
    return result;
}

const char *http_status_text(int status)
{
    static const struct {
        int status;
        const char *text;
    } texts[] = {
        {200, "OK"},
        {201, "Created"},
        {202, "Accepted"},
        {204, "No Content"},
        {301, "Moved Permanently"},
        {302, "Found"},
        {303, "See Other"},
        {304, "Not Modified"},
        {307, "Temporary Redirect"},
        {308, "Permanent Redirect"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {402, "Payment Required"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {406, "Not Acceptable"},
        {408, "Request Timeout"},
        {409, "Conflict"},
        {410, "Gone"},
        {412, "Precondition Failed"},
        {413, "Content Too Large"},
        {414, "URI Too Long"},
        {415, "Unsupported Media Type"},
        {417, "Expectation Failed"},
        {422, "Unprocessable Content"},
        {426, "Upgrade Required"},
        {429, "Too Many Requests"},
        {431, "Request Header Fields Too Large"},
        {451, "Unavailable For Legal Reasons"},
        {500, "Internal Server Error"},
        {501, "Not Implemented"},
        {502, "Bad Gateway"},
        {503, "Service Unavailable"},
        {504, "Gateway Timeout"},
        {505, "HTTP Version Not Supported"},
    };
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        if (texts[i].status == status) {
            return texts[i].text;
        }
    }
    return "Unknown";
}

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
