/* IP addresses, and lists of networks such as "10.0.0.0/8, ::1". Pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    IP_BYTES = 16,
    CIDR_MAX = 64,
};

/* An IPv4 address is held in its IPv6-mapped form. */
struct ip {
    uint8_t bytes[IP_BYTES];
};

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
