/* A server's connection while it speaks HTTP: one request at a time, each with its reply. */
#pragma once

#include <stdbool.h>

#include "api/net/connection.h"
#include "api/net/http/http.h"

/* Starts the connection's stream. When that closes, the connection is removed. */
void http_conn_start(struct connection *connection);

/* Answers with `problem`, then closes. */
void http_conn_refuse(struct http_conn *conn, enum net_problem problem);

/* Closes as soon as no reply is owed. */
void http_conn_wind_down(struct http_conn *conn);

/* Closes at once. A request that has begun to arrive gets a 503. */
void http_conn_evict(struct http_conn *conn);

/* Answers a waiting handshake with 101 and frees the http_conn: the caller must take over the
 * stream. On false a request that waited has been refused. */
bool http_conn_upgrade(struct http_conn *conn);
