/* URLs, read by libcurl's parser, so that a check and a transfer cannot disagree about the host. */
#pragma once

#include <stdbool.h>

#include "api/net/buffer.h"

enum {
    URL_HOST_SIZE = 256,
    URL_PORT_NONE = -1,
};

struct url {
    char host[URL_HOST_SIZE]; /* an IPv6 address keeps its brackets */
    int port;
    bool secure;
    bool has_login;
};

/* Accepts `scheme`, and `scheme` with an "s", which is secure. Appends the path and the query to
 * `target`, unless that is NULL. */
bool url_parse(const char *text, const char *scheme, struct url *url, struct buffer *target);

/* localhost, 127.0.0.0/8 or [::1]. */
bool url_is_loopback(const struct url *url);

enum url_kind {
    URL_INVALID,
    URL_HTTP,
    URL_LOOPBACK_HTTP,
    URL_HTTPS,
};

enum url_kind url_kind(const char *text);

/* Both give text for free(). The first adds NAME=VALUE to the query of a valid URL. */
char *url_with_parameter(const char *text, const char *parameter);
char *url_escape(const char *text);
