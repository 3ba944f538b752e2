#include "api/exchange.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/state.h"
#include "lobby/accounts/memo.h"
#include "lobby/memory.h"

enum {
    KEY_LENGTH_MAX = 255,
    /* Each lost race means that someone else's change went through, so few are ever needed. */
    ATTEMPTS_MAX = 16,
};

static void unstage(struct exchange *exchange)
{
    free(exchange->staged.body);
    free(exchange->staged.memo);
    exchange->staged.body = NULL;
    exchange->staged.memo = NULL;
}

static void send_and_free(struct exchange *exchange, int status, const char *body,
                          const struct http_header *extra)
{
    reply_send(exchange->server, exchange->connection, status, body, extra);
    unstage(exchange);
    json_decref(exchange->body);
    free(exchange->query);
    free(exchange->key);
    free(exchange);
}

/* For problems that are not remembered under the key. */
static void turn_away(struct exchange *exchange, struct problem problem)
{
    char *body = reply_text(problem_json(&problem));
    send_and_free(exchange, problem.status, body, NULL);
    free(body);
}

static void on_reply(void *context, const struct pg_reply *reply)
{
    static const enum problem_kind PROBLEMS[] = {
        [PG_REJECTED] = PROBLEM_INTERNAL,
        [PG_UNAVAILABLE] = PROBLEM_UNAVAILABLE,
        [PG_OVERLOADED] = PROBLEM_BUSY,
    };
    struct exchange *exchange = context;
    if (reply->status == PG_OK) {
        exchange->step(exchange, reply->rows);
    } else {
        turn_away(exchange, problem_of(PROBLEMS[reply->status]));
    }
}

struct pg_call exchange_read(struct exchange *exchange, exchange_step_fn step)
{
    exchange->step = step;
    return (struct pg_call){exchange->api->options.reads, on_reply, exchange};
}

struct pg_call exchange_write(struct exchange *exchange, exchange_step_fn step)
{
    exchange->step = step;
    return (struct pg_call){exchange->api->options.writes, on_reply, exchange};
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
    struct memo memo;
    if (!memo_read(rows, &memo)) {
        run_handler(exchange);
    } else if (strcmp(memo.fingerprint, exchange->fingerprint) != 0) {
        turn_away(exchange, problem_of(PROBLEM_KEY_REUSED));
    } else {
        send_and_free(exchange, memo.status, memo.body,
                      &(struct http_header){"Idempotency-Replayed", "true"});
    }
}

static void attempt(struct exchange *exchange)
{
    if (++exchange->attempts > ATTEMPTS_MAX) {
        turn_away(exchange, problem_of(PROBLEM_BUSY));
    } else if (exchange->key != NULL) {
        memo_look_up(exchange_read(exchange, on_memo), exchange->caller.player.id, exchange->key);
    } else {
        run_handler(exchange);
    }
}

static void on_caller(struct exchange *exchange, const PGresult *rows)
{
    if (!tokens_read_caller(rows, &exchange->caller)) {
        turn_away(exchange, problem_of(PROBLEM_UNAUTHORIZED));
    } else if (exchange->caller.expires_in_ms < 0) {
        turn_away(exchange, problem_of(PROBLEM_TOKEN_EXPIRED));
    } else {
        attempt(exchange);
    }
}

static const char *bearer_token(const struct http_request *request)
{
    static const char SCHEME[] = "Bearer ";
    const char *value = http_request_header(request, "Authorization");
    if (http_request_header_count(request, "Authorization") != 1 ||
        strncasecmp(value, SCHEME, strlen(SCHEME)) != 0) {
        return NULL;
    }
    value += strlen(SCHEME);
    return value + strspn(value, " ");
}

static bool key_valid(const char *key)
{
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~') {
        length++;
    }
    return key[length] == '\0' && length > 0 && length <= KEY_LENGTH_MAX;
}

/* The same JSON is the same request, however it is spaced or ordered. */
static void take_fingerprint(struct exchange *exchange, const struct http_request *request)
{
    char body[DIGEST_SIZE];
    char *text = json_dumps(exchange->body, JSON_COMPACT | JSON_SORT_KEYS);
    digest_of(text != NULL ? text : request->body,
              text != NULL ? strlen(text) : request->body_bytes, body);
    free(text);

    if (asprintf(&text, "%s %s", request->path, body) < 0) {
        abort();
    }
    digest_of(text, strlen(text), exchange->fingerprint);
    free(text);
}

static bool take_key(struct exchange *exchange, const struct http_request *request)
{
    const char *key = http_request_header(request, "Idempotency-Key");
    if (key == NULL || strcmp(request->method, "POST") != 0) {
        return true;
    }
    if (!key_valid(key) || http_request_header_count(request, "Idempotency-Key") > 1) {
        return false;
    }
    exchange->key = memory_copy_text(key);
    take_fingerprint(exchange, request);
    return true;
}

void exchange_start(struct api *api, struct net_server *server, uint64_t connection,
                    const struct route *route, int64_t match_id, const struct http_request *request)
{
    struct exchange *exchange = memory_zeroed(1, sizeof *exchange);
    exchange->api = api;
    exchange->server = server;
    exchange->connection = connection;
    exchange->route = route;
    exchange->match_id = match_id;
    exchange->query = memory_copy_text(request->query);
    exchange->body = request->body_bytes > 0 && strcmp(request->method, "POST") == 0
                         ? input_object(request->body, request->body_bytes, &exchange->body_problem)
                         : json_object();

    const char *token = bearer_token(request);
    if (route->access == ACCESS_PLAYER && token == NULL) {
        turn_away(exchange, problem_of(PROBLEM_UNAUTHORIZED));
    } else if (route->access >= ACCESS_SANDBOX && host_database_is_away(api->host)) {
        turn_away(exchange, problem_of(PROBLEM_UNAVAILABLE));
    } else if (route->access != ACCESS_PLAYER) {
        run_handler(exchange);
    } else if (!take_key(exchange, request)) {
        turn_away(exchange, problem_of(PROBLEM_BAD_KEY));
    } else {
        tokens_look_up(exchange_read(exchange, on_caller), token);
    }
}

enum http_query_result exchange_query(const struct exchange *exchange, const char *name,
                                      char value[QUERY_VALUE_SIZE])
{
    return http_request_query(&(struct http_request){.query = exchange->query}, name, value,
                              QUERY_VALUE_SIZE);
}

const char *exchange_stage(struct exchange *exchange, int status, json_t *json)
{
    exchange->staged.status = status;
    exchange->staged.body = reply_text(json);
    if (exchange->key != NULL && status < 500) {
        struct memo memo = {exchange->caller.player.id, exchange->key, exchange->fingerprint,
                            status, exchange->staged.body};
        exchange->staged.memo = memo_encode(&memo);
    }
    return exchange->staged.memo;
}

void exchange_finish(struct exchange *exchange, bool committed)
{
    if (committed) {
        send_and_free(exchange, exchange->staged.status, exchange->staged.body, NULL);
    } else {
        unstage(exchange);
        attempt(exchange);
    }
}

static void on_memo_stored(struct exchange *exchange, const PGresult *rows)
{
    exchange_finish(exchange, memo_read_stored(rows));
}

void exchange_reply(struct exchange *exchange, int status, json_t *json)
{
    const char *memo = exchange_stage(exchange, status, json);
    if (memo != NULL) {
        memo_store(exchange_write(exchange, on_memo_stored), memo);
    } else {
        exchange_finish(exchange, true);
    }
}

void exchange_reply_text(struct exchange *exchange, const char *json_text)
{
    send_and_free(exchange, 200, json_text, NULL);
}

void exchange_fail(struct exchange *exchange, struct problem problem)
{
    exchange_reply(exchange, problem.status, problem_json(&problem));
}
