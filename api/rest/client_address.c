#include "api/rest/client_address.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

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

static void read_location(const char *header, const struct http_request *request,
                          char location[REGION_SIZE])
{
    size_t count = header != NULL ? http_request_header_count(request, header) : 0;
    if (count > 1 ||
        (count == 1 && !region_parse(http_request_header(request, header), location))) {
        /* The proxy could not tell, which no list allows. */
        (void)snprintf(location, REGION_SIZE, "?");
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
    if (client_address_is_proxy(proxies, request->peer, &ip)) {
        read_location(proxies->location_header, request, peer->location);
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
