#include "api/client/call.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/client/client.h"
#include "api/client/tcp_connect.h"
#include "api/net/http/http_parser.h"
#include "engine/base/memory.h"

enum {
    RESPONSE_HEADER_COUNT = 256
};

struct call {
    struct stream_group *group;
    struct call_options options;
    struct tcp_connect *dial;
    struct stream *stream;
    struct http_parser parser;
    struct task deadline;
    struct buffer error; /* empty until the call fails */
    uv_idle_t farewell;  /* never started: closing it defers an error that has no stream to close */
};

static void release(struct call *call)
{
    buffer_release(&call->options.request);
    buffer_release(&call->error);
    http_parser_release(&call->parser);
    free(call);
}

static void report_error(struct call *call)
{
    call->options.on_error(call->options.owner, call->error.data);
    release(call);
}

static void on_farewell(uv_handle_t *handle)
{
    report_error(handle->data);
}

void call_fail(struct call *call, const char *error)
{
    if (call->error.bytes > 0) {
        return;
    }
    const char *authority = call->options.url.authority;
    buffer_printf(&call->error, "%s%s%s", authority, authority[0] != '\0' ? ": " : "", error);
    task_cancel(&call->deadline);
    if (call->stream != NULL) {
        stream_abort(call->stream, 0);
        return;
    }
    if (call->dial != NULL) {
        tcp_connect_cancel(call->dial);
    }
    uv_idle_init(call->group->loop, &call->farewell);
    call->farewell.data = call;
    uv_close((uv_handle_t *)&call->farewell, on_farewell);
}

static void init_parser(struct call *call)
{
    http_parser_init(&call->parser,
                     call->options.head_only ? HTTP_PARSE_RESPONSE_TO_HEAD : HTTP_PARSE_RESPONSE,
                     (struct http_limits){
                         .header_bytes = NET_CLIENT_HEADER_BYTES,
                         .header_count = RESPONSE_HEADER_COUNT,
                         .body_bytes = NET_CLIENT_BODY_BYTES,
                     });
}

static void check_parser(struct call *call)
{
    if (call->parser.problem != NET_PROBLEM_NONE) {
        char text[NET_PROBLEM_BODY_BYTES];
        snprintf(text, sizeof text, "bad response. %s",
                 net_problem_describe(call->parser.problem)->detail);
        call_fail(call, text);
        return;
    }
    if (!call->parser.done) {
        return;
    }
    struct http_response response = http_parser_response(&call->parser);
    if (response.status < 200 && response.status != 101) {
        /* An interim response: the real one follows. */
        http_parser_release(&call->parser);
        init_parser(call);
        return;
    }
    task_cancel(&call->deadline);
    stream_start(call->stream, NULL, NULL);
    call->options.on_response(call->options.owner, &response, call->stream);
    release(call);
}

static size_t on_bytes(void *owner, const char *data, size_t bytes)
{
    struct call *call = owner;
    size_t used = http_parser_feed(&call->parser, data, bytes);
    check_parser(call);
    return used;
}

static void on_end(void *owner)
{
    struct call *call = owner;
    if (!call->parser.begun) {
        call_fail(call, "the connection closed without a response");
        return;
    }
    if (stream_is_truncated(call->stream)) {
        call_fail(call, "the connection was cut before the response was known to be whole");
        return;
    }
    http_parser_finish(&call->parser);
    check_parser(call);
}

static void on_closed(void *owner, int error)
{
    struct call *call = owner;
    if (error < 0) {
        call_fail(call, stream_explain(call->stream));
    }
    report_error(call);
}

static void on_dialed(void *owner, struct stream *stream, const char *error)
{
    static const struct stream_handlers handlers = {
        .on_bytes = on_bytes,
        .on_end = on_end,
        .on_closed = on_closed,
    };
    struct call *call = owner;
    call->dial = NULL;
    if (stream == NULL) {
        call_fail(call, error);
        return;
    }
    call->stream = stream;
    if (call->options.url.secure) {
        stream_secure(stream, tls_connect(call->options.tls, call->options.url.endpoint.host));
    }
    stream_start(stream, &handlers, call);
    *stream_output(stream) = buffer_take(&call->options.request);
}

static void on_deadline(void *owner)
{
    struct call *call = owner;
    char text[64];
    snprintf(text, sizeof text, "no %s within %u ms",
             call->stream != NULL ? "response" : "connection", call->options.timeout_ms);
    call_fail(call, text);
}

struct call *call_start(struct stream_group *group, const struct call_options *options,
                        const char *refusal)
{
    struct call *call = memory_zeroed(1, sizeof *call);
    call->group = group;
    call->options = *options;
    call->deadline = (struct task){.run = on_deadline, .owner = call};
    init_parser(call);
    if (refusal != NULL) {
        call_fail(call, refusal);
        return call;
    }
    scheduler_after(&group->scheduler, &call->deadline, options->timeout_ms);
    call->dial = tcp_connect_start(group, &options->url.endpoint, on_dialed, call);
    return call;
}
