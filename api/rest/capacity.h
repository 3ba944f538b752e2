/* How many more players this node can seat. */
#pragma once

#include <stddef.h>

#include "api/net/server.h"
#include "lobby/runtime/runtime.h"

enum {
    CAPACITY_RESERVED_SHARE = 16
};

struct capacity {
    const struct net_server *server;
    const struct runtime *runtime;
    size_t opening_seats; /* of lobbies on their way to the runtime */
};

static inline size_t capacity_free_seats(const struct capacity *capacity)
{
    /* Every seat must be able to have a socket, and some to spare for one that replaces another. */
    size_t connections = net_server_limits(capacity->server)->connections;
    size_t most = connections - connections / CAPACITY_RESERVED_SHARE;
    size_t taken = runtime_seat_count(capacity->runtime) + capacity->opening_seats;
    return taken < most ? most - taken : 0;
}
