/* Resolves a host off the loop, and connects to each of its addresses in turn until one answers. */
#pragma once

#include "api/net/stream.h"
#include "api/net/url.h"

struct tcp_connect;

/* Unless cancelled, `on_done` fires exactly once, with a stream that has not been started or with
 * an error text. The dial then frees itself. */
struct tcp_connect *
tcp_connect_start(struct stream_group *group, const struct url_endpoint *endpoint,
                  void (*on_done)(void *owner, struct stream *stream, const char *error),
                  void *owner);

/* After this the dial touches neither its owner nor the group. A lookup that has begun cannot be
 * interrupted, and keeps the loop alive until it ends. */
void tcp_connect_cancel(struct tcp_connect *dial);
