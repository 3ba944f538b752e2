/* A server's table of connections. server.c adds to it, http_conn.c drives a connection while it
 * speaks HTTP, and websocket.c once it has upgraded. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <uthash.h>

#include "api/net/eviction.h"
#include "api/net/server.h"
#include "api/net/stream.h"
#include "api/net/tcp.h"
#include "api/net/ws/ws_conn.h"

struct connection {
    uint64_t id;
    struct net_server *server;
    struct stream *stream;
    struct http_conn *http; /* exactly one of these two is set */
    struct ws_conn *ws;
    void *socket;
    int opening_frames; /* that its socket may still send as TASK_OPENING */
    struct eviction_place place;
    bool refused; /* past the cap, and here only to be told so */
    bool evicted; /* closing, and its place is another's already */
    bool is_protected;
    UT_hash_handle hh;
    struct {
        struct task task;
        uint64_t client;
        void (*run)(void *context, bool connected);
        void *context;
    } deferred;
};

struct net_server {
    struct net_server_options options;
    struct ws_conn_options ws_conn_options;
    struct tcp_listener listener;
    uv_tcp_t tcp;
    struct tls_context *tls; /* or NULL */
    struct connection *connections;
    struct eviction eviction;
    uint64_t last_id;
    size_t refusals;
    size_t arrivals; /* in this turn */
    bool arrival_waits;
    struct task next_arrivals;
    struct task close_deadline;
    void (*on_closed)(void *context);
    bool tcp_closed;
    bool closing;
    bool closed;
    struct stream_group group;
};

struct connection *connection_find(struct net_server *server, uint64_t id);

/* Says how readily the connection gives way when the server is full. */
void connection_claim(struct connection *connection, enum eviction_claim claim);

/* Forgets and frees a connection whose stream has closed. */
void connection_remove(struct connection *connection);

/* Ends a server's close, once its listening socket and last connection have gone. */
void connection_close_server_if_empty(struct net_server *server);

/* How the server's sockets report to its handlers. */
struct ws_conn_options websocket_conn_options(struct net_server *server);
