#include "api/rest/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/event_input.h"
#include "api/json/input.h"
#include "api/net/scheduler.h"
#include "api/rest/staff_read.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"

enum {
    /* Each lost race means that someone else's change went through, so few are ever needed. */
    ATTEMPTS_MAX = 16
};

struct rest_request *request_new(const struct request_pools *pools,
                                 const struct reply_target *target, const struct route *route,
                                 int64_t path_id, const struct http_request *http)
{
    struct rest_request *request = memory_zeroed(1, sizeof *request);
    request->pools = pools;
    request->target = *target;
    request->target.log.method = route->method;
    request->target.log.route = route->path;
    request->target.log.match_id = strstr(route->path, "{id}") != NULL ? path_id : 0;
    request->route = route;
    request->path_id = path_id;
    request->query = memory_copy_text(http->query);
    return request;
}

static bool key_valid(const char *key)
{
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~') {
        length++;
    }
    return key[length] == '\0' && length > 0 && length < IDEMPOTENCY_KEY_SIZE;
}

bool request_copy_key(struct rest_request *request, const struct http_request *http)
{
    const char *key = http_request_header(http, "Idempotency-Key");
    if (key == NULL || strcmp(http->method, "POST") != 0) {
        return true;
    }
    if (!key_valid(key) || http_request_header_count(http, "Idempotency-Key") > 1) {
        return false;
    }
    (void)snprintf(request->idempotency.key, sizeof request->idempotency.key, "%s", key);
    request->idempotency.path = memory_copy_text(http->path);
    return true;
}

void request_copy_body(struct rest_request *request, const struct http_request *http)
{
    if (http->body_bytes > 0 && strcmp(http->method, "POST") == 0) {
        buffer_append(&request->raw_body, http->body, http->body_bytes);
    }
}

/* The same JSON is the same request, however it is spaced or ordered. */
static void take_fingerprint(struct rest_request *request)
{
    char content[DIGEST_SIZE];
    char *sorted = json_dumps(request->body, JSON_COMPACT | JSON_SORT_KEYS);
    digest_of(sorted != NULL ? sorted : request->raw_body.data,
              sorted != NULL ? strlen(sorted) : request->raw_body.bytes, content);
    free(sorted);

    struct buffer text = {0};
    buffer_printf(&text, "%s %s", request->idempotency.path, content);
    digest_of(text.data, text.bytes, request->idempotency.fingerprint);
    buffer_release(&text);
}

void request_parse_body(struct rest_request *request)
{
    struct buffer *raw = &request->raw_body;
    if (request->route->access & (ACCESS_IDENTITY_PROVIDER | ACCESS_PAYMENT_PROVIDER)) {
        request->event_text = text_copy_valid(raw->data, raw->bytes);
        request->body = raw->bytes > 0 ? event_input_object(raw->data, raw->bytes) : NULL;
        request->body_problem = problem_of(PROBLEM_BAD_JSON);
        buffer_release(raw);
        return;
    }
    request->body = raw->bytes > 0 ? input_object(raw->data, raw->bytes, &request->body_problem)
                                   : json_object();
    if (request->idempotency.key[0] != '\0') {
        take_fingerprint(request);
    }
    buffer_release(raw);
}

static void unstage(struct rest_request *request)
{
    free(request->staged.body);
    free(request->staged.record);
    request->staged.body = NULL;
    request->staged.record = NULL;
}

void request_free(struct rest_request *request)
{
    if (request->state != NULL) {
        request->free_state(request->state);
    }
    unstage(request);
    json_decref(request->body);
    buffer_release(&request->raw_body);
    free(request->idempotency.path);
    free(request->query);
    free(request->event_text);
    free(request);
}

static void send_and_free(struct rest_request *request, int status, const char *code,
                          const char *body, const struct http_header *extra)
{
    reply_send(&request->target, status, code, body, extra);
    request_free(request);
}

void request_reject(struct rest_request *request, struct problem problem)
{
    reply_problem(&request->target, problem, NULL);
    request_free(request);
}

static void on_reply(void *context, const struct pg_reply *reply)
{
    static const enum problem_kind PROBLEMS[] = {
        [PG_REJECTED] = PROBLEM_INTERNAL,
        [PG_UNAVAILABLE] = PROBLEM_UNAVAILABLE,
        [PG_OVERLOADED] = PROBLEM_BUSY,
    };
    struct rest_request *request = context;
    struct reply_target target = request->target;
    if (request->attempts > 0) {
        reply_charge(&target, rate_limits_statement_cost(target.listener->limits, reply->cost_us));
    } else {
        rate_limits_note_look_up(target.listener->limits, reply->cost_us);
    }
    uint64_t began_us = scheduler_cpu_us();
    if (reply->status == PG_OK) {
        request->step(request, reply->rows);
    } else if (action_lost_key(reply)) {
        request_finish(request, false);
    } else {
        request_reject(request, problem_of(PROBLEMS[reply->status]));
    }
    reply_charge(&target, (scheduler_cpu_us() - began_us) / RATE_LOOP_US);
}

struct pg_call request_read(struct rest_request *request, request_step_fn step)
{
    request->step = step;
    return (struct pg_call){request->pools->reads, on_reply, request,
                            reply_client(&request->target)};
}

struct pg_call request_write(struct rest_request *request, request_step_fn step)
{
    request->step = step;
    return (struct pg_call){request->pools->writes, on_reply, request,
                            reply_client(&request->target)};
}

static void run_handler(struct rest_request *request)
{
    if (request->body == NULL && !(request->route->access & ACCESS_PAYMENT_PROVIDER)) {
        request_fail(request, request->body_problem);
    } else {
        request->route->handle(request);
    }
}

static void on_remembered(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        run_handler(request);
    } else if (strcmp(pg_text(rows, 0, 0), request->idempotency.fingerprint) != 0) {
        request_reject(request, problem_of(PROBLEM_KEY_REUSED));
    } else {
        send_and_free(request, (int)pg_int(rows, 0, 1), NULL, pg_text(rows, 0, 2),
                      &(struct http_header){"Idempotency-Replayed", "true"});
    }
}

static void on_read_logged(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    run_handler(request);
}

void request_begin(struct rest_request *request)
{
    if (++request->attempts > ATTEMPTS_MAX) {
        request_reject(request, problem_of(PROBLEM_BUSY));
    } else if (request->idempotency.key[0] != '\0') {
        PG_SEND(request_read(request, on_remembered),
                "select fingerprint, status, body, await_standby() from remembered_replies "
                "where caller = $1 and key = $2",
                request->idempotency.caller, request->idempotency.key);
    } else if (!staff_read_log(request, on_read_logged)) {
        run_handler(request);
    }
}

enum http_query_result request_query(const struct rest_request *request, const char *name,
                                     char value[QUERY_VALUE_SIZE])
{
    return request_query_sized(request, name, value, QUERY_VALUE_SIZE);
}

enum http_query_result request_query_sized(const struct rest_request *request, const char *name,
                                           char *value, size_t value_bytes)
{
    return http_request_query(&(struct http_request){.query = request->query}, name, value,
                              value_bytes);
}

static size_t query_count(const struct rest_request *request)
{
    size_t count = 0;
    for (const char *at = request->query; *at != '\0'; at++) {
        count += *at != '&' && (at[1] == '&' || at[1] == '\0') ? 1 : 0;
    }
    return count;
}

const char *request_query_take(const struct rest_request *request, const char *name,
                               char value[QUERY_VALUE_SIZE], size_t *taken)
{
    enum http_query_result result = request_query(request, name, value);
    *taken += result != HTTP_QUERY_ABSENT ? 1 : 0;
    return result == HTTP_QUERY_MALFORMED || value[0] != '\0' ? value : NULL;
}

bool request_query_took_all(const struct rest_request *request, size_t taken,
                            struct problem *problem)
{
    return taken == query_count(request) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "A parameter is unknown or given twice. See /v1/openapi.json.");
}

const char *request_stage(struct rest_request *request, int status, json_t *json)
{
    unstage(request);
    request->staged.status = status;
    const char *code = status >= 400 ? json_string_value(json_object_get(json, "code")) : NULL;
    (void)snprintf(request->staged.code, sizeof request->staged.code, "%s",
                   code != NULL ? code : "");
    request->staged.body = json != NULL ? reply_text(json) : NULL;
    if (request->idempotency.key[0] != '\0' && status < 500) {
        /* Without a body, the SQL of an action fills in its own. It is kept for a day. */
        request->staged.record = reply_text(
            json_pack("{s:s, s:s, s:s, s:i, s:s*}", "caller", request->idempotency.caller, "key",
                      request->idempotency.key, "fingerprint", request->idempotency.fingerprint,
                      "status", status, "body", request->staged.body));
    }
    return request->staged.record;
}

void request_finish(struct rest_request *request, bool committed)
{
    if (committed) {
        const char *code = request->staged.code[0] != '\0' ? request->staged.code : NULL;
        send_and_free(request, request->staged.status, code, request->staged.body, NULL);
    } else {
        request_begin(request);
    }
}

void request_reply(struct rest_request *request, int status, json_t *json)
{
    const char *record = request_stage(request, status, json);
    if (record != NULL) {
        PG_SEND(request_commit(request), "select remember_reply($1)", record);
    } else {
        request_finish(request, true);
    }
}

void request_reply_text(struct rest_request *request, const char *json_text)
{
    send_and_free(request, 200, NULL, json_text, NULL);
}

void request_fail(struct rest_request *request, struct problem problem)
{
    request_reply(request, problem.status, problem_json(&problem));
}

static void on_shown(struct rest_request *request, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_PLAYER));
    } else {
        request_reply_text(request, pg_text(rows, 0, 0));
    }
}

struct pg_call request_show(struct rest_request *request)
{
    return request_read(request, on_shown);
}

void request_reply_action(struct rest_request *request, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal != NULL) {
        request_fail(request, problem_named(result.refusal));
    } else {
        request_reply_text(request, result.reply);
    }
}

struct action request_act(struct rest_request *request)
{
    return (struct action){request_write(request, request_reply_action),
                           request_stage(request, 200, NULL)};
}

static void on_committed(struct rest_request *request, const PGresult *rows)
{
    request_finish(request, pg_bool(rows, 0, 0));
}

struct pg_call request_commit(struct rest_request *request)
{
    return request_write(request, on_committed);
}

struct offloaded {
    uv_work_t work;
    struct rest_request *request;
    struct offload offload;
    PGresult *rows;
};

static void on_thread(uv_work_t *work)
{
    const struct offloaded *task = work->data;
    task->offload.run(task->offload.context, task->rows);
}

static void on_done(uv_work_t *work, int status)
{
    (void)status;
    struct offloaded *task = work->data;
    if (task->request->pools->closed) {
        request_reject(task->request, problem_of(PROBLEM_UNAVAILABLE));
    } else {
        task->offload.step(task->request, task->offload.context);
    }
    task->offload.release(task->offload.context);
    PQclear(task->rows);
    free(task);
}

void request_offload(struct rest_request *request, const PGresult *rows, struct offload offload)
{
    struct offloaded *task = memory_zeroed(1, sizeof *task);
    task->work.data = task;
    task->request = request;
    task->offload = offload;
    task->rows = PQcopyResult(rows, PG_COPYRES_ATTRS | PG_COPYRES_TUPLES);
    if (task->rows == NULL ||
        uv_queue_work(request->pools->loop, &task->work, on_thread, on_done) < 0) {
        abort();
    }
}
