/* Who is behind a request: their address and location, as far as listed proxies vouch for them,
 * and whether the page that sent it is one that we allow. Pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/net/http/http.h"
#include "lobby/seating/region.h"

enum {
    IP_BYTES = 16,
    CIDR_MAX = 64,
};

/* An IPv4 address is held in its IPv6-mapped form. */
struct ip {
    uint8_t bytes[IP_BYTES];
};

/* A list of networks, such as "10.0.0.0/8, ::1". */
struct cidr {
    int count;
    struct {
        struct ip ip;
        int bits;
    } entries[CIDR_MAX];
};

/* Also takes the forms with a port that some proxies send: 192.0.2.1:80 and [2001:db8::1]:80. */
bool ip_parse(const char *text, size_t length, struct ip *ip);

/* Equal for one IPv4 address, and for one IPv6 /64, which is what a single subscriber is given. */
uint64_t ip_subscriber(struct ip ip);

/* Whether it is that of 127.0.0.1 or ::1, as every client is behind an unlisted local proxy. */
bool subscriber_is_local(uint64_t subscriber);

/* The list may be empty. */
bool cidr_parse(const char *text, struct cidr *networks);
bool cidr_contains(const struct cidr *networks, struct ip ip);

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
    char location[REGION_SIZE]; /* "" with no location_header; else a region or REGION_UNKNOWN */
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
