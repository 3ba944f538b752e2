#include "api/rest/cidr.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "ledger/money/amount.h"

#define SEPARATORS ", "

enum {
    MAPPED_BYTES = 12,
    TEXT_SIZE = INET6_ADDRSTRLEN + sizeof "[]:65535",
};

static const struct ip MAPPED = {{[10] = 0xff, [11] = 0xff}};

static bool copy_text(char copy[TEXT_SIZE], const char *text, size_t length)
{
    return length < TEXT_SIZE && snprintf(copy, TEXT_SIZE, "%.*s", (int)length, text) > 0;
}

static bool parse_bare(const char *text, struct ip *ip)
{
    *ip = MAPPED;
    return inet_pton(AF_INET, text, ip->bytes + MAPPED_BYTES) == 1 ||
           inet_pton(AF_INET6, text, ip->bytes) == 1;
}

static bool is_port_or_nothing(const char *text)
{
    int64_t port = 0;
    return *text == '\0' || (*text == ':' && amount_parse(text + 1, &port) && port <= UINT16_MAX);
}

bool ip_parse(const char *text, size_t length, struct ip *ip)
{
    char copy[TEXT_SIZE];
    if (!copy_text(copy, text, length)) {
        return false;
    }
    if (parse_bare(copy, ip)) {
        return true;
    }
    bool bracketed = copy[0] == '[';
    char *end = strchr(copy, bracketed ? ']' : ':');
    if (end == NULL || !is_port_or_nothing(end + bracketed)) {
        return false;
    }
    *end = '\0';
    return parse_bare(copy + bracketed, ip);
}

uint64_t ip_subscriber(struct ip ip)
{
    /* The second half of a mapped address starts with zeros, as no routed IPv6 prefix does. */
    bool mapped = memcmp(ip.bytes, MAPPED.bytes, MAPPED_BYTES) == 0;
    uint64_t half = 0;
    memcpy(&half, ip.bytes + (mapped ? sizeof half : 0), sizeof half);
    return half;
}

bool subscriber_is_local(uint64_t subscriber)
{
    struct ip localhost = MAPPED;
    memcpy(localhost.bytes + MAPPED_BYTES, (uint8_t[]){127, 0, 0, 1}, 4);
    return subscriber == 0 || subscriber == ip_subscriber(localhost);
}

static bool add_network(struct cidr *networks, char *text)
{
    int64_t most = strchr(text, ':') != NULL ? IP_BYTES * CHAR_BIT : 32;
    int64_t bits = most;
    char *slash = strchr(text, '/');
    if (slash != NULL) {
        *slash = '\0';
    }
    if (networks->count == CIDR_MAX || (slash != NULL && !amount_parse(slash + 1, &bits)) ||
        bits > most || !parse_bare(text, &networks->entries[networks->count].ip)) {
        return false;
    }
    networks->entries[networks->count++].bits = IP_BYTES * CHAR_BIT - (int)(most - bits);
    return true;
}

bool cidr_parse(const char *text, struct cidr *networks)
{
    networks->count = 0;
    for (text += strspn(text, SEPARATORS); *text != '\0'; text += strspn(text, SEPARATORS)) {
        size_t length = strcspn(text, SEPARATORS);
        char entry[TEXT_SIZE];
        if (!copy_text(entry, text, length) || !add_network(networks, entry)) {
            return false;
        }
        text += length;
    }
    return true;
}

static bool share_prefix(const struct ip *a, const struct ip *b, int bits)
{
    size_t whole = (size_t)bits / CHAR_BIT;
    int rest = bits % CHAR_BIT;
    return memcmp(a->bytes, b->bytes, whole) == 0 &&
           (rest == 0 || (a->bytes[whole] ^ b->bytes[whole]) >> (CHAR_BIT - rest) == 0);
}

bool cidr_contains(const struct cidr *networks, struct ip ip)
{
    for (int i = 0; i < networks->count; i++) {
        if (share_prefix(&networks->entries[i].ip, &ip, networks->entries[i].bits)) {
            return true;
        }
    }
    return false;
}
