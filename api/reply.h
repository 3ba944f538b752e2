/* Sends JSON with the headers that its status calls for. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "api/net/server.h"
#include "api/problem.h"

/* `extra` may be NULL. */
void reply_send(struct net_server *server, uint64_t connection, int status, const char *body,
                const struct http_header *extra);

void reply_problem(struct net_server *server, uint64_t connection, struct problem problem,
                   const struct http_header *extra);

/* Takes `json`, and gives its compact text for free(). */
char *reply_text(json_t *json);
