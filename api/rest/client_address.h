/* Who is behind a request: their address and location, as far as listed proxies vouch for them,
 * and whether the page that sent it is one that we allow. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/net/http/http.h"
#include "api/rest/cidr.h"
#include "lobby/seating/region.h"

enum {
    ORIGIN_SIZE = 128
};

struct proxy_settings {
    struct cidr trusted_proxies;
    const char *location_header; /* or NULL */
    const char *origins;         /* as origins_valid takes them */
};

struct peer {
    uint64_t address;           /* from ip_subscriber */
    char location[REGION_SIZE]; /* "" if none was reported */
    char origin[ORIGIN_SIZE];   /* "" unless a page sent the request, and is allowed to */
};

/* "*", or a list such as "https://example.com, http://localhost:3000". It may be empty. */
bool origins_valid(const char *list);

/* Whether the other end of a connection is a listed proxy. `ip` is its address, or zeros. */
bool client_address_is_proxy(const struct proxy_settings *proxies, const char *socket_peer,
                             struct ip *ip);

/* False if the request comes from a page that is not allowed. */
bool client_address_identify(const struct proxy_settings *proxies,
                             const struct http_request *request, struct peer *peer);
