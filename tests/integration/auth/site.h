/* A web server on loopback, on a loop of its own that the code under test shares. */
#pragma once

#include <uv.h>

#include "api/net/server.h"

enum {
    SITE_URL_BYTES = 96,
    SITE_PATIENCE_MS = 30000
};

struct site {
    uv_loop_t loop;
    uv_timer_t watchdog;
    struct net_server *server;
    char url[SITE_URL_BYTES];
};

/* A test that outlasts SITE_PATIENCE_MS aborts. */
void site_open(struct site *site,
               void (*on_request)(void *context, uint64_t id, const struct http_request *request),
               void *context);

/* Runs the loop until `*count` reaches `goal`. */
void site_await(struct site *site, const int *count, int goal);

/* Runs the loop dry, and aborts if a handle is left open. */
void site_close(struct site *site);
