#include "ops/cli/staff_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/client/rest_client.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"

struct call {
    struct http_client *client;
    const char *base_url;
    bool has_effect;
    json_t *reply;
};

void staff_client_base_url(const struct settings *settings, char url[STAFF_CLIENT_URL_SIZE])
{
    const char *given = settings->public_url;
    if (given == NULL) {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "%s://%s",
                       settings->tls_cert != NULL ? "https" : "http", settings->listen);
    } else if (strncmp(given, "ws", strlen("ws")) == 0) {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "http%s", given + strlen("ws"));
    } else {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "%s", given);
    }
}

void staff_client_print(FILE *out, const char *text)
{
    text_print(out, text, '?');
}

static void explain(const struct call *call, const struct rest_client_reply *response)
{
    const json_t *problem = response->json;
    const char *code = rest_client_text(problem, "code");
    if (code[0] == '\0') {
        (void)fprintf(stderr, "barricade: %s answered %d, and not as Barricade does; check --url\n",
                      call->base_url, response->status);
        return;
    }
    (void)fputs("barricade: ", stderr);
    staff_client_print(stderr, response->status == 401
                                   ? "The staff token is wrong, expired or revoked."
                                   : rest_client_text(problem, "detail"));
    (void)fputs(" (", stderr);
    staff_client_print(stderr, code);
    (void)fputs(")\n", stderr);
}

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct call *call = context;
    if (response->error != NULL) {
        (void)fprintf(stderr, "barricade: no answer from %s: %s\n", call->base_url,
                      response->error);
    } else if (response->status == 200 && json_is_object(response->json)) {
        call->reply = json_incref(response->json);
    } else {
        explain(call, response);
    }
    if (call->has_effect && (response->error != NULL || response->status >= 500)) {
        (void)fputs("It may have been done all the same; look before you repeat it.\n", stderr);
    }
    http_client_close(call->client);
}

json_t *staff_client_call(const struct settings *settings, const char *path, json_t *body)
{
    char base_url[STAFF_CLIENT_URL_SIZE];
    staff_client_base_url(settings, base_url);
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) {
        abort();
    }
    char *url = memory_printf("%s/v1/staff/%s", base_url, path);
    struct call call = {http_client_new(&loop), base_url, .has_effect = body != NULL};
    rest_client_send(call.client, url, settings->staff_token, body, on_response, &call);
    uv_run(&loop, UV_RUN_DEFAULT);

    http_client_free(call.client);
    uv_loop_close(&loop);
    free(url);
    return call.reply;
}
