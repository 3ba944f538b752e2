#include "api/auth/discovery.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

#include "api/client/url.h"

void discovery_url(const char *issuer_url, struct buffer *url)
{
    size_t length = strlen(issuer_url);
    buffer_append(url, issuer_url, issuer_url[length - 1] == '/' ? length - 1 : length);
    buffer_append_text(url, "/.well-known/openid-configuration");
}

/* Only an issuer that is itself on plain loopback may keep its keys there. */
static bool may_hold_keys(const char *url, const char *issuer_url)
{
    enum url_kind kind = url_kind(url);
    return kind == URL_HTTPS || (kind == URL_LOOPBACK_HTTP && kind == url_kind(issuer_url));
}

const char *discovery_read(const char *text, size_t length, const char *issuer_url,
                           struct buffer *keys_url)
{
    json_t *document = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    const char *issuer = json_string_value(json_object_get(document, "issuer"));
    const char *url = json_string_value(json_object_get(document, "jwks_uri"));
    const char *fault = NULL;
    if (issuer == NULL || url == NULL) {
        fault = "It is not JSON with an issuer and a jwks_uri";
    } else if (strcmp(issuer, issuer_url) != 0) {
        fault = "Its issuer is not exactly the configured URL";
    } else if (!may_hold_keys(url, issuer_url)) {
        fault = "Its jwks_uri is not an https URL";
    } else {
        buffer_append_text(keys_url, url);
    }
    json_decref(document);
    return fault;
}

/* The digits that start `text`, quoted or not. Stops counting long before it could overflow. */
static uint64_t read_seconds(const char *text)
{
    uint64_t seconds = 0;
    for (text += *text == '"'; *text >= '0' && *text <= '9' && seconds <= UINT32_MAX; text++) {
        seconds = seconds * 10 + (uint64_t)(*text - '0');
    }
    return seconds;
}

static const char *find_max_age(const struct http_response *response)
{
    static const char directive[] = "max-age=";
    for (size_t i = 0; i < response->header_count; i++) {
        if (strcasecmp(response->headers[i].name, "Cache-Control") != 0) {
            continue;
        }
        for (const char *at = response->headers[i].value; *at != '\0'; at += strcspn(at, ",")) {
            at += strspn(at, ", \t");
            if (strncasecmp(at, directive, strlen(directive)) == 0) {
                return at + strlen(directive);
            }
        }
    }
    return NULL;
}

uint64_t discovery_lifetime_ms(const struct http_response *response, uint64_t unstated_ms)
{
    if (http_headers_list(response->headers, response->header_count, "Cache-Control", "no-store") ||
        http_headers_list(response->headers, response->header_count, "Cache-Control", "no-cache")) {
        return 0;
    }
    const char *max_age = find_max_age(response);
    if (max_age == NULL) {
        return unstated_ms;
    }
    const char *age = http_response_header(response, "Age");
    uint64_t allowed_s = read_seconds(max_age);
    uint64_t spent_s = age != NULL ? read_seconds(age) : 0;
    return allowed_s > spent_s ? (allowed_s - spent_s) * 1000 : 0;
}
