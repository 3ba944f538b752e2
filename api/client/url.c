#include "api/client/url.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <curl/curl.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"

/* For curl_free, or NULL if the URL has no such part. */
static char *get_part(CURLU *parsed, CURLUPart which)
{
    char *part = NULL;
    (void)curl_url_get(parsed, which, &part, 0);
    return part;
}

static bool read_authority(CURLU *parsed, struct url *url)
{
    char *host = get_part(parsed, CURLUPART_HOST);
    char *port = get_part(parsed, CURLUPART_PORT);
    char *user = get_part(parsed, CURLUPART_USER);
    bool fits = host != NULL && snprintf(url->host, sizeof url->host, "%s", host) < URL_HOST_SIZE;
    url->port = port != NULL ? (int)strtol(port, NULL, 10) : URL_PORT_NONE;
    url->has_login = user != NULL;
    curl_free(host);
    curl_free(port);
    curl_free(user);
    return fits;
}

static void append_part(struct buffer *target, const char *before, CURLU *parsed, CURLUPart which)
{
    char *part = get_part(parsed, which);
    if (part != NULL) {
        buffer_printf(target, "%s%s", before, part);
    }
    curl_free(part);
}

bool url_parse(const char *text, const char *scheme, struct url *url, struct buffer *target)
{
    if (strncasecmp(text, scheme, strlen(scheme)) != 0) {
        return false;
    }
    const char *rest = text + strlen(scheme);
    url->secure = *rest == 's' || *rest == 'S';
    CURLU *parsed = curl_url();
    bool ok = parsed != NULL && text_starts_with(rest + url->secure, "://") &&
              curl_url_set(parsed, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK &&
              read_authority(parsed, url);
    if (ok && target != NULL) {
        append_part(target, "", parsed, CURLUPART_PATH);
        append_part(target, "?", parsed, CURLUPART_QUERY);
    }
    curl_url_cleanup(parsed);
    return ok;
}

bool url_is_loopback(const struct url *url)
{
    struct in_addr address;
    if (inet_pton(AF_INET, url->host, &address) == 1) {
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    return strcasecmp(url->host, "localhost") == 0 || strcmp(url->host, "[::1]") == 0;
}

enum url_kind url_kind(const char *text)
{
    struct url url;
    if (!url_parse(text, "http", &url, NULL)) {
        return URL_INVALID;
    }
    if (url.secure) {
        return URL_HTTPS;
    }
    return url_is_loopback(&url) ? URL_LOOPBACK_HTTP : URL_HTTP;
}

/* Takes what libcurl allocated. */
static char *own_copy(char *text)
{
    if (text == NULL) {
        abort();
    }
    char *copy = memory_copy_text(text);
    curl_free(text);
    return copy;
}

char *url_with_parameter(const char *text, const char *parameter)
{
    CURLU *parsed = curl_url();
    bool ok = parsed != NULL && curl_url_set(parsed, CURLUPART_URL, text, 0) == CURLUE_OK &&
              curl_url_set(parsed, CURLUPART_QUERY, parameter, CURLU_APPENDQUERY) == CURLUE_OK;
    char *whole = own_copy(ok ? get_part(parsed, CURLUPART_URL) : NULL);
    curl_url_cleanup(parsed);
    return whole;
}

char *url_escape(const char *text)
{
    return own_copy(curl_easy_escape(NULL, text, 0));
}
