/* Listening addresses and URLs, as text. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    URL_HOST_BYTES = 256,
    URL_AUTHORITY_BYTES = URL_HOST_BYTES + sizeof "[]:65535",
};

struct url_endpoint {
    char host[URL_HOST_BYTES]; /* without brackets */
    uint16_t port;
};

struct url {
    struct url_endpoint endpoint;
    char authority[URL_AUTHORITY_BYTES]; /* as written, for the Host header */
    const char *target;                  /* points into the text; may be empty or start with '?' */
    int target_bytes;
    bool secure;
};

/* "host:port" or "[IPv6]:port". */
bool url_parse_endpoint(const char *text, struct url_endpoint *endpoint);

/* "SCHEME://host[:port][/path][?query]" in printable ASCII. The scheme may have an "s"
 * added, which makes the URL secure. The port is 80, or 443 if secure, unless given. */
bool url_parse(const char *text, const char *scheme, struct url *url);
