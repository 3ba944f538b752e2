/* The WebSocket API of a node. It drives the other parts of this folder, none of which calls it:
 *
 *     in:   socket_auth -> message -> the runtime, spectators, or a feed
 *     out:  the runtime -> outbound -> session */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/net/server.h"
#include "api/rest/http_stats.h"
#include "api/rest/rate_limits.h"
#include "api/rest/seat_capacity.h"
#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"

/* All are borrowed until sockets_free. */
struct sockets_options {
    struct net_server *server;
    const char *socket_url;
    struct pg_pool *reads;
    struct pg_pool *tokens;
    struct rate_limits *limits;
    const struct seat_capacity *capacity;
    struct refusal_counts *refusals;
    int64_t auth_ms; /* for a socket to authenticate */

    void (*on_arena_changed)(void *context);
    void *context;
};

struct sockets;

/* Fills in the handlers for sockets, before the server is started. They ignore its context. */
void sockets_set_handlers(struct net_server_options *server);

struct sockets *sockets_new(uv_loop_t *loop, const struct sockets_options *options);

/* The runtime needs the transport. Give it to sockets_start before the loop runs. */
struct transport *sockets_transport(struct sockets *sockets);
void sockets_start(struct sockets *sockets, struct runtime *runtime);

/* Upgrades the request that waits on `connection`. */
void sockets_accept(struct sockets *sockets, uint64_t connection, uint64_t address);

bool sockets_has_player(const struct sockets *sockets, int64_t player_id);

/* Takes each notification from PostgreSQL, and NULL when some may have been missed. */
void sockets_notified(struct sockets *sockets, const char *payload);

/* Before each runtime_step, so that no deadline is enforced against input that is still unread. */
void sockets_before_step(struct sockets *sockets);

/* After sockets_start. Closes every socket. Free them once the loop has run dry. */
void sockets_close(struct sockets *sockets);
void sockets_free(struct sockets *sockets);
