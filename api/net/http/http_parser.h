/* Reads one HTTP/1 request, or the head of a response, through llhttp, within limits. Pure. */
#pragma once

#include <llhttp.h>
#include <stdbool.h>
#include <stdint.h>

#include "api/net/buffer.h"
#include "api/net/http/http.h"
#include "api/net/http/http_writer.h"

struct http_limits {
    size_t header_bytes;
    size_t header_count;
    size_t body_bytes;
};

enum http_parser_kind {
    HTTP_PARSE_REQUEST,
    HTTP_PARSE_RESPONSE_HEAD, /* all that a WebSocket handshake needs */
};

struct http_parser {
    /* For the caller to read after each feed. */
    bool begun; /* blank lines before a message do not begin it */
    bool done;
    enum net_problem problem;
    bool expects_continue;
    struct http_reply_mode reply_mode;

    llhttp_t llhttp;
    enum http_parser_kind kind;
    struct http_limits limits;
    bool has_target;
    bool has_head;
    char last_byte;       /* of those outside the body */
    size_t framing_bytes; /* since the message began or last had body data */
    uint64_t body_left;   /* of the body or of this chunk */
    struct buffer head;   /* the target, then names and values, each ending in a NUL */
    struct buffer body;
    struct http_header *headers;
    size_t header_count;
    const char *path;
    const char *query;
};

void http_parser_init(struct http_parser *parser, enum http_parser_kind kind,
                      struct http_limits limits);

/* Reads until the message is done or has a problem, and returns how many bytes that took. */
size_t http_parser_feed(struct http_parser *parser, const char *data, size_t bytes);

/* The input has ended. A message that is not done is then truncated. */
void http_parser_finish(struct http_parser *parser);

/* Once done. The result points into memory that lasts until the release, even if the parser is
 * moved. `peer` is left NULL. */
struct http_request http_parser_request(const struct http_parser *parser);
struct http_response http_parser_response(const struct http_parser *parser);

void http_parser_release(struct http_parser *parser);
