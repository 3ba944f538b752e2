/* A blocking client for the demo. The first failure is printed and sticks: every call after it
 * returns NULL, which jansson's getters accept, so a script need only check at the end. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>
#include <uv.h>

#include "api/client/rest_client.h"
#include "api/client/ws_client.h"

struct demo_client {
    const char *base_url;
    bool failed;

    uv_loop_t loop;
    uv_timer_t patience;
    struct http_client *http;
    struct ws_client *net;
    json_t *replies; /* owns all that calls return, until the client is closed */
};

struct demo_socket {
    struct demo_client *client;
    uint64_t id;
    bool open;
    json_t *unread;
};

void demo_client_open(struct demo_client *client, const char *base_url);
void demo_client_close(struct demo_client *client);

/* POSTs `body`, which it takes, or GETs if that is NULL. `token` may be NULL. */
__attribute__((format(printf, 4, 5))) json_t *demo_client_call(struct demo_client *client,
                                                               const char *token, json_t *body,
                                                               const char *path, ...);

/* The socket answers pings by itself, and must last until the client is closed. */
void demo_socket_open(struct demo_socket *socket, struct demo_client *client, const char *url);

/* Takes `message`. */
void demo_socket_send(struct demo_socket *socket, json_t *message);

/* The next message of this type. Those before it are dropped. */
json_t *demo_socket_await(struct demo_socket *socket, const char *type);
