/* Outbound HTTP and HTTPS, by libcurl on a libuv loop. Never blocks.
 *
 * Certificates are checked against the system's authorities. A GET follows redirects, but only to
 * https; a POST follows none. The usual proxy variables apply, except to loopback hosts. Making a
 * fetcher makes the process ignore SIGPIPE. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/http/http.h"

enum {
    FETCH_DEFAULT_TIMEOUT_MS = 10000,
    FETCH_DEFAULT_RESPONSE_BYTES = 256 * 1024,
    FETCH_HEADER_BYTES = 64 * 1024, /* of a response and the redirects before it */
    FETCH_REDIRECTS_MAX = 3,
    FETCH_TRANSFERS_MAX = 128 /* under way at once */
};

enum fetch_method {
    FETCH_GET,
    FETCH_POST
};

/* Copied by fetch_start. */
struct fetch_request {
    enum fetch_method method;
    const char *url;
    const struct http_header *headers;
    size_t header_count;
    const char *body; /* of a POST; may be NULL if body_bytes is 0 */
    size_t body_bytes;
    uint32_t timeout_ms;   /* for the whole exchange; 0 takes the default */
    size_t response_bytes; /* the longest body accepted; 0 takes the default */
};

enum fetch_outcome {
    FETCH_ANSWERED, /* with any status */
    FETCH_INVALID,  /* a URL that is not http or https, or a header that is unsafe to send */
    FETCH_FAILED,
    FETCH_TIMED_OUT,
    FETCH_TOO_LARGE,
    FETCH_BUSY,
    FETCH_CLOSED,
};

/* Lives only as long as the callback it is given to. */
struct fetch_result {
    enum fetch_outcome outcome;
    const char *detail;            /* static, and quotes nothing */
    struct http_response response; /* zeroed unless answered; the body is followed by a NUL */
};

enum fetch_url_kind {
    FETCH_URL_INVALID,
    FETCH_URL_HTTP,
    FETCH_URL_LOOPBACK_HTTP, /* localhost, 127.0.0.0/8 or [::1] */
    FETCH_URL_HTTPS,
};

/* Judged by the parser that a transfer uses, so the two cannot disagree about the host. */
enum fetch_url_kind fetch_url_kind(const char *url);

struct fetcher;

/* An idle fetcher does not keep the loop alive. */
struct fetcher *fetcher_new(uv_loop_t *loop);

/* `done` fires exactly once, never inside a call to this module, and may call anything but
 * fetcher_free. */
void fetch_start(struct fetcher *fetcher, const struct fetch_request *request,
                 void (*done)(void *context, const struct fetch_result *result), void *context);

/* Ends every transfer, and any later one, with FETCH_CLOSED. Idempotent. */
void fetcher_close(struct fetcher *fetcher);

/* After the close, once the loop has run dry. Accepts NULL. */
void fetcher_free(struct fetcher *fetcher);
