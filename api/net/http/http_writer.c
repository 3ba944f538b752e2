#include "api/net/http/http_writer.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

bool http_is_token(const char *text)
{
    size_t bytes = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789!#$%&'*+-.^_`|~");
    return bytes > 0 && text[bytes] == '\0';
}

static bool is_one_line(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte != '\0'; byte++) {
        if ((*byte < ' ' && *byte != '\t') || *byte == 0x7F) {
            return false;
        }
    }
    return true;
}

static bool frames_message(const char *name)
{
    return strcasecmp(name, "Content-Length") == 0 || strcasecmp(name, "Transfer-Encoding") == 0 ||
           strcasecmp(name, "Connection") == 0;
}

bool http_headers_are_safe(const struct http_header *headers, size_t count,
                           const char *content_type)
{
    for (size_t i = 0; i < count; i++) {
        if (!http_is_token(headers[i].name) || frames_message(headers[i].name) ||
            !is_one_line(headers[i].value)) {
            return false;
        }
    }
    return content_type == NULL || is_one_line(content_type);
}

static void write_header(struct buffer *output, const char *name, const char *value)
{
    buffer_append_text(output, name);
    buffer_append_text(output, ": ");
    buffer_append_text(output, value);
    buffer_append_text(output, "\r\n");
}

/* The headers must be safe. `content_type` may be NULL. */
static void http_write_headers(struct buffer *output, const struct http_header *headers,
                               size_t count, const char *content_type)
{
    for (size_t i = 0; i < count; i++) {
        write_header(output, headers[i].name, headers[i].value);
    }
    if (content_type != NULL) {
        write_header(output, "Content-Type", content_type);
    }
}

/* The program stays in the "C" locale, whose day and month names are the ones HTTP wants. */
static void write_date(struct buffer *output, time_t now)
{
    struct tm parts;
    char date[sizeof "Thu, 01 Jan 1970 00:00:00 GMT"];
    if (gmtime_r(&now, &parts) != NULL &&
        strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", &parts) > 0) {
        write_header(output, "Date", date);
    }
}

static void write_connection(struct buffer *output, const struct http_response *response,
                             struct http_reply_mode reply_mode)
{
    if (http_response_header(response, "Upgrade") != NULL) {
        write_header(output, "Connection", reply_mode.keep_alive ? "Upgrade" : "close, Upgrade");
    } else if (!reply_mode.keep_alive) {
        write_header(output, "Connection", "close");
    }
    if (reply_mode.keep_alive && reply_mode.old_version) {
        write_header(output, "Connection", "keep-alive");
    }
}

static void write_start(struct buffer *output, const struct http_response *response, time_t now)
{
    assert(response->status >= 200 && response->status <= 599);
    buffer_printf(output, "HTTP/1.1 %d %s\r\n", response->status,
                  http_status_text(response->status));
    if (http_response_header(response, "Date") == NULL) {
        write_date(output, now);
    }
    http_write_headers(output, response->headers, response->header_count, response->content_type);
}

void http_write_response(struct buffer *output, const struct http_response *response,
                         struct http_reply_mode reply_mode, time_t now)
{
    bool has_body = response->status != 204 && response->status != 304;
    write_start(output, response, now);
    if (has_body) {
        buffer_printf(output, "Content-Length: %zu\r\n", response->body_bytes);
    }
    write_connection(output, response, reply_mode);
    buffer_append_text(output, "\r\n");
    if (has_body && !reply_mode.head_only) {
        buffer_append(output, response->body, response->body_bytes);
    }
}

void http_write_open_head(struct buffer *output, const struct http_response *response,
                          struct http_reply_mode reply_mode, time_t now)
{
    assert(!reply_mode.old_version || !reply_mode.keep_alive);
    write_start(output, response, now);
    if (!reply_mode.old_version) {
        write_header(output, "Transfer-Encoding", "chunked");
    }
    write_connection(output, response, reply_mode);
    buffer_append_text(output, "\r\n");
}

void http_write_piece(struct buffer *output, const char *data, size_t bytes,
                      struct http_reply_mode reply_mode)
{
    if (reply_mode.old_version) {
        buffer_append(output, data, bytes);
        return;
    }
    buffer_printf(output, "%zx\r\n", bytes);
    buffer_append(output, data, bytes);
    buffer_append_text(output, "\r\n");
}
