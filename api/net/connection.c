#include "api/net/connection.h"

static void on_scheduler_closed(void *owner)
{
    struct net_server *server = owner;
    server->closed = true;
    if (server->on_closed != NULL) {
        server->on_closed(server->options.context);
    }
}

void connection_close_server_if_empty(struct net_server *server)
{
    if (server->closing && server->tcp_closed && server->connections == NULL) {
        task_cancel(&server->close_deadline);
        scheduler_close(&server->group.scheduler, on_scheduler_closed, server);
    }
}

struct connection *connection_find(struct net_server *server, uint64_t id)
{
    struct connection *connection;
    HASH_FIND(hh, server->connections, &id, sizeof id, connection);
    return connection;
}

void connection_claim(struct connection *connection, enum eviction_claim claim)
{
    struct net_server *server = connection->server;
    bool has_place = !connection->refused && !connection->evicted;
    eviction_set(&server->eviction, &connection->place, has_place ? claim : EVICTION_KEPT,
                 uv_now(server->group.loop));
}

void connection_remove(struct connection *connection)
{
    struct net_server *server = connection->server;
    if (connection->refused) {
        server->refusals--;
    } else if (!connection->evicted) {
        server->group.counters.connections--;
    }
    connection_claim(connection, EVICTION_KEPT);
    HASH_DELETE(hh, server->connections, connection);
    if (connection->deferred.task.waiting) {
        task_cancel(&connection->deferred.task);
        connection->deferred.run(connection->deferred.context, false);
    }
    free(connection);
    connection_close_server_if_empty(server);
}
