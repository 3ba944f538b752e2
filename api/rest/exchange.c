#include "api/rest/exchange.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/allowances.h"
#include "api/json/input.h"
#include "api/net/scheduler.h"
#include "api/rest/routes.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/accounts/idempotency.h"

enum {
    /* Each lost race means that someone else's change went through, so few are ever needed. */
    ATTEMPTS_MAX = 16
};

struct exchange *exchange_new(struct api *api, const struct asker *asker, const struct route *route,
                              int64_t path_id, const struct http_request *request)
{
    struct exchange *exchange = memory_zeroed(1, sizeof *exchange);
    exchange->api = api;
    exchange->asker = *asker;
    exchange->asker.trail.method = route->method;
    exchange->asker.trail.route = route->path;
    exchange->asker.trail.match_id = strstr(route->path, "{id}") != NULL ? path_id : 0;
    exchange->route = route;
    exchange->path_id = path_id;
    exchange->query = memory_copy_text(request->query);
    return exchange;
}

void exchange_take_body(struct exchange *exchange, const struct http_request *request)
{
    exchange->body = request->body_bytes > 0 && strcmp(request->method, "POST") == 0
                         ? input_object(request->body, request->body_bytes, &exchange->body_problem)
                         : json_object();
}

static void unstage(struct exchange *exchange)
{
    free(exchange->staged.body);
    free(exchange->staged.memo);
    exchange->staged.body = NULL;
    exchange->staged.memo = NULL;
}

void exchange_free(struct exchange *exchange)
{
    exchange->api->opening_seats -= exchange->opening_seats;
    if (exchange->state != NULL) {
        exchange->free_state(exchange->state);
    }
    unstage(exchange);
    json_decref(exchange->body);
    free(exchange->query);
    free(exchange);
}

static void send_and_free(struct exchange *exchange, int status, const char *code, const char *body,
                          const struct http_header *extra)
{
    reply_send(&exchange->asker, status, code, body, extra);
    exchange_free(exchange);
}

void exchange_turn_away(struct exchange *exchange, struct problem problem)
{
    reply_problem(&exchange->asker, problem, NULL);
    exchange_free(exchange);
}

static void on_reply(void *context, const struct pg_reply *reply)
{
    static const enum problem_kind PROBLEMS[] = {
        [PG_REJECTED] = PROBLEM_INTERNAL,
        [PG_UNAVAILABLE] = PROBLEM_UNAVAILABLE,
        [PG_OVERLOADED] = PROBLEM_BUSY,
    };
    struct exchange *exchange = context;
    struct asker asker = exchange->asker;
    if (exchange->attempts > 0) {
        allowances_charge_statement(&asker, reply->cost_us);
    } else {
        allowances_note_look_up(asker.api, reply->cost_us);
    }
    uint64_t began_us = scheduler_cpu_us();
    if (reply->status == PG_OK) {
        exchange->step(exchange, reply->rows);
    } else if (action_lost_key(reply)) {
        exchange_finish(exchange, false);
    } else {
        exchange_turn_away(exchange, problem_of(PROBLEMS[reply->status]));
    }
    allowances_charge(&asker, (scheduler_cpu_us() - began_us) / ALLOWANCE_LOOP_US);
}

struct pg_call exchange_read(struct exchange *exchange, exchange_step_fn step)
{
    exchange->step = step;
    return (struct pg_call){exchange->api->options.reads, on_reply, exchange,
                            client_of_asker(&exchange->asker)};
}

struct pg_call exchange_write(struct exchange *exchange, exchange_step_fn step)
{
    exchange->step = step;
    return (struct pg_call){exchange->api->options.writes, on_reply, exchange,
                            client_of_asker(&exchange->asker)};
}

static void run_handler(struct exchange *exchange)
{
    if (exchange->body == NULL) {
        exchange_fail(exchange, exchange->body_problem);
    } else {
        exchange->route->handle(exchange);
    }
}

static void on_memo(struct exchange *exchange, const PGresult *rows)
{
    struct ttable memo;
    if (!remembered_reply_read(rows, &memo)) {
        run_handler(exchange);
    } else if (strcmp(memo.fingerprint, exchange->idempotency.fingerprint) != 0) {
        exchange_turn_away(exchange, problem_of(PROBLEM_KEY_REUSED));
    } else {
        send_and_free(exchange, memo.status, NULL, memo.body,
                      &(struct http_header){"Idempotency-Replayed", "true"});
    }
}

void exchange_begin(struct exchange *exchange)
{
    const struct idempotency *idempotency = &exchange->idempotency;
    if (++exchange->attempts > ATTEMPTS_MAX) {
        exchange_turn_away(exchange, problem_of(PROBLEM_BUSY));
    } else if (idempotency->key[0] != '\0') {
        remembered_reply_look_up(exchange_read(exchange, on_memo), idempotency->caller,
                                 idempotency->key);
    } else {
        run_handler(exchange);
    }
}

enum http_query_result exchange_query(const struct exchange *exchange, const char *name,
                                      char value[QUERY_VALUE_SIZE])
{
    return exchange_query_sized(exchange, name, value, QUERY_VALUE_SIZE);
}

enum http_query_result exchange_query_sized(const struct exchange *exchange, const char *name,
                                            char *value, size_t value_bytes)
{
    return http_request_query(&(struct http_request){.query = exchange->query}, name, value,
                              value_bytes);
}

size_t exchange_query_count(const struct exchange *exchange)
{
    size_t count = 0;
    for (const char *at = exchange->query; *at != '\0'; at++) {
        count += *at != '&' && (at[1] == '&' || at[1] == '\0') ? 1 : 0;
    }
    return count;
}

const char *exchange_stage(struct exchange *exchange, int status, json_t *json)
{
    const struct idempotency *idempotency = &exchange->idempotency;
    unstage(exchange);
    exchange->staged.status = status;
    const char *code = status >= 400 ? json_string_value(json_object_get(json, "code")) : NULL;
    (void)snprintf(exchange->staged.code, sizeof exchange->staged.code, "%s",
                   code != NULL ? code : "");
    exchange->staged.body = json != NULL ? reply_text(json) : NULL;
    if (idempotency->key[0] != '\0' && status < 500) {
        struct ttable memo = {idempotency->caller, idempotency->key, idempotency->fingerprint,
                              status, exchange->staged.body};
        exchange->staged.memo = remembered_reply_encode(&memo);
    }
    return exchange->staged.memo;
}

void exchange_finish(struct exchange *exchange, bool committed)
{
    if (committed) {
        const char *code = exchange->staged.code[0] != '\0' ? exchange->staged.code : NULL;
        send_and_free(exchange, exchange->staged.status, code, exchange->staged.body, NULL);
    } else {
        exchange_begin(exchange);
    }
}

static void on_memo_stored(struct exchange *exchange, const PGresult *rows)
{
    exchange_finish(exchange, remembered_reply_read_stored(rows));
}

void exchange_reply(struct exchange *exchange, int status, json_t *json)
{
    const char *memo = exchange_stage(exchange, status, json);
    if (memo != NULL) {
        remembered_reply_store(exchange_write(exchange, on_memo_stored), memo);
    } else {
        exchange_finish(exchange, true);
    }
}

void exchange_reply_text(struct exchange *exchange, const char *json_text)
{
    send_and_free(exchange, 200, NULL, json_text, NULL);
}

void exchange_fail(struct exchange *exchange, struct problem problem)
{
    exchange_reply(exchange, problem.status, problem_json(&problem));
}

static void on_shown(struct exchange *exchange, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        exchange_fail(exchange, problem_of(PROBLEM_UNKNOWN_PLAYER));
    } else {
        exchange_reply_text(exchange, pg_text(rows, 0, 0));
    }
}

struct pg_call exchange_show(struct exchange *exchange)
{
    return exchange_read(exchange, on_shown);
}

void exchange_reply_action(struct exchange *exchange, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal != NULL) {
        exchange_fail(exchange, problem_named(result.refusal));
    } else {
        exchange_reply_text(exchange, result.reply);
    }
}

struct action exchange_act(struct exchange *exchange)
{
    return (struct action){exchange_write(exchange, exchange_reply_action),
                           exchange_stage(exchange, 200, NULL)};
}

static void on_committed(struct exchange *exchange, const PGresult *rows)
{
    exchange_finish(exchange, pg_bool(rows, 0, 0));
}

struct pg_call exchange_commit(struct exchange *exchange)
{
    return exchange_write(exchange, on_committed);
}
