#include "api/rest/reply.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/allowances.h"
#include "api/state.h"

enum {
    HEADERS_MAX = 12
};

struct headers {
    struct http_header list[HEADERS_MAX];
    size_t count;
};

static void add(struct headers *headers, const char *name, const char *value)
{
    assert(headers->count < HEADERS_MAX);
    headers->list[headers->count++] = (struct http_header){name, value};
}

static struct http_response with_headers(const struct asker *asker, struct headers *headers,
                                         struct http_response response)
{
    add(headers, "Cache-Control", "no-store");
    add(headers, "X-Content-Type-Options", "nosniff");
    add(headers, "Vary", "Origin");
    add(headers, "X-Request-Id", asker->trail.id);
    if (asker->visitor.origin[0] != '\0') {
        add(headers, "Access-Control-Allow-Origin", asker->visitor.origin);
        add(headers, "Access-Control-Expose-Headers",
            "Retry-After, Idempotency-Replayed, X-Request-Id");
    }
    response.headers = headers->list;
    response.header_count = headers->count;
    return response;
}

static void record(const struct asker *asker, int status, const char *code)
{
    struct api *api = asker->api;
    if (asker->server == api->server) {
        struct answer answer = {&asker->trail, status, code, api_now_ms() - asker->trail.began_ms};
        http_stats_add_answer(&api->traffic, &answer);
        api->options.on_answer(api->options.context, &answer);
    }
}

static void send_with(const struct asker *asker, struct headers *headers, const char *code,
                      struct http_response response)
{
    record(asker, response.status, code);
    response = with_headers(asker, headers, response);
    response.delay_ms = asker->delay_ms;
    allowances_charge(asker, response.body_bytes / ALLOWANCE_REPLY_BYTES);
    http_reply(asker->server, asker->connection, &response);
}

void reply_begin(const struct asker *asker, const char *content_type, const char *disposition,
                 struct http_flow flow)
{
    struct headers headers = {0};
    add(&headers, "Content-Disposition", disposition);
    if (asker->visitor.origin[0] != '\0') {
        add(&headers, "Access-Control-Expose-Headers", "Content-Disposition");
    }
    struct http_response response = with_headers(
        asker, &headers, (struct http_response){.status = 200, .content_type = content_type});
    record(asker, response.status, NULL);
    http_begin(asker->server, asker->connection, &response, flow);
}

void reply_send(const struct asker *asker, int status, const char *code, const char *body,
                const struct http_header *extra)
{
    struct headers headers = {0};
    if (status == 401) {
        add(&headers, "WWW-Authenticate", "Bearer");
    } else if (status == 429 || status == 503) {
        add(&headers, "Retry-After", "1");
    }
    if (extra != NULL) {
        add(&headers, extra->name, extra->value);
    }
    send_with(asker, &headers, code,
              (struct http_response){
                  .status = status,
                  .content_type = status >= 400 ? "application/problem+json" : "application/json",
                  .body = body,
                  .body_bytes = strlen(body),
              });
}

void reply_problem(const struct asker *asker, struct problem problem,
                   const struct http_header *extra)
{
    char *body = reply_text(problem_json(&problem));
    reply_send(asker, problem.status, problem.code, body, extra);
    free(body);
}

void reply_metrics(const struct asker *asker)
{
    const struct api_options *options = &asker->api->options;
    struct buffer text = {0};
    options->write_metrics(options->context, &text);
    send_with(asker, &(struct headers){0}, NULL,
              (struct http_response){
                  .status = 200,
                  .content_type = "text/plain; version=0.0.4; charset=utf-8",
                  .body = text.data,
                  .body_bytes = text.bytes,
              });
    buffer_release(&text);
}

void reply_options(const struct asker *asker, const char *methods)
{
    struct headers headers = {0};
    add(&headers, "Allow", methods);
    if (asker->visitor.origin[0] != '\0') {
        add(&headers, "Access-Control-Allow-Methods", methods);
        add(&headers, "Access-Control-Allow-Headers",
            "Authorization, Content-Type, Idempotency-Key");
        add(&headers, "Access-Control-Max-Age", "7200");
    }
    send_with(asker, &headers, NULL, (struct http_response){.status = 204});
}

char *reply_text(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    assert(text != NULL);
    json_decref(json);
    return text;
}
