/* One REST request, from its route to its reply.
 *
 *     admission -> remembered reply -> body -> handler -> (statement -> step)* -> reply
 *
 * A handler or a step ends by replying, which frees the exchange, or by sending one statement
 * through exchange_read, exchange_write or exchange_act. If that statement fails, the reply is sent
 * for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/json/problem.h"
#include "api/rest/idempotency.h"
#include "api/rest/reply.h"
#include "ledger/pg/action.h"
#include "ledger/pg/call.h"
#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"

struct api;
struct exchange;
struct route;

typedef void (*exchange_step_fn)(struct exchange *exchange, const PGresult *rows);

struct exchange {
    struct api *api;
    const struct route *route;
    struct asker asker;
    int64_t path_id;        /* 0 if nothing could have the id that the path gives */
    struct caller caller;   /* on a player's route */
    struct member member;   /* on a staff route */
    json_t *body;           /* of a POST; an empty object if none was sent */
    char token[TOKEN_SIZE]; /* the one that a sign-in is issuing */
    int page_size;          /* of a list, from page_read */
    size_t opening_seats;   /* its part of api->opening_seats, until it ends */
    void *state;            /* what a handler keeps between its steps, if anything */
    void (*free_state)(void *state);

    /* The rest is exchange.c's own, but for the key, which auth.c reads in. */
    struct idempotency idempotency;
    char *query;
    struct problem body_problem;
    int attempts;
    exchange_step_fn step;
    struct {
        int status;
        char code[REFUSAL_CODE_SIZE]; /* "" unless it is a refusal */
        char *body;
        char *memo;
    } staged;
};

struct exchange *exchange_new(struct api *api, const struct asker *asker, const struct route *route,
                              int64_t path_id, const struct http_request *request);

/* Apart from exchange_new, so that a request over its rate costs no parsing. */
void exchange_take_body(struct exchange *exchange, const struct http_request *request);

/* The request has been admitted: replays its reply, or runs its handler. */
void exchange_begin(struct exchange *exchange);

/* For a problem that is not remembered under the key. */
void exchange_turn_away(struct exchange *exchange, struct problem problem);

/* For a request that was answered through its asker. */
void exchange_free(struct exchange *exchange);

/* For an action that ran outside the pools, with the memo of exchange_stage. */
void exchange_reply_action(struct exchange *exchange, const PGresult *rows);

struct pg_call exchange_read(struct exchange *exchange, exchange_step_fn step);
struct pg_call exchange_write(struct exchange *exchange, exchange_step_fn step);

/* These two reply by themselves: with the JSON that the statement gives, or with its refusal. */
struct pg_call exchange_show(struct exchange *exchange);
struct action exchange_act(struct exchange *exchange);

enum {
    QUERY_VALUE_SIZE = 64
};

enum http_query_result exchange_query(const struct exchange *exchange, const char *name,
                                      char value[QUERY_VALUE_SIZE]);
enum http_query_result exchange_query_sized(const struct exchange *exchange, const char *name,
                                            char *value, size_t value_bytes);
size_t exchange_query_count(const struct exchange *exchange);

/* For a request that has had no effect. These take `json`. */
void exchange_reply(struct exchange *exchange, int status, json_t *json);
void exchange_reply_text(struct exchange *exchange, const char *json_text);
void exchange_fail(struct exchange *exchange, struct problem problem);

/* For an effect that is decided in C: stage the reply, commit the memo that this returns (NULL
 * without a key) with the effect, and finish. If that commit lost a race, the handler runs again.
 */
const char *exchange_stage(struct exchange *exchange, int status, json_t *json);
void exchange_finish(struct exchange *exchange, bool committed);

/* Finishes by itself, for a statement that gives one boolean: whether it committed. */
struct pg_call exchange_commit(struct exchange *exchange);
