#include "api/rest/reply.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/net/clock.h"

enum {
    HEADERS_MAX = 12
};

uint64_t reply_client(const struct reply_target *target)
{
    const struct request_log *log = &target->log;
    return log->player_id != 0   ? client_of_player(log->player_id)
           : log->member_id != 0 ? client_of_staff(log->member_id)
                                 : client_of_address(target->peer.address);
}

/* Staff ids are made negative, to share one limiter with players'. 0 if there is none yet. */
static uint64_t account_of(const struct reply_target *target)
{
    return (uint64_t)(target->log.player_id - target->log.member_id);
}

/* A refusal costs as much as a cheap reply. Holding it back stops that connection meanwhile, and
 * stops nobody else: a proxy gives a connection to another client only after the reply. */
static bool admit(struct reply_target *target, struct limiter *limiter, uint64_t key, int parts)
{
    int64_t now_ms = api_now_ms();
    if (!target->listener->is_public || limiter_allow_part(limiter, key, parts, now_ms)) {
        return true;
    }
    if (!limiter_allow(&target->listener->limits->excess, reply_client(target), now_ms)) {
        target->delay_ms = RATE_DELAY_MS;
    }
    return false;
}

bool reply_admit_address(struct reply_target *target, int parts)
{
    return admit(target, &target->listener->limits->addresses, target->peer.address, parts);
}

bool reply_admit_account(struct reply_target *target)
{
    return admit(target, &target->listener->limits->accounts, account_of(target), 1);
}

bool reply_admit_or_refuse(struct reply_target *target, int parts)
{
    bool admitted = reply_admit_address(target, parts);
    if (!admitted) {
        reply_problem(target, problem_of(PROBLEM_RATE_LIMITED), NULL);
    }
    return admitted;
}

void reply_charge_account(const struct reply_target *target, uint64_t more)
{
    limiter_charge(&target->listener->limits->accounts, account_of(target), (int64_t)more,
                   api_now_ms());
}

void reply_charge(const struct reply_target *target, uint64_t more)
{
    /* An account takes no more from its neighbours than its own allowance. */
    if (account_of(target) != 0) {
        more = (uint64_t)limiter_charge(&target->listener->limits->accounts, account_of(target),
                                        (int64_t)more, api_now_ms());
    }
    if (target->listener->is_public) {
        limiter_charge(&target->listener->limits->addresses, target->peer.address, (int64_t)more,
                       api_now_ms());
    }
}

struct reply_headers {
    struct http_header list[HEADERS_MAX];
    size_t count;
};

static void add(struct reply_headers *headers, const char *name, const char *value)
{
    assert(headers->count < HEADERS_MAX);
    headers->list[headers->count++] = (struct http_header){name, value};
}

static struct http_response with_headers(const struct reply_target *target,
                                         struct reply_headers *headers,
                                         struct http_response response)
{
    add(headers, "Cache-Control", "no-store");
    add(headers, "X-Content-Type-Options", "nosniff");
    add(headers, "Vary", "Origin");
    add(headers, "X-Request-Id", target->log.id);
    if (target->peer.origin[0] != '\0') {
        add(headers, "Access-Control-Allow-Origin", target->peer.origin);
        add(headers, "Access-Control-Expose-Headers",
            "Retry-After, Idempotency-Replayed, X-Request-Id");
    }
    response.headers = headers->list;
    response.header_count = headers->count;
    return response;
}

static void record(const struct reply_target *target, int status, const char *code)
{
    const struct rest_listener *listener = target->listener;
    if (listener->is_public) {
        struct sent_reply reply = {&target->log, status, code, api_now_ms() - target->log.began_ms};
        http_stats_add_reply(listener->stats, &reply);
        listener->on_reply(listener->context, &reply);
    }
}

static void send_with(const struct reply_target *target, struct reply_headers *headers,
                      const char *code, struct http_response response)
{
    record(target, response.status, code);
    response = with_headers(target, headers, response);
    response.delay_ms = target->delay_ms;
    reply_charge(target, response.body_bytes / RATE_REPLY_BYTES);
    http_reply(target->listener->server, target->connection, &response);
}

void reply_begin(const struct reply_target *target, const char *content_type,
                 const char *disposition, struct http_flow flow)
{
    struct reply_headers headers = {0};
    add(&headers, "Content-Disposition", disposition);
    if (target->peer.origin[0] != '\0') {
        add(&headers, "Access-Control-Expose-Headers", "Content-Disposition");
    }
    struct http_response response = with_headers(
        target, &headers, (struct http_response){.status = 200, .content_type = content_type});
    record(target, response.status, NULL);
    http_begin(target->listener->server, target->connection, &response, flow);
}

void reply_send(const struct reply_target *target, int status, const char *code, const char *body,
                const struct http_header *extra)
{
    struct reply_headers headers = {0};
    if (status == 401) {
        add(&headers, "WWW-Authenticate", "Bearer");
    } else if (status == 429 || status == 503) {
        add(&headers, "Retry-After", "1");
    }
    if (extra != NULL) {
        add(&headers, extra->name, extra->value);
    }
    send_with(target, &headers, code,
              (struct http_response){
                  .status = status,
                  .content_type = status >= 400 ? "application/problem+json" : "application/json",
                  .body = body,
                  .body_bytes = strlen(body),
              });
}

void reply_problem(const struct reply_target *target, struct problem problem,
                   const struct http_header *extra)
{
    char *body = reply_text(problem_json(&problem));
    reply_send(target, problem.status, problem.code, body, extra);
    free(body);
}

void reply_metrics(const struct reply_target *target, const struct buffer *text)
{
    send_with(target, &(struct reply_headers){0}, NULL,
              (struct http_response){
                  .status = 200,
                  .content_type = "text/plain; version=0.0.4; charset=utf-8",
                  .body = text->data,
                  .body_bytes = text->bytes,
              });
}

void reply_options(const struct reply_target *target, const char *methods)
{
    struct reply_headers headers = {0};
    add(&headers, "Allow", methods);
    if (target->peer.origin[0] != '\0') {
        add(&headers, "Access-Control-Allow-Methods", methods);
        add(&headers, "Access-Control-Allow-Headers",
            "Authorization, Content-Type, Idempotency-Key");
        add(&headers, "Access-Control-Max-Age", "7200");
    }
    send_with(target, &headers, NULL, (struct http_response){.status = 204});
}

char *reply_text(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    assert(text != NULL);
    json_decref(json);
    return text;
}
