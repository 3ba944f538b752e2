// A server's connection while it speaks HTTP: one request at a time, each with its reply.
#pragma once

#include <stdbool.h>

#include "api/net/connection.h"
#include "api/net/problem.h"

// Starts the connection's stream. When that closes, the connection is removed.
void exchange_start(struct connection *connection);

// Answers with `problem`, then closes.
void exchange_refuse(struct exchange *exchange, enum net_problem problem);

// Closes as soon as no reply is owed.
void exchange_wind_down(struct exchange *exchange);

// Answers a waiting handshake with 101 and frees the exchange: the caller must take over the
// stream. On false a request that waited has been refused.
bool exchange_upgrade(struct exchange *exchange);
