#include "api/client/rest_client.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    RESPONSE_BYTES_MAX = 16 * 1024 * 1024
};

struct rest_callback {
    void (*done)(void *context, const struct rest_client_reply *reply);
    void *context;
};

static void on_result(void *context, const struct http_client_result *result)
{
    struct rest_callback *callback = context;
    struct rest_client_reply reply = {.status = result->response.status};
    if (result->outcome == HTTP_CLIENT_ANSWERED) {
        reply.json = json_loadb(result->response.body, result->response.body_bytes, 0, NULL);
    } else {
        reply.error = result->detail;
    }
    callback->done(callback->context, &reply);
    json_decref(reply.json);
    free(callback);
}

void rest_client_send(struct http_client *client, const char *url, const char *token, json_t *body,
                      void (*done)(void *context, const struct rest_client_reply *reply),
                      void *context)
{
    char *text = json_dumps(body, JSON_COMPACT);
    char *bearer = token != NULL ? memory_printf("Bearer %s", token) : NULL;
    struct http_header headers[2] = {0};
    struct http_client_request request = {
        .url = url, .headers = headers, .response_bytes = RESPONSE_BYTES_MAX, .from_command = true};
    if (bearer != NULL) {
        headers[request.header_count++] = (struct http_header){"Authorization", bearer};
    }
    if (text != NULL) {
        headers[request.header_count++] = (struct http_header){"Content-Type", "application/json"};
        request.method = HTTP_CLIENT_POST;
        request.body = text;
        request.body_bytes = strlen(text);
    }
    struct rest_callback callback = {done, context};
    http_client_send(client, &request, on_result, memory_copy(&callback, sizeof callback));
    free(bearer);
    free(text);
    json_decref(body);
}

const char *rest_client_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

int64_t rest_client_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
