/* One REST request, from its route to its reply.
 *
 *     token -> remembered reply -> body -> handler -> (statement -> step)* -> reply
 *
 * A handler or a step ends by replying, which frees the exchange, or by sending one statement
 * through exchange_read or exchange_write. If that statement fails, the reply is sent for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/net/server.h"
#include "api/problem.h"
#include "ledger/pg/call.h"
#include "lobby/accounts/tokens.h"

struct exchange;
struct route;

typedef void (*exchange_step_fn)(struct exchange *exchange, const PGresult *rows);

struct exchange {
    struct api *api;
    const struct route *route;
    int64_t match_id; /* the path's {id}; 0 if no match could have it */
    struct caller caller;
    json_t *body;           /* of a POST; an empty object if none was sent */
    char token[TOKEN_SIZE]; /* the one that a sign-in is issuing */
    int page_size;          /* of a list, from page_read */

    /* The rest is exchange.c's own. */
    struct net_server *server;
    uint64_t connection;
    char *query;
    struct problem body_problem;
    char *key;
    char fingerprint[DIGEST_SIZE];
    int attempts;
    exchange_step_fn step;
    struct {
        int status;
        char *body;
        char *memo;
    } staged;
};

void exchange_start(struct api *api, struct net_server *server, uint64_t connection,
                    const struct route *route, int64_t match_id,
                    const struct http_request *request);

struct pg_call exchange_read(struct exchange *exchange, exchange_step_fn step);
struct pg_call exchange_write(struct exchange *exchange, exchange_step_fn step);

enum {
    QUERY_VALUE_SIZE = 64
};

enum http_query_result exchange_query(const struct exchange *exchange, const char *name,
                                      char value[QUERY_VALUE_SIZE]);

/* For a request that has had no effect. These take `json`. */
void exchange_reply(struct exchange *exchange, int status, json_t *json);
void exchange_reply_text(struct exchange *exchange, const char *json_text);
void exchange_fail(struct exchange *exchange, struct problem problem);

/* For one that has an effect: stage the reply, commit the memo that this returns (NULL without a
 * key) together with the effect, and finish. If that commit lost a race, the handler runs again. */
const char *exchange_stage(struct exchange *exchange, int status, json_t *json);
void exchange_finish(struct exchange *exchange, bool committed);
