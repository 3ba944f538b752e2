#include "api/rest/client_address.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "ledger/money/amount.h"

#define CIDR_SEPARATORS ", "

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
    for (text += strspn(text, CIDR_SEPARATORS); *text != '\0';
         text += strspn(text, CIDR_SEPARATORS)) {
        size_t length = strcspn(text, CIDR_SEPARATORS);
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

#define SEPARATORS ", \t"
#define AUTHORITY "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]"

/* What follows "scheme://" in the first `length` bytes, or NULL if they are not an origin. */
static const char *authority_of(const char *origin, size_t length)
{
    const char *mark = memmem(origin, length, "://", strlen("://"));
    if (mark == NULL || mark == origin || length >= ORIGIN_SIZE) {
        return NULL;
    }
    const char *authority = mark + strlen("://");
    bool plain = strspn(origin, AUTHORITY) == (size_t)(mark - origin) + 1 &&
                 authority + strspn(authority, AUTHORITY) == origin + length;
    return plain && authority < origin + length ? authority : NULL;
}

bool origins_valid(const char *list)
{
    if (strcmp(list, "*") == 0) {
        return true;
    }
    for (list += strspn(list, SEPARATORS); *list != '\0'; list += strspn(list, SEPARATORS)) {
        size_t length = strcspn(list, SEPARATORS);
        if (authority_of(list, length) == NULL) {
            return false;
        }
        list += length;
    }
    return true;
}

static bool origin_allowed(const char *list, const char *origin, const char *host)
{
    const char *authority = authority_of(origin, strlen(origin));
    if (authority == NULL) {
        /* What a browser sends for a page from a file, or in a sandboxed frame. */
        return strcmp(origin, "null") == 0 && strcmp(list, "*") == 0;
    }
    /* A page that this very address served is our own. */
    if (strcmp(list, "*") == 0 || (host != NULL && strcasecmp(authority, host) == 0)) {
        return true;
    }
    for (list += strspn(list, SEPARATORS); *list != '\0'; list += strspn(list, SEPARATORS)) {
        size_t length = strcspn(list, SEPARATORS);
        if (length == strlen(origin) && strncasecmp(list, origin, length) == 0) {
            return true;
        }
        list += length;
    }
    return false;
}

/* Steps back through one X-Forwarded-For value for as long as `*ip` is a proxy that we trust. Each
 * proxy appends whom it heard from, so all before the first stranger is the stranger's own claim.
 */
static bool follow_hops(const struct cidr *trusted, const char *hops, struct ip *ip)
{
    const char *end = hops + strlen(hops);
    while (end > hops && cidr_contains(trusted, *ip)) {
        const char *start = end;
        while (start > hops && strchr(SEPARATORS, start[-1]) == NULL) {
            start--;
        }
        struct ip hop;
        if (start == end) {
            end--;
        } else if (ip_parse(start, (size_t)(end - start), &hop)) {
            *ip = hop;
            end = start;
        } else {
            return false;
        }
    }
    return true;
}

static void read_location(const char *header, const struct http_request *request, bool from_proxy,
                          char location[REGION_SIZE])
{
    if (header != NULL && !(from_proxy && http_request_header_count(request, header) == 1 &&
                            region_parse(http_request_header(request, header), location))) {
        (void)snprintf(location, REGION_SIZE, REGION_UNKNOWN);
    }
}

bool client_address_is_proxy(const struct proxy_settings *proxies, const char *socket_peer,
                             struct ip *ip)
{
    *ip = (struct ip){0};
    return ip_parse(socket_peer, strcspn(socket_peer, "%"), ip) &&
           cidr_contains(&proxies->trusted_proxies, *ip);
}

bool client_address_identify(const struct proxy_settings *proxies,
                             const struct http_request *request, struct peer *peer)
{
    *peer = (struct peer){0};
    struct ip ip;
    bool from_proxy = client_address_is_proxy(proxies, request->peer, &ip);
    read_location(proxies->location_header, request, from_proxy, peer->location);
    if (from_proxy) {
        for (size_t i = request->header_count; i-- > 0;) {
            if (strcasecmp(request->headers[i].name, "X-Forwarded-For") == 0 &&
                !follow_hops(&proxies->trusted_proxies, request->headers[i].value, &ip)) {
                break;
            }
        }
    }
    peer->address = ip_subscriber(ip);

    const char *origin = http_request_header(request, "Origin");
    if (origin == NULL) {
        return true;
    }
    if (http_request_header_count(request, "Origin") > 1 ||
        !origin_allowed(proxies->origins, origin, http_request_header(request, "Host"))) {
        return false;
    }
    (void)snprintf(peer->origin, sizeof peer->origin, "%s", origin);
    return true;
}
