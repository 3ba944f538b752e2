#include "api/web.h"

#include <string.h>

#define ROOT "/staff"

/* Built in by CMakeLists.txt, a folder each. */
extern const char *const web_names[], *const web_texts[];
extern const char *const web_shell_names[], *const web_shell_texts[];
extern const char *const web_finance_names[], *const web_finance_texts[];
extern const char *const web_ops_names[], *const web_ops_texts[];
extern const char *const web_support_names[], *const web_support_texts[];

static const struct folder {
    const char *path;
    const char *const *names;
    const char *const *texts;
} FOLDERS[] = {
    {ROOT "/", web_names, web_texts},
    {ROOT "/shell/", web_shell_names, web_shell_texts},
    {ROOT "/finance/", web_finance_names, web_finance_texts},
    {ROOT "/ops/", web_ops_names, web_ops_texts},
    {ROOT "/support/", web_support_names, web_support_texts},
};

static const struct {
    const char *extension;
    const char *content_type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const struct http_header HEADERS[] = {
    /* Trusted Types with no policy: the browser refuses to turn any string into markup. */
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    /* So that an upgrade never leaves a browser with old and new modules. */
    {"Cache-Control", "no-store"},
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

/* NULL if the folder has no file at `path`. */
static const char *text_in(const struct folder *folder, const char *path)
{
    size_t length = strlen(folder->path);
    if (strncmp(path, folder->path, length) != 0) {
        return NULL;
    }
    for (size_t i = 0; folder->names[i] != NULL; i++) {
        if (strcmp(path + length, folder->names[i]) == 0) {
            return folder->texts[i];
        }
    }
    return NULL;
}

static bool find_response(const char *path, struct http_response *response)
{
    static const struct http_header TO_INDEX = {"Location", ROOT "/"};
    if (strcmp(path, ROOT) == 0) {
        *response = (struct http_response){.status = 308, .headers = &TO_INDEX, .header_count = 1};
        return true;
    }
    const char *file = strcmp(path, ROOT "/") == 0 ? ROOT "/index.html" : path;
    for (size_t i = 0; i < sizeof FOLDERS / sizeof FOLDERS[0]; i++) {
        const char *text = text_in(&FOLDERS[i], file);
        if (text != NULL && type_of(file) != NULL) {
            *response = (struct http_response){
                .status = 200,
                .headers = HEADERS,
                .header_count = sizeof HEADERS / sizeof HEADERS[0],
                .content_type = type_of(file),
                .body = text,
                .body_bytes = strlen(text),
            };
            return true;
        }
    }
    return false;
}

bool web_serve(const struct asker *asker, const struct http_request *request)
{
    struct http_response response;
    if (!find_response(request->path, &response)) {
        return false;
    }
    if (strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0) {
        http_reply(asker->server, asker->connection, &response);
    } else {
        reply_problem(asker, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", "GET, HEAD"});
    }
    return true;
}
