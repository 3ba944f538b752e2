#include "api/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/notices.h"
#include "api/routes.h"
#include "api/state.h"
#include "lobby/memory.h"

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct api *api = context;
    routes_serve(api, api->server, id, request);
}

static void on_ops_request(void *context, uint64_t id, const struct http_request *request)
{
    struct api *api = context;
    routes_serve(api, api->ops_server, id, request);
}

static char *make_socket_url(const struct api *api)
{
    const char *base = api->options.public_url;
    char *url = NULL;
    int length = 0;
    if (base == NULL) {
        length = asprintf(&url, "ws://%s" SOCKET_PATH, api_address(api));
    } else if (strncmp(base, "http", strlen("http")) == 0) {
        /* http becomes ws, and https wss. */
        length = asprintf(&url, "ws%s" SOCKET_PATH, base + strlen("http"));
    } else {
        length = asprintf(&url, "%s" SOCKET_PATH, base);
    }
    if (length < 0) {
        abort();
    }
    return url;
}

static void free_unused(void *context)
{
    struct api *api = context;
    net_server_free(api->server);
    free(api);
}

struct api *api_new(uv_loop_t *loop, const struct api_options *options, char error[NET_ERROR_BYTES])
{
    struct api *api = memory_zeroed(1, sizeof *api);
    api->options = *options;
    api->audience = notices_audience();

    struct net_server_options public = {
        .listen = options->listen,
        .context = api,
        .on_request = on_request,
        .websocket = session_handlers(),
    };
    api->server = net_server_start(loop, &public, error);
    if (api->server == NULL) {
        free(api);
        return NULL;
    }

    struct net_server_options ops = {
        .listen = options->ops_listen,
        .limits.connections = NET_SPARE_DESCRIPTORS / 4,
        .context = api,
        .on_request = on_ops_request,
    };
    api->ops_server = net_server_start(loop, &ops, error);
    if (api->ops_server == NULL) {
        net_server_close(api->server, free_unused);
        return NULL;
    }

    api->socket_url = make_socket_url(api);
    sessions_init(api, loop);
    lobby_feed_init(api, loop);
    return api;
}

struct audience *api_audience(struct api *api)
{
    return &api->audience;
}

const char *api_socket_url(const struct api *api)
{
    return api->socket_url;
}

void api_set_host(struct api *api, struct host *host)
{
    api->host = host;
}

const char *api_address(const struct api *api)
{
    return net_server_address(api->server);
}

const char *api_ops_address(const struct api *api)
{
    return net_server_address(api->ops_server);
}

void api_lobbies_changed(struct api *api)
{
    lobby_feed_refresh(api);
}

void api_stop_accepting(struct api *api)
{
    net_server_stop_accepting(api->server);
}

void api_close(struct api *api)
{
    sessions_close(api);
    lobby_feed_close(api);
    net_server_close(api->server, NULL);
    net_server_close(api->ops_server, NULL);
}

void api_free(struct api *api)
{
    net_server_free(api->server);
    net_server_free(api->ops_server);
    free(api->socket_url);
    free(api);
}
