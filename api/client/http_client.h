/* Outbound HTTP and HTTPS, by libcurl on a libuv loop. Never blocks.
 *
 * Certificates are checked against the system's authorities. A GET follows redirects, but only to
 * https; a POST follows none. The usual proxy variables apply, except to loopback hosts. Making a
 * client makes the process ignore SIGPIPE. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

#include "api/net/http/http.h"

enum {
    HTTP_CLIENT_DEFAULT_TIMEOUT_MS = 10000,
    HTTP_CLIENT_DEFAULT_RESPONSE_BYTES = 256 * 1024,
    HTTP_CLIENT_HEADER_BYTES = 64 * 1024, /* of a response and the redirects before it */
    HTTP_CLIENT_REDIRECTS_MAX = 3,
    HTTP_CLIENT_TRANSFERS_MAX = 128 /* under way at once */
};

enum http_client_method {
    HTTP_CLIENT_GET,
    HTTP_CLIENT_POST
};

/* Copied by http_client_send. */
struct http_client_request {
    enum http_client_method method;
    const char *url;
    const struct http_header *headers;
    size_t header_count;
    const char *body; /* of a POST; may be NULL if body_bytes is 0 */
    size_t body_bytes;
    uint32_t timeout_ms;   /* for the whole exchange; 0 takes the default */
    size_t response_bytes; /* the longest body accepted; 0 takes the default */
    /* A final status is the answer, whatever follows it. The body is not waited for. */
    bool status_only;
    /* To a server that the user named: no proxy, redirect or kept connection. SSL_CERT_FILE and
     * SSL_CERT_DIR name authorities to trust, and an error's detail is specific. */
    bool from_command;
};

enum http_client_outcome {
    HTTP_CLIENT_ANSWERED, /* with any status */
    HTTP_CLIENT_INVALID,  /* a URL that is not http or https, or a header that is unsafe to send */
    HTTP_CLIENT_FAILED,
    HTTP_CLIENT_TIMED_OUT,
    HTTP_CLIENT_TOO_LARGE,
    HTTP_CLIENT_BUSY,
    HTTP_CLIENT_CLOSED,
};

/* Lives only as long as the callback it is given to. */
struct http_client_result {
    enum http_client_outcome outcome;
    const char *detail;            /* static and quotes nothing, unless from_command */
    struct http_response response; /* zeroed unless answered; the body is followed by a NUL */
    int64_t retry_after_s;         /* what an answer's Retry-After asks for, or 0 */
};

struct http_client;

/* An idle client does not keep the loop alive. */
struct http_client *http_client_new(uv_loop_t *loop);

/* `done` fires exactly once, never inside a call to this module, and may call anything but
 * http_client_free. */
void http_client_send(struct http_client *client, const struct http_client_request *request,
                      void (*done)(void *context, const struct http_client_result *result),
                      void *context);

/* Ends every transfer, and any later one, with HTTP_CLIENT_CLOSED. Idempotent. */
void http_client_close(struct http_client *client);

/* After the close, once the loop has run dry. Accepts NULL. */
void http_client_free(struct http_client *client);
