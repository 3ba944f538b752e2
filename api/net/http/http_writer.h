/* Turns HTTP messages into bytes. Pure. Text that could end a line early is never written. */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "api/net/buffer.h"
#include "api/net/http/http.h"

/* What a request decides about its response. */
struct http_reply_mode {
    bool head_only;
    bool keep_alive;
    bool old_version; /* HTTP/1.0, where staying open has to be announced */
};

/* Whether `text` may be a method or a header's name. */
bool http_is_token(const char *text);

/* False if a header is not plain text on one line, or is one that frames the message. */
bool http_headers_are_safe(const struct http_header *headers, size_t count,
                           const char *content_type);

void http_write_response(struct buffer *output, const struct http_response *response,
                         struct http_reply_mode reply_mode, time_t now);

/* For a body of unknown length: the head, any pieces, and then a piece of no bytes. HTTP/1.0 has no
 * chunks, so there the connection's end must end the body. */
void http_write_open_head(struct buffer *output, const struct http_response *response,
                          struct http_reply_mode reply_mode, time_t now);
void http_write_piece(struct buffer *output, const char *data, size_t bytes,
                      struct http_reply_mode reply_mode);
