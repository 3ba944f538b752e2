/* Finds a request's route, and lets it through only if the route's access names who sent it and
 * they are within their rates. A route that names nobody admits nobody. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/auth/issuers.h"
#include "api/auth/webhook.h"
#include "api/rest/request.h"
#include "lobby/runtime/runtime.h"

/* One feature's routes, and what its handlers get as `deps`. */
struct feature {
    const struct route *routes;
    const void *deps;
};

/* One for each listener. Everything is borrowed. */
struct router {
    struct rest_listener listener;
    const struct feature *features;
    size_t feature_count;
    const struct request_pools *pools;
    const struct runtime *runtime;
    const struct proxy_settings *proxies;
    const struct webhook_secret *identity_secret; /* each zeroed if there is none */
    const struct webhook_secret *payments_secret;
    bool sandbox;
    const char *players_policy; /* from static_files_policy */
    struct issuers *issuers;

    void (*on_socket)(void *context, const struct reply_target *target);
    void *socket_context;
    /* Gets the listener's context. */
    void (*write_metrics)(void *context, struct buffer *text);
};

void router_serve(const struct router *router, uint64_t connection,
                  const struct http_request *http);
