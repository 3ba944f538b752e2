/* The one table of routes. api/openapi.json describes each of them. */
#pragma once

#include <stdint.h>

#include "api/net/server.h"
#include "api/rest/exchange.h"

#define SOCKET_PATH "/v1/ws"

/* Who may use a route, a bit each. */
enum access {
    ACCESS_PROBE = 1 << 0,   /* anyone, on either listener */
    ACCESS_PUBLIC = 1 << 1,  /* anyone */
    ACCESS_SIGN_IN = 1 << 2, /* anyone, while the database answers */
    ACCESS_SANDBOX = 1 << 3, /* likewise; the route exists only in a sandbox */
    /* Whoever signs with the provider's secret; the route exists only if there is one. */
    ACCESS_IDENTITY_PROVIDER = 1 << 4,
    ACCESS_PAYMENT_PROVIDER = 1 << 5,
    ACCESS_PLAYER = 1 << 6,

    ACCESS_FINANCE = 1 << (7 + ROLE_FINANCE),
    ACCESS_AUDITOR = 1 << (7 + ROLE_AUDITOR),
    ACCESS_OPS = 1 << (7 + ROLE_OPS),
    ACCESS_SUPPORT = 1 << (7 + ROLE_SUPPORT),

    ACCESS_WITHOUT_TOKEN = ACCESS_PLAYER - 1,
    ACCESS_STAFF = ACCESS_FINANCE | ACCESS_AUDITOR | ACCESS_OPS | ACCESS_SUPPORT,
};

static inline unsigned access_of_role(enum role role)
{
    return (unsigned)ACCESS_FINANCE << (role - ROLE_FINANCE);
}

struct route {
    const char *method;
    const char *path; /* may hold one id: a match's {id}, a {player_id}, and so on */
    unsigned access;
    void (*handle)(struct exchange *exchange); /* NULL for the WebSocket */
};

void routes_serve(struct api *api, struct net_server *server, uint64_t connection,
                  const struct http_request *request);
