/* One outgoing HTTP request, from the lookup to the last byte of its response. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/net/http/http.h"
#include "api/net/stream.h"
#include "api/net/url.h"

struct call_options {
    struct url url;
    struct tls_context *tls; /* for a secure URL */
    struct buffer request;   /* all of its bytes; the call takes them over */
    bool head_only;
    uint32_t timeout_ms;
    void *owner;

    /* Exactly one of these two fires, once, and never inside a call. The call then frees itself.
     * With a response comes its stream, which the owner must start again or abort. */
    void (*on_response)(void *owner, const struct http_response *response, struct stream *stream);
    void (*on_error)(void *owner, const char *error);
};

struct call;

/* With a `refusal`, nothing is sent and the call fails with that text. */
struct call *call_start(struct stream_group *group, const struct call_options *options,
                        const char *refusal);

/* Makes the call end in on_error. The first error given stands. */
void call_fail(struct call *call, const char *error);
