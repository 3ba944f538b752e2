#include "ops/config/settings_lists.h"

#include <string.h>

#include "api/auth/webhook.h"
#include "api/client/url.h"
#include "api/rest/cidr.h"
#include "lobby/seating/eligibility.h"
#include "lobby/seating/region.h"
#include "ops/config/issuer_list.h"

#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"

bool settings_check_regions(const char *text)
{
    struct regions regions;
    return regions_parse(text, &regions);
}

bool settings_check_networks(const char *text)
{
    struct cidr networks;
    return cidr_parse(text, &networks);
}

static bool parses(const char *pairs, const char *google_ids)
{
    struct issuer_list list;
    bool ok = issuer_list_parse(&list, pairs, google_ids);
    issuer_list_free(&list);
    return ok;
}

bool settings_check_issuers(const char *text)
{
    return parses(text, "");
}

bool settings_check_client_ids(const char *text)
{
    return parses("", text);
}

bool settings_check_webhook_secret(const char *text)
{
    struct webhook_secret secret;
    return webhook_secret_parse(text, &secret);
}

bool settings_check_header_name(const char *text)
{
    return text[0] != '\0' && text[strspn(text, WORD)] == '\0';
}

bool settings_check_terms_version(const char *text)
{
    return settings_check_header_name(text) && strlen(text) < TERMS_VERSION_SIZE;
}

bool settings_check_endpoint(const char *text)
{
    enum url_kind kind = url_kind(text);
    return kind == URL_HTTPS || kind == URL_LOOPBACK_HTTP;
}

bool settings_check_link(const char *text)
{
    return (strncmp(text, "https://", strlen("https://")) == 0 ||
            strncmp(text, "http://", strlen("http://")) == 0) &&
           text[strspn(text, WORD "~:/?#[]@!$&()*+,;=%")] == '\0';
}
