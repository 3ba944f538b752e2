/* How many more players this node can seat. */
#pragma once

#include <stddef.h>

#include "api/net/server.h"
#include "lobby/runtime/runtime.h"

enum {
    SEAT_CAPACITY_RESERVED_SHARE = 16
};

struct seat_capacity {
    const struct net_server *server;
    const struct runtime *runtime;
    size_t opening_seats; /* of lobbies on their way to the runtime */
};

static inline size_t seat_capacity_left(const struct seat_capacity *capacity)
{
    /* Every seat must be able to have a socket, and some to spare for one that replaces another. */
    size_t connections = net_server_limits(capacity->server)->connections;
    size_t most = connections - connections / SEAT_CAPACITY_RESERVED_SHARE;
    size_t taken = runtime_seat_count(capacity->runtime) + capacity->opening_seats;
    return taken < most ? most - taken : 0;
}
