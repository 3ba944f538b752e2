#include "api/reply.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADERS_MAX = 4
};

void reply_send(struct net_server *server, uint64_t connection, int status, const char *body,
                const struct http_header *extra)
{
    struct http_header headers[HEADERS_MAX] = {
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
    };
    size_t count = 2;
    if (status == 401) {
        headers[count++] = (struct http_header){"WWW-Authenticate", "Bearer"};
    } else if (status == 503) {
        headers[count++] = (struct http_header){"Retry-After", "1"};
    }
    if (extra != NULL) {
        headers[count++] = *extra;
    }
    struct http_response response = {
        .status = status,
        .headers = headers,
        .header_count = count,
        .content_type = status >= 400 ? "application/problem+json" : "application/json",
        .body = body,
        .body_bytes = strlen(body),
    };
    http_reply(server, connection, &response);
}

void reply_problem(struct net_server *server, uint64_t connection, struct problem problem,
                   const struct http_header *extra)
{
    char *body = reply_text(problem_json(&problem));
    reply_send(server, connection, problem.status, body, extra);
    free(body);
}

char *reply_text(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    assert(text != NULL);
    json_decref(json);
    return text;
}
