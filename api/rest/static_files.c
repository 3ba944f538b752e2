#include "api/rest/static_files.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"

#define STAFF "/staff"

/* Trusted Types with no policy: the browser refuses to turn any string into markup. */
#define POLICY                                                                                   \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; " \
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "           \
    "trusted-types 'none'; connect-src 'self'"

enum {
    STATE_SIZE = 64,
    POSTED_BYTES_MAX = 16 * 1024 /* a longer form is left out, and the page asks to try again */
};

/* Built in by CMakeLists.txt. */
extern const char *const web_names[], *const web_texts[];

static const struct {
    const char *extension;
    const char *content_type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; i < sizeof TYPES / sizeof TYPES[0]; i++) {
        if (strcmp(extension, TYPES[i].extension) == 0) {
            return TYPES[i].content_type;
        }
    }
    return NULL;
}

/* An index into web_names, or -1. */
static int find_file(const char *path)
{
    const char *name = strcmp(path, "/") == 0         ? "index.html"
                       : strcmp(path, STAFF "/") == 0 ? "staff/index.html"
                                                      : path + 1;
    for (int i = 0; path[0] == '/' && web_names[i] != NULL; i++) {
        if (strcmp(name, web_names[i]) == 0 && type_of(name) != NULL) {
            return i;
        }
    }
    return -1;
}

char *static_files_policy(const char *socket_url, const struct issuer_config *issuers, size_t count)
{
    struct buffer policy = {0};
    buffer_printf(&policy, "%s wss:%s", POLICY, strncmp(socket_url, "ws:", 3) == 0 ? " ws:" : "");
    for (size_t i = 0; i < count; i++) {
        const char *url = issuers[i].url;
        const char *host = strstr(url, "://") + strlen("://");
        buffer_printf(&policy, " %.*s", (int)((size_t)(host - url) + strcspn(host, "/;, ")), url);
    }
    return policy.data;
}

static void send_file(const struct reply_target *target, int file, const char *text,
                      const char *players_policy)
{
    const struct http_header headers[] = {
        {"Content-Security-Policy",
         strcmp(web_names[file], "index.html") == 0 ? players_policy : POLICY},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        /* So that an upgrade never leaves a browser with old and new modules. */
        {"Cache-Control", "no-store"},
    };
    struct http_response response = {
        .status = 200,
        .headers = headers,
        .header_count = sizeof headers / sizeof headers[0],
        .content_type = type_of(web_names[file]),
        .body = text,
        .body_bytes = strlen(text),
    };
    http_reply(target->listener->server, target->connection, &response);
}

/* The page ends its `state` with a dot and the index of the issuer that it went to. */
static bool comes_from_issuer(const struct http_request *http, size_t *index)
{
    char state[STATE_SIZE];
    (void)http_request_query(http, "state", state, sizeof state);
    const char *dot = strchr(state, '.');
    if (strcmp(http->path, "/") != 0 || dot == NULL) {
        return false;
    }
    char *end;
    *index = strtoul(dot + 1, &end, 10);
    return end != dot + 1 && *end == '\0';
}

struct waiting_page {
    struct reply_target target;
    const char *policy;
};

static void on_token_origin(void *context, const char *origin)
{
    struct waiting_page *page = context;
    char *policy = memory_printf("%s%s%s", page->policy, origin[0] != '\0' ? " " : "", origin);
    int file = find_file("/");
    send_file(&page->target, file, web_texts[file], policy);
    free(policy);
    free(page);
}

bool static_files_serve(struct reply_target *target, const struct http_request *http,
                        const char *players_policy, struct issuers *issuers)
{
    static const struct http_header TO_INDEX = {"Location", STAFF "/"};
    /* Spares each call of the API the search. */
    int file = text_starts_with(http->path, "/v1/") ? -1 : find_file(http->path);
    if (file < 0 && strcmp(http->path, STAFF) != 0) {
        return false;
    }
    bool reads = strcmp(http->method, "GET") == 0 || strcmp(http->method, "HEAD") == 0;
    if (!reply_admit_or_refuse(target, reads && file >= 0 ? RATE_LIGHT_PARTS : 1)) {
        return true;
    }
    size_t issuer;
    if (!reads) {
        reply_problem(target, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", "GET, HEAD"});
    } else if (file >= 0 && comes_from_issuer(http, &issuer)) {
        struct waiting_page *page = memory_zeroed(1, sizeof *page);
        *page = (struct waiting_page){*target, players_policy};
        issuers_find_token_origin(issuers, issuer, on_token_origin, page);
    } else if (file >= 0) {
        send_file(target, file, web_texts[file], players_policy);
    } else {
        http_reply(target->listener->server, target->connection,
                   &(struct http_response){.status = 308, .headers = &TO_INDEX, .header_count = 1});
    }
    return true;
}

/* In such a way that the form means the same, and nothing in it is markup. */
static void append_form(struct buffer *page, const char *form, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        unsigned char byte = (unsigned char)form[i];
        if (byte == '&') {
            buffer_append_text(page, "&amp;");
        } else if (byte <= ' ' || byte > '~' || strchr("\"'<>", byte) != NULL) {
            buffer_printf(page, "%%%02X", byte);
        } else {
            buffer_append(page, &byte, 1);
        }
    }
}

bool static_files_serve_posted(struct reply_target *target, const struct http_request *http,
                               const char *players_policy)
{
    if (strcmp(http->path, "/") != 0 || strcmp(http->method, "POST") != 0) {
        return false;
    }
    const char *type = http_request_header(http, "Content-Type");
    if (type == NULL || !text_starts_with(type, "application/x-www-form-urlencoded")) {
        return false;
    }
    if (!reply_admit_or_refuse(target, 1)) {
        return true;
    }
    int file = find_file("/");
    const char *rest = strstr(web_texts[file], "</head>");
    struct buffer page = {0};
    buffer_append(&page, web_texts[file], (size_t)(rest - web_texts[file]));
    buffer_append_text(&page, "<meta name=\"posted\" content=\"");
    append_form(&page, http->body, http->body_bytes <= POSTED_BYTES_MAX ? http->body_bytes : 0);
    buffer_printf(&page, "\" />%s", rest);
    send_file(target, file, page.data, players_policy);
    buffer_release(&page);
    return true;
}
