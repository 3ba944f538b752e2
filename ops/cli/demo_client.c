#include "ops/cli/demo_client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_MS = 15000,
    PATH_SIZE = 128,
    TEXT_SIZE = 512,
};

static void fail(struct demo_client *client, const char *what, const char *why)
{
    if (!client->failed) {
        (void)fprintf(stderr, "barricade: %s: %s\n", what, why != NULL ? why : "no reason given");
    }
    client->failed = true;
}

static void on_patience_gone(uv_timer_t *timer)
{
    fail(timer->data, "gave up waiting", "the server has gone quiet");
}

/* False once the client has failed. */
static bool wait_a_turn(struct demo_client *client)
{
    if (!client->failed) {
        uv_run(&client->loop, UV_RUN_ONCE);
    }
    return !client->failed;
}

static void begin_waiting(struct demo_client *client)
{
    uv_timer_start(&client->patience, on_patience_gone, PATIENCE_MS, 0);
}

void demo_client_open(struct demo_client *client, const char *base_url)
{
    *client = (struct demo_client){.base_url = base_url, .replies = json_array()};
    if (uv_loop_init(&client->loop) != 0) {
        abort();
    }
    uv_timer_init(&client->loop, &client->patience);
    client->patience.data = client;
    client->http = http_client_new(&client->loop);
    client->net = ws_client_new(&client->loop);
}

void demo_client_close(struct demo_client *client)
{
    client->failed = true; /* sockets that close from here on are no news */
    uv_close((uv_handle_t *)&client->patience, NULL);
    http_client_close(client->http);
    ws_client_close(client->net, NULL, NULL);
    uv_run(&client->loop, UV_RUN_DEFAULT);
    http_client_free(client->http);
    ws_client_free(client->net);
    uv_loop_close(&client->loop);
    json_decref(client->replies);
}

/* The client's own timeout ends every call, so this lasts as long as the call does. */
struct call {
    struct demo_client *client;
    const char *url;
    bool done;
    json_t *reply;
};

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct call *call = context;
    call->done = true;
    if (response->error != NULL) {
        fail(call->client, call->url, response->error);
        (void)fprintf(stderr,
                      "Is a sandbox running there? Start one with ops/run, or give --url.\n");
        return;
    }
    json_t *json = response->json;
    json_array_append(call->client->replies, json);
    if (json != NULL && response->status < 300) {
        call->reply = json;
    } else if (response->status == 404) {
        fail(call->client, call->url, "not found; the demo needs a Barricade sandbox");
    } else {
        const json_t *reason = json_array_get(json_object_get(json, "reasons"), 0);
        fail(call->client, call->url,
             json_string_value(json_object_get(reason != NULL ? reason : json, "detail")));
    }
}

json_t *demo_client_call(struct demo_client *client, const char *token, json_t *body,
                         const char *path, ...)
{
    char filled[PATH_SIZE];
    va_list arguments;
    va_start(arguments, path);
    (void)vsnprintf(filled, sizeof filled, path, arguments);
    va_end(arguments);

    char url[TEXT_SIZE];
    (void)snprintf(url, sizeof url, "%s%s", client->base_url, filled);
    struct call call = {.client = client, .url = url, .done = client->failed};
    if (!call.done) {
        uv_timer_stop(&client->patience);
        rest_client_send(client->http, url, token, json_incref(body), on_response, &call);
    }
    json_decref(body);
    while (!call.done) {
        uv_run(&client->loop, UV_RUN_ONCE);
    }
    return call.reply;
}

static bool has_type(const json_t *message, const char *type)
{
    const char *actual = json_string_value(json_object_get(message, "type"));
    return actual != NULL && strcmp(actual, type) == 0;
}

static void on_open(void *context)
{
    struct demo_socket *socket = context;
    socket->open = true;
}

static void on_message(void *context, const struct websocket_message *message)
{
    struct demo_socket *socket = context;
    json_t *json = json_loadb(message->data, message->bytes, 0, NULL);
    json_array_append_new(socket->client->replies, json);
    if (has_type(json, "ping")) {
        demo_socket_send(socket,
                         json_pack("{s:s, s:O}", "type", "pong", "n", json_object_get(json, "n")));
    } else if (has_type(json, "error")) {
        fail(socket->client, "the server refused a message",
             json_string_value(json_object_get(json, "detail")));
    } else {
        json_array_append(socket->unread, json);
    }
}

static void on_closed(void *context, uint16_t code, const char *error)
{
    (void)code;
    struct demo_socket *socket = context;
    fail(socket->client, "the socket closed", error);
}

void demo_socket_open(struct demo_socket *socket, struct demo_client *client, const char *url)
{
    *socket = (struct demo_socket){.client = client, .unread = json_array()};
    json_array_append_new(client->replies, socket->unread);
    if (client->failed) {
        return;
    }
    struct ws_client_options options = {
        .url = url,
        .context = socket,
        .on_open = on_open,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    socket->id = ws_client_connect(client->net, &options);
    begin_waiting(client);
    while (!socket->open && wait_a_turn(client)) {
    }
}

void demo_socket_send(struct demo_socket *socket, json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    if (text != NULL) {
        ws_client_send(socket->client->net, socket->id, text, strlen(text));
    }
    free(text);
    json_decref(message);
}

json_t *demo_socket_await(struct demo_socket *socket, const char *type)
{
    begin_waiting(socket->client);
    do {
        while (json_array_size(socket->unread) > 0) {
            json_t *message = json_array_get(socket->unread, 0);
            json_array_remove(socket->unread, 0);
            if (has_type(message, type)) {
                return message;
            }
        }
    } while (wait_a_turn(socket->client));
    return NULL;
}
