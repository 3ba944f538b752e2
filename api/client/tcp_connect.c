#include "api/client/tcp_connect.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/base/memory.h"

struct tcp_connect {
    struct stream_group *group;
    void (*on_done)(void *owner, struct stream *stream, const char *error); /* NULL if cancelled */
    void *owner;
    uv_getaddrinfo_t lookup;
    uv_connect_t attempt;
    struct addrinfo *addresses;
    const struct addrinfo *untried;
    struct stream *stream; /* NULL during the lookup */
};

static void release(struct tcp_connect *dial)
{
    uv_freeaddrinfo(dial->addresses);
    free(dial);
}

static void fail(struct tcp_connect *dial, const char *step, int error)
{
    char text[128];
    snprintf(text, sizeof text, "cannot %s: %s", step, uv_strerror(error));
    dial->on_done(dial->owner, NULL, text);
    release(dial);
}

static void on_connected(uv_connect_t *attempt, int error);

static void try_next(struct tcp_connect *dial, int error)
{
    while (dial->untried != NULL) {
        const struct sockaddr *address = dial->untried->ai_addr;
        dial->untried = dial->untried->ai_next;
        dial->stream = stream_new(dial->group);
        error = uv_tcp_connect(&dial->attempt, stream_tcp(dial->stream), address, on_connected);
        if (error == 0) {
            return;
        }
        stream_abort(dial->stream, error);
    }
    fail(dial, "connect", error);
}

static void on_connected(uv_connect_t *attempt, int error)
{
    struct tcp_connect *dial = attempt->data;
    if (dial->on_done == NULL) {
        release(dial);
    } else if (error < 0) {
        stream_abort(dial->stream, error);
        try_next(dial, error);
    } else {
        dial->on_done(dial->owner, dial->stream, NULL);
        release(dial);
    }
}

static void on_resolved(uv_getaddrinfo_t *lookup, int error, struct addrinfo *addresses)
{
    struct tcp_connect *dial = lookup->data;
    dial->addresses = addresses;
    dial->untried = addresses;
    if (dial->on_done == NULL) {
        release(dial);
    } else if (error < 0) {
        fail(dial, "resolve the host", error);
    } else {
        try_next(dial, UV_EAI_NODATA);
    }
}

struct tcp_connect *
tcp_connect_start(struct stream_group *group, const struct url_endpoint *endpoint,
                  void (*on_done)(void *owner, struct stream *stream, const char *error),
                  void *owner)
{
    struct tcp_connect *dial = memory_zeroed(1, sizeof *dial);
    dial->group = group;
    dial->on_done = on_done;
    dial->owner = owner;
    dial->lookup.data = dial;
    dial->attempt.data = dial;

    char port[sizeof "65535"];
    snprintf(port, sizeof port, "%u", endpoint->port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    /* With a host that url.h has passed, only a lack of memory fails here. */
    if (uv_getaddrinfo(group->loop, &dial->lookup, on_resolved, endpoint->host, port, &hints) < 0) {
        abort();
    }
    return dial;
}

void tcp_connect_cancel(struct tcp_connect *dial)
{
    dial->on_done = NULL;
    if (dial->stream != NULL) {
        stream_abort(dial->stream, UV_ECANCELED);
    } else {
        uv_cancel((uv_req_t *)&dial->lookup);
    }
}
