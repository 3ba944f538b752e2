/* HTTP requests and responses as plain values. Nothing here touches a socket. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct http_header {
    const char *name;
    const char *value;
};

/* Every pointer is to NUL-terminated text that lives only as long as its callback. */
struct http_request {
    const char *method; /* as sent: a router serves "HEAD" as "GET", and its body is left off */
    const char *path;   /* still percent-encoded; starts with '/', or is "*" */
    const char *query;  /* what follows '?', still percent-encoded; "" if nothing does */
    const char *peer;   /* the other end's IP address, without port or brackets */
    const struct http_header *headers; /* in the order sent, values trimmed, no trailers */
    size_t header_count;
    const char *body; /* "" if there is none; may itself hold NUL bytes */
    size_t body_bytes;
};

/* Date, Content-Length and Connection are written by this layer. */
struct http_response {
    int status; /* 200 to 599 */
    const struct http_header *headers;
    size_t header_count;
    const char *content_type; /* or NULL */
    const char *body;         /* may be NULL if body_bytes is 0 */
    size_t body_bytes;
    uint32_t delay_ms; /* for http_reply: it goes out that much later, to slow a client down */
};

/* The value of the first header called `name`, in any case, or NULL. */
const char *http_request_header(const struct http_request *request, const char *name);
const char *http_response_header(const struct http_response *response, const char *name);

/* How many headers are called `name`. More than one Authorization, say, is worth refusing. */
size_t http_request_header_count(const struct http_request *request, const char *name);

/* The same, over a bare array. */
const char *http_headers_find(const struct http_header *headers, size_t count, const char *name);

/* Whether any header called `name` has `token` in its comma-separated list, in any case. */
bool http_headers_list(const struct http_header *headers, size_t count, const char *name,
                       const char *token);

enum http_query_result {
    HTTP_QUERY_FOUND,
    HTTP_QUERY_ABSENT,
    HTTP_QUERY_MALFORMED, /* a bad escape, a NUL, not UTF-8, too long for `value`, or given twice */
};

/* Decodes the query parameter `name` into `value`, which is left empty unless it is found. */
enum http_query_result http_request_query(const struct http_request *request, const char *name,
                                          char *value, size_t value_bytes);

/* "Not Found" for 404. Never NULL. */
const char *http_status_text(int status);

/* The errors that this layer finds and answers by itself. problem.c has the table. */

enum net_problem {
    NET_PROBLEM_NONE,
    NET_PROBLEM_MALFORMED,
    NET_PROBLEM_FRAMING,
    NET_PROBLEM_HOST,
    NET_PROBLEM_TRUNCATED,
    NET_PROBLEM_HANDSHAKE,
    NET_PROBLEM_REQUEST_TIMEOUT,
    NET_PROBLEM_BODY_SIZE,
    NET_PROBLEM_TARGET_SIZE,
    NET_PROBLEM_EXPECTATION,
    NET_PROBLEM_UPGRADE,
    NET_PROBLEM_HEADER_SIZE,
    NET_PROBLEM_BAD_REPLY,
    NET_PROBLEM_CONNECTIONS,
    NET_PROBLEM_REPLY_TIMEOUT,
    NET_PROBLEM_SHUTTING_DOWN,
    NET_PROBLEM_VERSION,
    NET_PROBLEM_COUNT,
};

struct net_problem_entry {
    int status;
    const char *code;
    const char *detail;
};

const struct net_problem_entry *net_problem_describe(enum net_problem problem);

enum {
    NET_PROBLEM_BODY_BYTES = 384
};

/* The RFC 9457 response, which points into `body`. */
struct http_response net_problem_response(enum net_problem problem,
                                          char body[NET_PROBLEM_BODY_BYTES]);
