/* llhttp limits no sizes, and its versions differ in what they let through. So the rules that
 * decide where a message ends are checked here as well: llhttp is fed a line at a time outside
 * the body, each line is looked at first, and its reading of the framing must match ours. */
#include "api/net/http/http_parser.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"

enum {
    LLHTTP_SKIP_BODY = 1
};

static int refuse(struct http_parser *parser, enum net_problem problem)
{
    parser->problem = problem;
    return -1;
}

static int on_message_begin(llhttp_t *llhttp)
{
    struct http_parser *parser = llhttp->data;
    parser->begun = true;
    return 0;
}

/* Trailers come through here too, and are dropped. */
static int on_head_text(llhttp_t *llhttp, const char *text, size_t bytes)
{
    struct http_parser *parser = llhttp->data;
    if (!parser->has_head) {
        buffer_append(&parser->head, text, bytes);
    }
    return 0;
}

static int on_url_complete(llhttp_t *llhttp)
{
    struct http_parser *parser = llhttp->data;
    parser->has_target = true;
    parser->reply_mode.head_only = llhttp->method == HTTP_HEAD;
    return on_head_text(llhttp, "", 1);
}

static int on_name_complete(llhttp_t *llhttp)
{
    return on_head_text(llhttp, "", 1);
}

static int on_value_complete(llhttp_t *llhttp)
{
    struct http_parser *parser = llhttp->data;
    if (parser->has_head) {
        return 0;
    }
    if (++parser->header_count > parser->limits.header_count) {
        return refuse(parser, NET_PROBLEM_HEADER_SIZE);
    }
    /* The NUL after the name stops this. */
    struct buffer *head = &parser->head;
    while (head->data[head->bytes - 1] == ' ' || head->data[head->bytes - 1] == '\t') {
        head->bytes--;
    }
    return on_head_text(llhttp, "", 1);
}

static bool index_headers(struct http_parser *parser)
{
    parser->headers = memory_zeroed(1, (parser->header_count + 1) * sizeof *parser->headers);
    const char *text = buffer_text(&parser->head);
    if (parser->has_target) {
        text += strlen(text) + 1;
    }
    for (size_t i = 0; i < parser->header_count; i++) {
        const char *value = text + strlen(text) + 1;
        if (!http_is_token(text)) {
            return false;
        }
        parser->headers[i] = (struct http_header){text, value};
        text = value + strlen(value) + 1;
    }
    return true;
}

static bool split_target(struct http_parser *parser)
{
    char *target = parser->head.data;
    for (const unsigned char *byte = (unsigned char *)target; *byte != '\0'; byte++) {
        if (*byte <= ' ' || *byte > '~') {
            return false;
        }
    }
    if (strncasecmp(target, "http://", strlen("http://")) == 0 ||
        strncasecmp(target, "https://", strlen("https://")) == 0) {
        target = strstr(target, "//") + 2;
        target += strcspn(target, "/?#");
    } else if (target[0] != '/' &&
               !(strcmp(target, "*") == 0 && parser->llhttp.method == HTTP_OPTIONS)) {
        return false;
    }
    target[strcspn(target, "#")] = '\0';
    char *query = target + strcspn(target, "?");
    if (*query == '?') {
        *query++ = '\0';
    }
    parser->path = target[0] != '\0' ? target : "/";
    parser->query = query;
    return true;
}

static bool framing_is_plain(const struct http_parser *parser, const struct http_request *request)
{
    size_t lengths = http_request_header_count(request, "Content-Length");
    size_t encodings = http_request_header_count(request, "Transfer-Encoding");
    if (lengths + encodings > 1 || (lengths > 0) != !!(parser->llhttp.flags & F_CONTENT_LENGTH) ||
        (encodings > 0) != !!(parser->llhttp.flags & F_CHUNKED)) {
        return false;
    }
    if (lengths > 0) {
        const char *length = http_request_header(request, "Content-Length");
        return length[0] != '\0' && length[strspn(length, "0123456789")] == '\0';
    }
    return encodings == 0 ||
           (!parser->reply_mode.old_version &&
            strcasecmp(http_request_header(request, "Transfer-Encoding"), "chunked") == 0);
}

static enum net_problem check_request(struct http_parser *parser)
{
    if (!parser->has_target || parser->llhttp.method == HTTP_CONNECT || !split_target(parser)) {
        return NET_PROBLEM_MALFORMED;
    }
    struct http_request request = http_parser_request(parser);
    if (!framing_is_plain(parser, &request)) {
        return NET_PROBLEM_FRAMING;
    }
    size_t hosts = http_request_header_count(&request, "Host");
    if (hosts > 1 || (hosts == 0 && !parser->reply_mode.old_version)) {
        return NET_PROBLEM_HOST;
    }
    const char *expect = http_request_header(&request, "Expect");
    if (expect != NULL && strcasecmp(expect, "100-continue") != 0) {
        return NET_PROBLEM_EXPECTATION;
    }
    parser->expects_continue = expect != NULL && !parser->reply_mode.old_version;
    return NET_PROBLEM_NONE;
}

static int expect_body(struct http_parser *parser, uint64_t bytes)
{
    if (bytes > parser->limits.body_bytes - parser->body.bytes) {
        return refuse(parser, NET_PROBLEM_BODY_SIZE);
    }
    parser->body_left = bytes;
    return 0;
}

static int on_headers_complete(llhttp_t *llhttp)
{
    struct http_parser *parser = llhttp->data;
    parser->has_head = true;
    if (llhttp->http_major != 1 || llhttp->http_minor > 1) {
        return refuse(parser, NET_PROBLEM_VERSION);
    }
    if (!index_headers(parser)) {
        return refuse(parser, NET_PROBLEM_MALFORMED);
    }
    parser->reply_mode.old_version = llhttp->http_minor == 0;
    parser->reply_mode.keep_alive = llhttp_should_keep_alive(llhttp) != 0;
    /* An offer to upgrade is the handler's to take. Until then this is an ordinary message. */
    llhttp->upgrade = 0;

    if (parser->kind == HTTP_PARSE_RESPONSE_HEAD) {
        return LLHTTP_SKIP_BODY;
    }
    enum net_problem problem = check_request(parser);
    if (problem != NET_PROBLEM_NONE) {
        return refuse(parser, problem);
    }
    return expect_body(parser, (llhttp->flags & F_CHUNKED) != 0 ? 0 : llhttp->content_length);
}

static int on_chunk_header(llhttp_t *llhttp)
{
    return expect_body(llhttp->data, llhttp->content_length);
}

static int on_body(llhttp_t *llhttp, const char *data, size_t bytes)
{
    struct http_parser *parser = llhttp->data;
    if (bytes > parser->limits.body_bytes - parser->body.bytes) {
        return refuse(parser, NET_PROBLEM_BODY_SIZE);
    }
    buffer_append(&parser->body, data, bytes);
    return 0;
}

static int on_message_complete(llhttp_t *llhttp)
{
    struct http_parser *parser = llhttp->data;
    parser->done = true;
    return HPE_PAUSED;
}

void http_parser_init(struct http_parser *parser, enum http_parser_kind kind,
                      struct http_limits limits)
{
    static const llhttp_settings_t settings = {
        .on_message_begin = on_message_begin,
        .on_url = on_head_text,
        .on_url_complete = on_url_complete,
        .on_header_field = on_head_text,
        .on_header_field_complete = on_name_complete,
        .on_header_value = on_head_text,
        .on_header_value_complete = on_value_complete,
        .on_headers_complete = on_headers_complete,
        .on_chunk_header = on_chunk_header,
        .on_body = on_body,
        .on_message_complete = on_message_complete,
    };
    *parser = (struct http_parser){.kind = kind, .limits = limits, .last_byte = '\n'};
    llhttp_init(&parser->llhttp, kind == HTTP_PARSE_REQUEST ? HTTP_REQUEST : HTTP_RESPONSE,
                &settings);
    parser->llhttp.data = parser;
}

/* Refuses a CR or an LF on its own, a NUL, and a folded line. */
static enum net_problem check_framing_byte(struct http_parser *parser, char byte)
{
    char last = parser->last_byte;
    parser->last_byte = byte;
    if ((last == '\r') != (byte == '\n') || byte == '\0' ||
        (last == '\n' && (byte == ' ' || byte == '\t'))) {
        return NET_PROBLEM_MALFORMED;
    }
    if (++parser->framing_bytes > parser->limits.header_bytes) {
        return NET_PROBLEM_HEADER_SIZE;
    }
    return NET_PROBLEM_NONE;
}

/* How many bytes llhttp may have next: body data, or a line as far as it is sound. */
static size_t measure_piece(struct http_parser *parser, const char *data, size_t bytes,
                            enum net_problem *after)
{
    if (parser->body_left > 0) {
        size_t piece = bytes < parser->body_left ? bytes : (size_t)parser->body_left;
        parser->body_left -= piece;
        parser->framing_bytes = 0;
        return piece;
    }
    for (size_t i = 0; i < bytes; i++) {
        *after = check_framing_byte(parser, data[i]);
        if (*after != NET_PROBLEM_NONE) {
            return i;
        }
        if (data[i] == '\n') {
            return i + 1;
        }
    }
    return bytes;
}

static enum net_problem translate(llhttp_errno_t error)
{
    switch (error) {
    case HPE_UNEXPECTED_CONTENT_LENGTH:
    case HPE_INVALID_CONTENT_LENGTH:
    case HPE_INVALID_TRANSFER_ENCODING:
        return NET_PROBLEM_FRAMING;
    case HPE_INVALID_VERSION:
        return NET_PROBLEM_VERSION;
    default:
        return NET_PROBLEM_MALFORMED;
    }
}

size_t http_parser_feed(struct http_parser *parser, const char *data, size_t bytes)
{
    size_t used = 0;
    while (used < bytes && !parser->done && parser->problem == NET_PROBLEM_NONE) {
        enum net_problem after = NET_PROBLEM_NONE;
        size_t piece = measure_piece(parser, data + used, bytes - used, &after);
        llhttp_errno_t error = llhttp_execute(&parser->llhttp, data + used, piece);
        used += piece;
        if (!parser->done && parser->problem == NET_PROBLEM_NONE) {
            parser->problem = error != HPE_OK ? translate(error) : after;
        }
    }
    if (parser->problem == NET_PROBLEM_HEADER_SIZE && parser->kind == HTTP_PARSE_REQUEST &&
        !parser->has_target) {
        parser->problem = NET_PROBLEM_TARGET_SIZE;
    }
    return used;
}

void http_parser_finish(struct http_parser *parser)
{
    if (!parser->done && parser->problem == NET_PROBLEM_NONE) {
        parser->problem = NET_PROBLEM_TRUNCATED;
    }
}

struct http_request http_parser_request(const struct http_parser *parser)
{
    assert(parser->has_head && parser->kind == HTTP_PARSE_REQUEST);
    return (struct http_request){
        .method = llhttp_method_name((llhttp_method_t)parser->llhttp.method),
        .path = parser->path,
        .query = parser->query,
        .headers = parser->headers,
        .header_count = parser->header_count,
        .body = buffer_text(&parser->body),
        .body_bytes = parser->body.bytes,
    };
}

struct http_response http_parser_response(const struct http_parser *parser)
{
    assert(parser->done && parser->kind != HTTP_PARSE_REQUEST);
    return (struct http_response){
        .status = parser->llhttp.status_code,
        .headers = parser->headers,
        .header_count = parser->header_count,
        .content_type = http_headers_find(parser->headers, parser->header_count, "Content-Type"),
        .body = buffer_text(&parser->body),
        .body_bytes = parser->body.bytes,
    };
}

void http_parser_release(struct http_parser *parser)
{
    buffer_release(&parser->head);
    buffer_release(&parser->body);
    free(parser->headers);
    parser->headers = NULL;
}
