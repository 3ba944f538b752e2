#include "api/net/url.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    PLAIN_PORT = 80,
    SECURE_PORT = 443,
    TARGET_BYTES = 64 * 1024
};

/* Returns what follows the host, or NULL. */
static const char *parse_host(const char *text, char host[URL_HOST_BYTES])
{
    bool bracketed = text[0] == '[';
    text += bracketed;
    size_t bytes = bracketed ? strspn(text, "0123456789abcdefABCDEF:.")
                             : strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                            "0123456789-._");
    if (bytes == 0 || bytes >= URL_HOST_BYTES || (bracketed && text[bytes] != ']')) {
        return NULL;
    }
    memcpy(host, text, bytes);
    host[bytes] = '\0';
    return text + bytes + bracketed;
}

static bool parse_port(const char *text, uint16_t *port)
{
    if (*text++ != ':') {
        return false;
    }
    size_t digits = strspn(text, "0123456789");
    unsigned long value = strtoul(text, NULL, 10);
    *port = (uint16_t)value;
    return digits > 0 && text[digits] == '\0' && value <= UINT16_MAX;
}

bool url_parse_endpoint(const char *text, struct url_endpoint *endpoint)
{
    const char *rest = parse_host(text, endpoint->host);
    return rest != NULL && parse_port(rest, &endpoint->port);
}

static bool is_printable(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte != '\0'; byte++) {
        if (*byte <= ' ' || *byte > '~') {
            return false;
        }
    }
    return true;
}

bool url_parse(const char *text, const char *scheme, struct url *url)
{
    size_t scheme_bytes = strlen(scheme);
    if (!is_printable(text) || strncasecmp(text, scheme, scheme_bytes) != 0) {
        return false;
    }
    bool secure = text[scheme_bytes] == 's' || text[scheme_bytes] == 'S';
    scheme_bytes += secure;
    if (strncmp(text + scheme_bytes, "://", strlen("://")) != 0) {
        return false;
    }
    const char *authority = text + scheme_bytes + strlen("://");
    size_t authority_bytes = strcspn(authority, "/?#");
    size_t target_bytes = strcspn(authority + authority_bytes, "#");
    if (authority_bytes >= sizeof url->authority || target_bytes > TARGET_BYTES) {
        return false;
    }
    *url = (struct url){
        .endpoint.port = secure ? SECURE_PORT : PLAIN_PORT,
        .secure = secure,
        .target = authority + authority_bytes,
        .target_bytes = (int)target_bytes,
    };
    memcpy(url->authority, authority, authority_bytes);
    const char *rest = parse_host(url->authority, url->endpoint.host);
    return rest != NULL && (*rest == '\0' || parse_port(rest, &url->endpoint.port));
}
