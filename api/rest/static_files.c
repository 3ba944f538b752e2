#include "api/rest/static_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/allowances.h"
#include "api/state.h"

#define STAFF "/staff"

/* Trusted Types with no policy: the browser refuses to turn any string into markup. */
#define POLICY                                                                                   \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; " \
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "           \
    "trusted-types 'none'; connect-src 'self'"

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

/* A player's page also reaches the socket of whichever node has the match, and the issuers. */
static char *players_policy(const struct api *api)
{
    char *policy = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&policy, &bytes);
    if (text == NULL) {
        abort();
    }
    (void)fprintf(text, "%s wss:%s", POLICY, strncmp(api->socket_url, "ws:", 3) == 0 ? " ws:" : "");
    for (size_t i = 0; i < api->options.issuer_count; i++) {
        const char *url = api->options.issuers[i].url;
        const char *runtime = strstr(url, "://") + strlen("://");
        (void)fprintf(text, " %.*s", (int)((size_t)(runtime - url) + strcspn(runtime, "/;, ")),
                      url);
    }
    if (fclose(text) != 0) {
        abort();
    }
    return policy;
}

static void send_file(const struct asker *asker, int file)
{
    char *policy = strcmp(web_names[file], "index.html") == 0 ? players_policy(asker->api) : NULL;
    const struct http_header headers[] = {
        {"Content-Security-Policy", policy != NULL ? policy : POLICY},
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
        .body = web_texts[file],
        .body_bytes = strlen(web_texts[file]),
    };
    http_reply(asker->server, asker->connection, &response);
    free(policy);
}

bool static_files_serve(struct asker *asker, const struct http_request *request)
{
    static const struct http_header TO_INDEX = {"Location", STAFF "/"};
    /* Spares each call of the API the search. */
    int file = strncmp(request->path, "/v1/", strlen("/v1/")) == 0 ? -1 : find_file(request->path);
    if (file < 0 && strcmp(request->path, STAFF) != 0) {
        return false;
    }
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (!allowances_admit_or_refuse(asker, reads && file >= 0 ? ALLOWANCE_LIGHT_PARTS : 1)) {
        return true;
    }
    if (!reads) {
        reply_problem(asker, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", "GET, HEAD"});
    } else if (file >= 0) {
        send_file(asker, file);
    } else {
        http_reply(asker->server, asker->connection,
                   &(struct http_response){.status = 308, .headers = &TO_INDEX, .header_count = 1});
    }
    return true;
}
