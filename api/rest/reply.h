/* Sends a reply with the headers that its status and origin call for, and counts the request
 * against its sender's rates. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "api/net/buffer.h"
#include "api/net/server.h"
#include "api/rest/client_address.h"
#include "api/rest/http_stats.h"
#include "api/rest/rate_limits.h"

/* One of the node's two listeners. Only the public one limits, counts and logs its requests. */
struct rest_listener {
    struct net_server *server;
    bool is_public;
    struct rate_limits *limits;
    struct http_stats *stats;
    void (*on_reply)(void *context, const struct sent_reply *reply);
    void *context;
};

/* Where a reply goes. Safe to keep after the connection has gone. */
struct reply_target {
    const struct rest_listener *listener;
    uint64_t connection;
    struct peer peer;
    struct request_log log;
    uint32_t delay_ms; /* of the reply */
};

/* Whose share of the loop and the pools it takes: the account's, or the address's until the token
 * is known. */
uint64_t reply_client(const struct reply_target *target);

/* Count a request, or one of `parts` that make one. On false the client is over its rate, and the
 * reply may have been given a delay. */
bool reply_admit_address(struct reply_target *target, int parts);
bool reply_admit_account(struct reply_target *target);

/* The same as the first, but on false it has answered 429. */
bool reply_admit_or_refuse(struct reply_target *target, int parts);

/* Counts `more` for a request that proved costly: against its account, if known, and its address.
 */
void reply_charge(const struct reply_target *target, uint64_t more);
void reply_charge_account(const struct reply_target *target, uint64_t more);

/* `code` is that of the refusal in `body`, or NULL. `extra` may be NULL. */
void reply_send(const struct reply_target *target, int status, const char *code, const char *body,
                const struct http_header *extra);
void reply_problem(const struct reply_target *target, struct problem problem,
                   const struct http_header *extra);

/* Begins a 200 whose body is a file, and follows by http_continue and http_end. */
void reply_begin(const struct reply_target *target, const char *content_type,
                 const char *disposition, struct http_flow flow);

/* A 200 in Prometheus's text format. */
void reply_metrics(const struct reply_target *target, const struct buffer *text);

/* Answers OPTIONS, a browser's preflight included. */
void reply_options(const struct reply_target *target, const char *methods);

/* Takes `json`, and gives its compact text for free(). */
char *reply_text(json_t *json);
