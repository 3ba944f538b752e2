/* Sends JSON with the headers that its status, and the page that asked, call for. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "api/http_stats.h"
#include "api/json/problem.h"
#include "api/net/server.h"
#include "api/rest/client_address.h"

struct api;

/* Where a reply goes. Safe to keep after the connection has gone. */
struct asker {
    struct api *api;
    struct net_server *server;
    uint64_t connection;
    struct visitor visitor;
    struct path_cuts trail;
    uint32_t delay_ms; /* of the reply */
};

/* `code` is that of the refusal in `body`, or NULL. `extra` may be NULL. */
void reply_send(const struct asker *asker, int status, const char *code, const char *body,
                const struct http_header *extra);
void reply_problem(const struct asker *asker, struct problem problem,
                   const struct http_header *extra);

/* Begins a 200 whose body is a file, and follows by http_continue and http_end. */
void reply_begin(const struct asker *asker, const char *content_type, const char *disposition,
                 struct http_flow flow);

/* A 200 in Prometheus's text format. */
void reply_metrics(const struct asker *asker);

/* Answers OPTIONS, a browser's preflight included. */
void reply_options(const struct asker *asker, const char *methods);

/* Takes `json`, and gives its compact text for free(). */
char *reply_text(json_t *json);
