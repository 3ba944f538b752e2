/* The one table of routes. api/openapi.json describes each of them. */
#pragma once

#include <stdint.h>

#include "api/exchange.h"
#include "api/net/server.h"

#define SOCKET_PATH "/v1/ws"

/* From ACCESS_SANDBOX on, a route needs the database. */
enum access {
    ACCESS_PROBE,   /* anyone, on either listener */
    ACCESS_PUBLIC,  /* anyone */
    ACCESS_SANDBOX, /* anyone; the route exists only in a sandbox */
    ACCESS_PLAYER,  /* a player's token */
};

struct route {
    const char *method;
    const char *path; /* may hold one {id} */
    enum access access;
    void (*handle)(struct exchange *exchange); /* NULL for the WebSocket */
};

void routes_serve(struct api *api, struct net_server *server, uint64_t connection,
                  const struct http_request *request);
