#include "ops/config/settings_table.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include <libpq-fe.h>

#include "api/client/url.h"
#include "api/net/tcp.h"
#include "engine/variant.h"
#include "ops/config/arguments.h"

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD DIGITS CAPITALS "abcdefghijklmnopqrstuvwxyz-._"

enum {
    QUOTABLE_BYTES_MAX = 60
};

static bool made_of(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

static bool parse_switch(const char *text, bool *on)
{
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *on = i % 2 == 1;
            return true;
        }
    }
    return false;
}

static bool parse_level(const char *text, enum log_level *level)
{
    for (enum log_level each = LOG_LEVEL_DEBUG; each <= LOG_LEVEL_ERROR; each++) {
        if (strcasecmp(text, log_level_name(each)) == 0) {
            *level = each;
            return true;
        }
    }
    return false;
}

static bool tidy_url(char *text)
{
    struct url url;
    if (!(url_parse(text, "http", &url, NULL) || url_parse(text, "ws", &url, NULL))) {
        return false;
    }
    /* Paths are appended to it, so it must be plainer than libcurl demands. */
    const char *authority = text + strspn(text, "htpsw");
    const char *path = authority + strlen("://") + strspn(authority + strlen("://"), WORD ":[]");
    if (*authority != ':' || url.port == 0 || strchr(":/", path[-1]) != NULL ||
        (*path != '\0' && *path != '/') || !made_of(path, WORD "/~%")) {
        return false;
    }
    for (char *last = text + strlen(text) - 1; *last == '/'; last--) {
        *last = '\0';
    }
    return true;
}

/* A bare @ or / in a password spills it into the parts that libpq's errors repeat. */
static bool holds_spilt_password(const PQconninfoOption *option)
{
    if (option->val == NULL || option->val[0] == '\0') {
        return false;
    }
    if (strcmp(option->keyword, "port") == 0) {
        return !made_of(option->val, DIGITS ",");
    }
    bool host = strcmp(option->keyword, "host") == 0 && strchr("/@", option->val[0]) == NULL;
    return (host || strcmp(option->keyword, "dbname") == 0) && strchr(option->val, '@') != NULL;
}

static bool is_database_url(const char *text)
{
    PQconninfoOption *options = PQconninfoParse(text, NULL);
    bool ok = options != NULL && text[0] != '\0';
    for (const PQconninfoOption *option = options; ok && option->keyword != NULL; option++) {
        ok = !holds_spilt_password(option);
    }
    PQconninfoFree(options);
    return ok;
}

static bool tidy_formats(char *text)
{
    char *end = text;
    for (const char *next = text + strspn(text, ", "); *next != '\0'; next += strspn(next, ", ")) {
        size_t length = strcspn(next, ", ");
        char name[32];
        enum format format;
        snprintf(name, sizeof name, "%.*s", (int)length, next);
        if (!format_parse(name, &format)) {
            return false;
        }
        if (end > text) {
            *end++ = ',';
        }
        end = mempcpy(end, name, length);
        next += length;
    }
    *end = '\0';
    return true;
}

bool settings_value_parse(const struct setting *setting, char *text, struct settings *settings)
{
    void *field = (char *)settings + setting->offset;
    struct sockaddr_storage address;
    bool ok = false;
    switch (setting->kind) {
    case SETTING_NUMBER:
        return argument_digits(text, setting->min, setting->max, field);
    case SETTING_SWITCH:
        return parse_switch(text, field);
    case SETTING_LEVEL:
        return parse_level(text, field);
    case SETTING_PATH:
        ok = text[0] != '\0';
        break;
    case SETTING_ADDRESS:
        ok = tcp_parse_address(text, &address);
        break;
    case SETTING_URL:
        ok = tidy_url(text);
        break;
    case SETTING_DATABASE:
        ok = is_database_url(text);
        break;
    case SETTING_CURRENCY:
        ok = strlen(text) == 3 && made_of(text, CAPITALS);
        break;
    case SETTING_FORMATS:
        ok = tidy_formats(text);
        break;
    case SETTING_TEXT:
        ok = setting->check(text);
        break;
    }
    *(const char **)field = text;
    return ok;
}

struct settings_allowed settings_value_allowed(const struct setting *setting)
{
    static const char *const phrases[] = {
        [SETTING_NUMBER] = "a whole number",
        [SETTING_SWITCH] = "on or off",
        [SETTING_LEVEL] = "debug, info, warn or error",
        [SETTING_PATH] = "a path",
        [SETTING_ADDRESS] = "IPV4:PORT, [IPV6]:PORT or localhost:PORT",
        [SETTING_URL] = "an http, https, ws or wss URL without a login or query",
        [SETTING_DATABASE] = "a postgresql:// URL, with any @ / % in its password percent-encoded",
        [SETTING_CURRENCY] = "three capital letters",
        [SETTING_FORMATS] = "a comma-separated list from",
    };
    struct settings_allowed allowed;
    char *end = stpcpy(allowed.text,
                       setting->kind == SETTING_TEXT ? setting->allowed : phrases[setting->kind]);
    const char *limit = allowed.text + sizeof allowed.text;
    if (setting->kind == SETTING_NUMBER) {
        snprintf(end, (size_t)(limit - end), " from %" PRId64 " to %" PRId64, setting->min,
                 setting->max);
    }
    for (int i = 0; setting->kind == SETTING_FORMATS && i < FORMAT_COUNT; i++) {
        snprintf(end, (size_t)(limit - end), "%s %s", i == 0 ? ":" : ",",
                 format_name((enum format)i));
        end += strlen(end);
    }
    return allowed;
}

bool settings_value_quotable(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!isprint((unsigned char)text[i]) || text[i] == '@' || text[i] == '=') {
            return false;
        }
    }
    return length <= QUOTABLE_BYTES_MAX;
}
